// Chooses which of a file's diagnostics are shown.
#include "report/report.h"

#include "base/names.h"

// Two alike are as quickly read as one with a note.
enum { FEWEST_TO_FOLD = 3 };

static const Format *const FORMATS[] = {&FORMAT_TEXT,  &FORMAT_SHORT,  &FORMAT_JSON,
                                        &FORMAT_SARIF, &FORMAT_GITHUB, &FORMAT_PTXAS};

const Format *format_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        if (string_equals(name, FORMATS[i]->name))
            return FORMATS[i];
    return NULL;
}

Strings format_names(Arena *arena)
{
    Strings names = {0};
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        VECTOR_PUSH(arena, &names, FORMATS[i]->name);
    return names;
}

Slice format_admit(const Format *format, Slice part, Summary *total)
{
    Slice admitted = part;
    for (size_t i = 0; format->most_results && i < part.length; i++) {
        if (part.bytes[i] != '\n')
            continue;
        if (total->results < format->most_results) {
            total->results++;
        } else {
            total->omitted++;
            admitted.length = MIN(admitted.length, i - MIN(i, strlen(format->separator)));
        }
    }
    return admitted;
}

void summary_count_as_module(Summary *summary)
{
    summary->modules = 1;
    summary->files = summary->safe_fixes = summary->unsafe_fixes = 0;
}

void summary_add(Summary *total, const Summary *part)
{
    total->modules += part->modules;
    total->files += part->files;
    total->files_skipped += part->files_skipped;
    total->errors += part->errors;
    total->warnings += part->warnings;
    total->omitted += part->omitted;
    total->safe_fixes += part->safe_fixes;
    total->unsafe_fixes += part->unsafe_fixes;
    total->fixed += part->fixed;
    for (RuleId id = 0; id < RULE_COUNT; id++)
        total->rules.enabled[id] |= part->rules.enabled[id];
}

static void count(Summary *summary, const Diagnostic *diagnostic)
{
    summary->errors += diagnostic->severity == SEVERITY_ERROR;
    summary->warnings += diagnostic->severity == SEVERITY_WARNING;
    summary->rules.enabled[diagnostic->rule] = true;
    bool has_safe_fix = false;
    VECTOR_EACH (Fix *const, fix, &diagnostic->fixes)
        has_safe_fix |= (*fix)->safety == FIX_SAFE;
    summary->safe_fixes += has_safe_fix;
    summary->unsafe_fixes += !has_safe_fix && diagnostic->fixes.count;
}

// Diagnostics that say the same get one number, which is below their count.
static uint32_t *number_causes(const Diagnostics *diagnostics)
{
    uint32_t *causes = ARENA_NEW_ARRAY(diagnostics->arena, uint32_t, diagnostics->found.count);
    Arena *scratch = arena_create_child(diagnostics->arena);
    Names names = {.arena = scratch};
    Text key = {.arena = scratch};
    for (uint32_t i = 0; i < diagnostics->found.count; i++) {
        const Diagnostic *diagnostic = diagnostics->found.items[i];
        key.length = 0;
        VECTOR_EACH (const char *const, target, &diagnostic->targets)
            text_format(&key, "%s ", *target);
        text_format(&key, "%s %d %d %s;", diagnostic->location.source->path, diagnostic->rule,
                    diagnostic->severity, diagnostic->message);
        causes[i] = names_intern(&names, text_slice(&key))->id;
    }
    arena_destroy(scratch);
    return causes;
}

static void fold_repeats(Report *report, const Diagnostics *diagnostics)
{
    Arena *arena = diagnostics->arena;
    uint32_t total = diagnostics->found.count;
    const uint32_t *causes = number_causes(diagnostics);
    uint32_t *sizes = ARENA_NEW_ARRAY(arena, uint32_t, total);
    Finding **firsts = ARENA_NEW_ARRAY(arena, Finding *, total);
    for (uint32_t i = 0; i < total; i++)
        sizes[causes[i]]++;

    report->findings.count = 0;
    for (uint32_t i = 0; i < total; i++) {
        const Diagnostic *diagnostic = diagnostics->found.items[i];
        Finding **first = &firsts[causes[i]];
        if (*first && sizes[causes[i]] >= FEWEST_TO_FOLD) {
            VECTOR_PUSH(arena, &(*first)->repeats, diagnostic);
        } else {
            *first = &report->findings.items[report->findings.count++];
            **first = (Finding){.diagnostic = diagnostic};
        }
    }
}

void report_limit(Report *report, uint32_t limit)
{
    uint32_t present[SEVERITY_ERROR + 1] = {0};
    VECTOR_EACH (const Finding, finding, &report->findings)
        present[finding->diagnostic->severity]++;
    uint32_t room[SEVERITY_ERROR + 1];
    for (int severity = SEVERITY_ERROR; severity >= SEVERITY_NOTE; severity--) {
        room[severity] = MIN(present[severity], limit);
        limit -= room[severity];
    }

    uint32_t kept = 0;
    VECTOR_EACH (const Finding, finding, &report->findings) {
        if (room[finding->diagnostic->severity]) {
            room[finding->diagnostic->severity]--;
            report->findings.items[kept++] = *finding;
        } else {
            report->summary.omitted += 1 + finding->repeats.count;
        }
    }
    report->findings.count = kept;
}

static int compare_weights(const void *first, const void *second)
{
    const Diagnostic *a = ((const Finding *)first)->diagnostic;
    const Diagnostic *b = ((const Finding *)second)->diagnostic;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return span_compare(a->location.span, b->location.span);
}

// Costs follow the other findings, the heaviest first.
static void order_costs(Report *report, Arena *arena)
{
    VECTOR(Finding) costs = {0};
    uint32_t kept = 0;
    VECTOR_EACH (const Finding, finding, &report->findings) {
        if (finding->diagnostic->weight)
            VECTOR_PUSH(arena, &costs, *finding);
        else
            report->findings.items[kept++] = *finding;
    }
    VECTOR_SORT(&costs, compare_weights);
    VECTOR_EACH (const Finding, cost, &costs)
        report->findings.items[kept++] = *cost;
}

Report report_create(const Diagnostics *diagnostics, uint32_t limit)
{
    Report report = {.path = diagnostics->source->path, .summary = {.files = 1}};
    VECTOR_EACH (Diagnostic *const, diagnostic, &diagnostics->found) {
        count(&report.summary, *diagnostic);
        VECTOR_PUSH(diagnostics->arena, &report.findings, (Finding){.diagnostic = *diagnostic});
    }
    if (limit && report.findings.count)
        fold_repeats(&report, diagnostics);
    order_costs(&report, diagnostics->arena);
    if (limit)
        report_limit(&report, limit);
    return report;
}
