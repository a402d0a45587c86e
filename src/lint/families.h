// The families of rules, a file for each, and what they share.
#ifndef PTXTIDY_LINT_FAMILIES_H
#define PTXTIDY_LINT_FAMILIES_H

#include "check/check.h"
#include "flow/value.h"

// The check of one function.
typedef struct {
    const RuleSet *rules;
    const Dialect *dialect;
    Diagnostics *diagnostics;
    Arena *arena; // lasts for the function
    Flow *flow;
} Lint;

static inline bool lint_wants(const Lint *lint, RuleId rule)
{
    return lint->rules->enabled[rule];
}

void lint_wave(const Lint *lint);

#endif
