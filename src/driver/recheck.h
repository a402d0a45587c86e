// Tries fixes out before they are offered.
#ifndef PTXTIDY_DRIVER_RECHECK_H
#define PTXTIDY_DRIVER_RECHECK_H

#include "diag/diagnostic.h"
#include "driver/options.h"

// Gives the findings of an edited copy.
typedef Diagnostics Analyser(const Options *options, Source *source);

// Drops each fix that leaves its diagnostic or brings a new error. Many are tried in one copy of
// the source, so the cost is a few more checks however many fixes there are.
void recheck_fixes(const Options *options, Analyser *analyse, Diagnostics *diagnostics);

#endif
