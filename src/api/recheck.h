// Tries fixes out before they are offered.
#ifndef PTXTIDY_API_RECHECK_H
#define PTXTIDY_API_RECHECK_H

#include "api/options.h"
#include "diag/diagnostic.h"

// Drops each fix that leaves its diagnostic or brings a new error. Many are tried in one copy of
// the source, so the cost is a few more checks however many fixes there are.
void recheck_fixes(const Options *options, Diagnostics *diagnostics);

#endif
