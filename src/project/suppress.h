// Comments that turn rules off for a line, a statement or a file, in PTX and in sources alike.
#ifndef PTXTIDY_PROJECT_SUPPRESS_H
#define PTXTIDY_PROJECT_SUPPRESS_H

#include "diag/diagnostic.h"
#include "project/language.h"

// Drops the findings that a comment covers, and adds one for each comment that is malformed or, if
// its rule is among `enabled`, of no use.
void suppress_apply(Diagnostics *diagnostics, Language language, const RuleSet *enabled);

#endif
