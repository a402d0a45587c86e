// The rules. Each is compiled from its page under docs/rules, which `explain` also prints.
#ifndef PTXTIDY_DIAG_RULE_H
#define PTXTIDY_DIAG_RULE_H

#include "base/text.h"

typedef enum { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

typedef enum {
    GROUP_VALIDITY,    // what the toolchain refuses or warns of
    GROUP_CORRECTNESS, // assembles and is very likely wrong
    GROUP_CONCURRENCY, // between threads; the block machine finds it
    GROUP_WAVE64,      // for targets whose warps have 64 lanes
    GROUP_PERFORMANCE, // opt-in
    GROUP_PORTABILITY, // opt-in
    GROUP_PEDANTIC,    // opt-in
    GROUP_COUNT,
} RuleGroup;

typedef enum {
#include "diag/rule_ids.inc"
    RULE_COUNT
} RuleId;

typedef struct {
    const char *name;
    Severity severity;
    RuleGroup group;
    const char *summary;
    const char *explanation; // Markdown, with a wrong and a right example
} Rule;

typedef struct {
    bool enabled[RULE_COUNT];
} RuleSet;

const Rule *rule_get(RuleId id);
// RULE_COUNT if there is none.
RuleId rule_find(Slice name);
const char *rule_group_name(RuleGroup group);
const char *severity_name(Severity severity);

RuleSet rule_set_default(void);
bool rule_set_has_group(const RuleSet *set, RuleGroup group);
// `name` is a rule or a group. Returns false if it is neither.
bool rule_set_choose(RuleSet *set, Slice name, bool enabled);

#endif
