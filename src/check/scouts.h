// Spreads a large module over threads without changing a byte of what is reported.
//
// Scouts go first, each with a checker of its own. All read the declarations, and they share out
// the bodies and sections. Nothing that they report is kept. The ordinary check follows: it skips
// what a scout found clean, and takes over what that did to the whole program. Advice on errors
// draws on all that came before, so at the first error the scouts give up.
#ifndef PTXTIDY_CHECK_SCOUTS_H
#define PTXTIDY_CHECK_SCOUTS_H

#include "check/check.h"

// Checks every item of the module, on as many threads as the options allow and its size repays.
void scouts_read(Checker *checker, Span module);

#endif
