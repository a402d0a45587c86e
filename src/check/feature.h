// Checks directives and declarations against the module's .version and .target.
#ifndef PTXTIDY_CHECK_FEATURE_H
#define PTXTIDY_CHECK_FEATURE_H

#include "check/check.h"

// The highest that the chosen toolkit takes, or else that the tables know.
PtxVersion feature_newest_version(const Dialect *dialect);

// Reports, and returns false, unless the module has that .version and at least the target sm_`sm`.
bool feature_require(Checker *checker, Span span, const char *feature, PtxVersion version,
                     unsigned sm);
// Likewise unless its .version is below `removal`. `advice` says what to write instead.
bool feature_require_before(Checker *checker, Span span, const char *feature, PtxVersion removal,
                            const char *advice);
// Offers to raise the .version, if there is one to edit and the toolkit takes `version`.
void feature_offer_version(Checker *checker, Diagnostic *diagnostic, PtxVersion version);
// Likewise to change the .target, with a .version of at least `version`. `target` may be NULL.
void feature_offer_target(Checker *checker, Diagnostic *diagnostic, const Target *target,
                          PtxVersion version);
// For something that the tables do not know: it is only a warning in a module newer than they are.
// Returns whether it is excused, and then it must get no fix.
bool feature_allow_unknown(const Checker *checker, Diagnostic *diagnostic);
void feature_check_syntax(Checker *checker, const Node *node);

#endif
