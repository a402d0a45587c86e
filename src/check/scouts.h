// Spreads a large module over threads without changing a byte of what is reported.
//
// Scouts go first, each with a checker of its own. All read the declarations, and they share out
// the bodies and sections. Nothing that they report is kept. If together they find nothing, that is
// the verdict. Otherwise the ordinary check follows, and skips what a scout found clean. Advice on
// errors draws on all that came before, so at the first error the scouts give up.
#ifndef PTXTIDY_CHECK_SCOUTS_H
#define PTXTIDY_CHECK_SCOUTS_H

#include "check/check.h"

// Checks every item of the module, on as many threads as the options allow and its size repays.
// Returns false if the module is clean as a whole too, in which case `checker` has read nothing.
bool scouts_read(Checker *checker, Span module);

#endif
