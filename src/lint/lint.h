// Finds what assembles and is wrong all the same.
#ifndef PTXTIDY_LINT_LINT_H
#define PTXTIDY_LINT_LINT_H

#include "check/check.h"

// For CheckHooks.on_function. `rules` is a RuleSet.
void lint_function(void *rules, Checker *checker, const Function *function);

// Folds a file's notes on instructions that a toolchain may lack into the first of them.
void lint_gather_notes(Diagnostics *diagnostics);

#endif
