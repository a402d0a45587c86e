// What a profile records of its toolchain: macros, instructions, the evidence for each rule, and
// the route of a port. Each list adds to the base's, and the last word on a subject counts.
#include <ctype.h>

#include "base/spelling.h"
#include "isa/isa.h"
#include "target/loader.h"

static const char *const GRADES[] = {[GRADE_INFERRED] = "inferred",
                                     [GRADE_DOCUMENTED] = "documented",
                                     [GRADE_OBSERVED] = "observed"};

static const char *const SUPPORT_KEYS[] = {
    [SUPPORT_PRESUMED] = "instructions.accepted",
    [SUPPORT_UNKNOWN] = "instructions.unknown",
    [SUPPORT_32_LANES] = "instructions.32-lane",
    [SUPPORT_REFUSED] = "instructions.refused",
};

// The entry goes before those of the base, which stay shared.
#define PREPEND(loader, list, Type, ...)                                                           \
    ((list) = arena_copy((loader)->arena, &(Type){.next = (list), __VA_ARGS__}, sizeof(Type)))

static void read_macros(Loader *loader, Target *target, Slice list, bool is_undefined)
{
    do {
        Slice definition = take_word(&list);
        Slice value = definition;
        Slice name = slice_split(&value, '=');
        bool is_name = name.length && !isdigit((unsigned char)name.bytes[0]);
        for (size_t i = 0; i < name.length; i++)
            is_name &= isalnum((unsigned char)name.bytes[i]) || name.bytes[i] == '_';
        bool has_value = name.length < definition.length;
        if (!is_name || (is_undefined && has_value))
            loader_refuse(loader, is_undefined ? "names of macros" : "NAME or NAME=VALUE",
                          definition);
        const char *text = has_value ? slice_copy(loader->arena, value) : "1";
        PREPEND(loader, target->macros, ProfileMacro, .name = name,
                .value = is_undefined ? NULL : text);
    } while (list.length);
}

// Whether `text` is `start`, or continues it with a dot.
static bool starts_with_words(Slice text, Slice start)
{
    return text.length >= start.length && slice_equals((Slice){text.bytes, start.length}, start) &&
           (text.length == start.length || text.bytes[start.length] == '.');
}

static bool names_instructions(Slice pattern)
{
    const IsaOp *op = isa_longest_op(pattern);
    Slice modifiers = op ? slice_after(pattern, strlen(isa_text(op->name))) : pattern;
    bool has_modifiers = op;
    for (slice_split(&modifiers, '.'); has_modifiers && modifiers.length;)
        has_modifiers = isa_word(isa_find_word(slice_split(&modifiers, '.')))->is_modifier;
    if (has_modifiers)
        return true;
    VECTOR_EACH (const IsaOp, longer, &isa.ops)
        if (starts_with_words(slice_of(isa_text(longer->name)), pattern))
            return true;
    return false;
}

static Slice read_pattern(Loader *loader, Slice pattern)
{
    if (!names_instructions(pattern))
        loader_refuse(loader, "instructions, such as prmt, cp.async or add.cc", pattern);
    return pattern;
}

static void read_support(Loader *loader, Target *target, Slice list, Support support)
{
    do {
        Slice pattern = read_pattern(loader, take_word(&list));
        PREPEND(loader, target->instructions, InstructionSupport, .pattern = pattern,
                .support = support);
    } while (list.length);
}

static void refuse_rule(Loader *loader, Slice name)
{
    Nearest nearest = {.written = name};
    for (RuleId id = 0; id < RULE_COUNT; id++)
        if (rule_get(id)->group == GROUP_WAVE64)
            nearest_offer(&nearest, rule_get(id)->name);
    settings_refuse(&loader->settings, loader->setting->line,
                    "\"%.*s\" is no rule of the group %s%s", SLICE_ARGS(name),
                    rule_group_name(GROUP_WAVE64),
                    nearest.best ? string_format(loader->arena, " (did you mean %s?)", nearest.best)
                                 : "; `ptx-tidy rules` lists them");
}

// "error, observed, where that was seen", or "off".
static void read_evidence(Loader *loader, Target *target, Slice name, Slice value)
{
    enum { OFF = SEVERITY_ERROR + 1 };
    const char *const severities[] = {severity_name(SEVERITY_NOTE), severity_name(SEVERITY_WARNING),
                                      severity_name(SEVERITY_ERROR), [OFF] = "off"};
    RuleId rule = rule_find(name);
    if (rule == RULE_COUNT || rule_get(rule)->group != GROUP_WAVE64)
        refuse_rule(loader, name);
    unsigned severity = loader_choice(loader, take_word(&value), severities, COUNT_OF(severities));
    Grade grade = GRADE_INFERRED;
    if (severity != OFF || value.length) {
        grade = loader_choice(loader, take_word(&value), GRADES, COUNT_OF(GRADES));
        if (!value.length)
            settings_refuse(&loader->settings, loader->setting->line,
                            "%s needs its source after the grade: where was this seen or read?",
                            loader->setting->key);
    }
    PREPEND(loader, target->evidence, Evidence, .rule = rule, .is_off = severity == OFF,
            .severity = severity == OFF ? SEVERITY_NOTE : (Severity)severity, .grade = grade,
            .source = value.bytes);
}

bool loader_read_behaviour(Loader *loader, Target *target)
{

    Slice key = slice_of(loader->setting->key);
    Slice value = slice_of(loader->setting->value);
    for (Support support = 0; support < COUNT_OF(SUPPORT_KEYS); support++) {
        if (slice_is(key, SUPPORT_KEYS[support])) {
            read_support(loader, target, value, support);
            return true;
        }
    }
    Slice subject = key;
    Slice family = slice_split(&subject, '.');
    if (slice_is(key, "define") || slice_is(key, "undefine"))
        read_macros(loader, target, value, slice_is(key, "undefine"));
    else if (slice_is(family, "rule"))
        read_evidence(loader, target, subject, value);
    else if (slice_is(family, "instead"))
        PREPEND(loader, target->substitutes, Substitute, .pattern = read_pattern(loader, subject),
                .advice = value.bytes);
    else if (slice_is(key, "route"))
        VECTOR_PUSH(loader->arena, &target->route, value.bytes);
    else
        return false;
    return true;
}

// add.cc stands for add.cc.u32 and for add.u32.cc.
static bool pattern_matches(Slice pattern, Slice opcode)
{
    if (!slice_equals(slice_split(&pattern, '.'), slice_split(&opcode, '.')))
        return false;
    while (pattern.length) {
        Slice wanted = slice_split(&pattern, '.');
        bool is_found = false;
        for (Slice rest = opcode; rest.length && !is_found;)
            is_found = slice_equals(slice_split(&rest, '.'), wanted);
        if (!is_found)
            return false;
    }
    return true;
}

const InstructionSupport *target_support(const Target *target, Slice opcode)
{
    LIST_EACH (const InstructionSupport, entry, target->instructions)
        if (pattern_matches(entry->pattern, opcode))
            return entry;
    return NULL;
}

const Substitute *target_substitute(const Target *target, Slice opcode)
{
    LIST_EACH (const Substitute, substitute, target->substitutes)
        if (pattern_matches(substitute->pattern, opcode))
            return substitute;
    return NULL;
}

const Evidence *target_evidence(const Target *target, RuleId rule)
{
    LIST_EACH (const Evidence, evidence, target->evidence)
        if (evidence->rule == rule)
            return evidence;
    return NULL;
}

const char *grade_name(Grade grade)
{
    return GRADES[grade];
}

bool target_has_own_rules(const Target *target)
{
    return target->instructions || target->warp_width != NVIDIA_WARP_WIDTH ||
           target->lane_mask_width != NVIDIA_WARP_WIDTH ||
           target->max_threads_unbounded < target->max_threads;
}

bool target_keeps_groups(const Target *target)
{
    return target->warp_width > NVIDIA_WARP_WIDTH && target->port_lanes != target->warp_width;
}

bool target_applies(const Target *target, RuleId rule)
{
    const Evidence *evidence = target_evidence(target, rule);
    return !evidence || !evidence->is_off;
}

bool target_has_observed(const Target *target, RuleId rule)
{
    const Evidence *evidence = target_evidence(target, rule);
    return evidence && evidence->grade == GRADE_OBSERVED;
}

void target_grade(const Target *target, Diagnostic *diagnostic)
{
    const Evidence *evidence = target_evidence(target, diagnostic->rule);
    if (evidence) {
        diagnostic->severity = evidence->severity;
        diag_note(diagnostic, "evidence (%s): %s", grade_name(evidence->grade), evidence->source);
    } else {
        // Nothing says that this toolchain refuses it.
        diagnostic->severity = MIN(diagnostic->severity, SEVERITY_WARNING);
        diag_note(diagnostic, "evidence (%s): the widths in the profile %s",
                  grade_name(GRADE_INFERRED), target->name);
    }
}
