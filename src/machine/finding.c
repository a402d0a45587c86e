#include "machine/finding.h"

static void add_note(Finding *finding, Span span, bool is_help, const char *format,
                     va_list arguments)
{
    FindingNote note = {span, string_vformat(finding->arena, format, arguments), is_help};
    VECTOR_PUSH(finding->arena, &finding->notes, note);
}

void finding_note(Finding *finding, Span span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_note(finding, span, false, format, arguments);
    va_end(arguments);
}

void finding_help(Finding *finding, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_note(finding, (Span){0}, true, format, arguments);
    va_end(arguments);
}

Finding *finding_copy(Arena *arena, const Finding *finding)
{
    Finding *copy = arena_copy(arena, finding, sizeof *finding);
    copy->arena = arena;
    copy->message = string_copy(arena, finding->message);
    copy->witness = witness_copy(arena, finding->witness);
    VECTOR_UNSHARE(arena, &copy->notes);
    VECTOR_EACH (FindingNote, note, &copy->notes)
        note->text = string_copy(arena, note->text);
    return copy;
}

// A fault explains those of a higher rank: a skipped barrier leads to races, a race to reads of
// what is not yet written, and so on. Rank 0 stands apart.
static unsigned rank_of(RuleId rule)
{
    switch (rule) {
    case RULE_OPERAND_VALUE:
    case RULE_WRONG_ADDRESS_SPACE:
    case RULE_MISSING_MBARRIER_INIT:
    case RULE_DIVERGENT_BARRIER:
        return 1;
    case RULE_OUT_OF_BOUNDS:
    case RULE_DATA_RACE:
    case RULE_MISSING_WAIT:
        return 2;
    case RULE_DEADLOCK:
        return 3;
    case RULE_UNINITIALIZED_READ:
        return 4;
    default:
        return 0;
    }
}

// A missing wait is a race of a thread with its own work.
static RuleId family_of(RuleId rule)
{
    return rule == RULE_MISSING_WAIT ? RULE_DATA_RACE : rule;
}

static bool has_same_cause(const Finding *a, const Finding *b)
{
    return family_of(a->rule) == family_of(b->rule) &&
           (a->span.start == b->span.start || (a->subject && a->subject == b->subject) ||
            (a->occasion && a->occasion == b->occasion));
}

// The barrier that ends a race between warps ends one within a warp too, but not the reverse.
static void put_widest_first(Finding **findings, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = i + 1; j < count && findings[i]->warps == 1; j++) {
            Finding *other = findings[j];
            if (other->warps == 2 && has_same_cause(findings[i], other)) {
                findings[j] = findings[i];
                findings[i] = other;
            }
        }
    }
}

void findings_reduce(Findings *findings)
{
    unsigned lowest = UINT32_MAX;
    uint32_t count = 0;
    VECTOR_EACH (Finding *const, finding, findings) {
        if ((*finding)->is_pending)
            continue;
        findings->items[count++] = *finding;
        if (rank_of((*finding)->rule))
            lowest = MIN(lowest, rank_of((*finding)->rule));
    }
    put_widest_first(findings->items, count);
    // From the last, so that a repeated finding still links the later ones to the first.
    for (uint32_t i = count; i-- > 0;) {
        bool is_result = rank_of(findings->items[i]->rule) > lowest;
        for (uint32_t j = 0; j < i && !is_result; j++)
            is_result = has_same_cause(findings->items[j], findings->items[i]);
        findings->items[i]->is_pending = is_result;
    }
    findings->count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!findings->items[i]->is_pending)
            findings->items[findings->count++] = findings->items[i];
}

const Finding *findings_find_like(const Findings *findings, const Finding *finding)
{
    VECTOR_EACH (Finding *const, other, findings)
        if (has_same_cause(*other, finding))
            return *other;
    return NULL;
}
