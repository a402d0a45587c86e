#include "diag/rule.h"

static const Rule RULES[RULE_COUNT] = {
#include "diag/rule_table.inc"
};

static const struct {
    const char *name;
    bool is_default;
} GROUPS[GROUP_COUNT] = {
    [GROUP_VALIDITY] = {"validity", true},        [GROUP_CORRECTNESS] = {"correctness", true},
    [GROUP_CONCURRENCY] = {"concurrency", true},  [GROUP_WAVE64] = {"wave64", true},
    [GROUP_PORTABILITY] = {"portability", false}, [GROUP_PERFORMANCE] = {"performance", false},
    [GROUP_PEDANTIC] = {"pedantic", false},
};

const Rule *rule_get(RuleId id)
{
    return &RULES[id];
}

RuleId rule_find(Slice name)
{
    RuleId id = 0;
    while (id < RULE_COUNT && !slice_is(name, RULES[id].name))
        id++;
    return id;
}

const char *rule_group_name(RuleGroup group)
{
    return GROUPS[group].name;
}

const char *severity_name(Severity severity)
{
    static const char *const NAMES[] = {
        [SEVERITY_NOTE] = "note", [SEVERITY_WARNING] = "warning", [SEVERITY_ERROR] = "error"};
    return NAMES[severity];
}

RuleSet rule_set_default(void)
{
    RuleSet set;
    for (RuleId id = 0; id < RULE_COUNT; id++)
        set.enabled[id] = GROUPS[RULES[id].group].is_default;
    return set;
}

bool rule_set_choose(RuleSet *set, Slice name, bool enabled)
{
    bool found = false;
    for (RuleId id = 0; id < RULE_COUNT; id++) {
        if (slice_is(name, RULES[id].name) || slice_is(name, GROUPS[RULES[id].group].name)) {
            set->enabled[id] = enabled;
            found = true;
        }
    }
    for (RuleGroup group = 0; group < GROUP_COUNT; group++)
        found = found || slice_is(name, GROUPS[group].name);
    return found;
}

bool rule_set_has_group(const RuleSet *set, RuleGroup group)
{
    for (RuleId id = 0; id < RULE_COUNT; id++)
        if (set->enabled[id] && RULES[id].group == group)
            return true;
    return false;
}
