// Checks or repairs the page's text as the command would, and describes the outcome.
#include "driver/analysis.h"
#include "driver/repair.h"
#include "lsp/edits.h"
#include "playground/query.h"

// A page slows down with many more. The searches are limited as the command's are.
enum { MOST_FINDINGS = 200, MOST_FIX_SEARCHES = 3000 };

static json_t *describe_place(Query *query, Location location)
{
    bool is_in_text = location.source && string_equals(location.source->path, query->source->path);
    return is_in_text ? buffer_range(&query->buffer, location.span) : json_null();
}

static json_t *describe_notes(Query *query, const Diagnostic *diagnostic)
{
    json_t *notes = json_array();
    VECTOR_EACH (const Note, note, &diagnostic->notes)
        notes = value_appended(notes, json_pack("{s:o, s:b, s:o}", "message",
                                                value_string(query->arena, note->message), "isHelp",
                                                note->is_help, "range",
                                                describe_place(query, note->location)));
    return notes;
}

static json_t *describe_fixes(Query *query, const Diagnostic *diagnostic)
{
    json_t *fixes = json_array();
    VECTOR_EACH (Fix *const, fix, &diagnostic->fixes) {
        json_t *edits = edits_of_fix(query->arena, &query->buffer, *fix, query->source);
        if (edits)
            fixes =
                value_appended(fixes, json_pack("{s:o, s:b, s:o}", "title",
                                                value_string(query->arena, (*fix)->title), "isSafe",
                                                (*fix)->safety == FIX_SAFE, "edits", edits));
    }
    return fixes;
}

static json_t *describe_finding(Query *query, const Diagnostic *diagnostic)
{
    json_t *marks = json_array();
    VECTOR_EACH (const Span, mark, &diagnostic->marks)
        marks = value_appended(marks, buffer_range(&query->buffer, *mark));
    // clang-format off
    return json_pack("{s:s, s:s, s:o, s:o, s:o, s:o, s:o, s:o}",
                     "rule", rule_get(diagnostic->rule)->name,
                     "severity", severity_name(diagnostic->severity),
                     "message", value_string(query->arena, diagnostic->message),
                     "range", buffer_range(&query->buffer, diagnostic->location.span),
                     "marks", marks,
                     "notes", describe_notes(query, diagnostic),
                     "fixes", describe_fixes(query, diagnostic),
                     "witness", describe_witness(query->arena, diagnostic->witness));
    // clang-format on
}

static json_t *describe_summary(const Summary *summary)
{
    // clang-format off
    return json_pack("{s:i, s:i, s:i, s:i, s:i, s:i, s:i, s:i, s:i}",
                     "errors", (int)summary->errors,
                     "warnings", (int)summary->warnings,
                     "omitted", (int)summary->omitted,
                     "safeFixes", (int)summary->safe_fixes,
                     "statements", (int)summary->asm_statements,
                     "statementsSkipped", (int)summary->asm_skipped,
                     "kernels", (int)summary->kernels,
                     "kernelsSkipped", (int)summary->kernels_skipped,
                     "missingHeaders", (int)summary->missing_includes);
    // clang-format on
}

json_t *answer_check(Query *query)
{
    uint32_t fix_budget = MOST_FIX_SEARCHES;
    Options options = query->options;
    options.fix_budget = &fix_budget;
    AnalysisCounts counts = {0};
    Diagnostics found = analysis_run_counting(&options, query->source, &counts);
    analysis_report_skip(&found);

    // Repeats are not folded, since each is underlined and has fixes of its own.
    Report report = report_create(&found, 0);
    report_limit(&report, MOST_FINDINGS);
    analysis_count_statements(query->arena, &counts.of_sources, &(Map){0}, &report.summary);
    module_count_kernels(query->arena, &counts.kernels, report.path, &(Map){0}, &report.summary);
    json_t *findings = json_array();
    VECTOR_EACH (const Finding, finding, &report.findings)
        findings = value_appended(findings, describe_finding(query, finding->diagnostic));
    return json_pack("{s:o, s:o, s:o}", "findings", findings, "summary",
                     describe_summary(&report.summary), "matrixOpcodes",
                     describe_matrix_opcodes(query));
}

json_t *answer_repair(Query *query)
{
    query->options.skips_kernels = true;
    Diagnostics found = analysis_run(&query->options, query->source);
    RepairOutcome repair = repair_source(&query->options, &found, FIX_SAFE);
    return repair.applied ? edits_between(&query->buffer, &repair.kept, repair.remaining.source)
                          : json_array();
}
