#include "driver/analysis.h"

#include <stdlib.h>

#include "driver/recheck.h"
#include "driver/sources.h"
#include "fix/fix.h"
#include "host/hosts.h"
#include "link/link.h"
#include "lint/lint.h"
#include "project/foreign.h"
#include "project/suppress.h"
#include "syntax/parse.h"

typedef struct {
    const Options *options;
    bool wants_fixes;
    Diagnostics diagnostics;
    KernelTallies *kernels;
    Spans modules;
} Analysis;

// What ptxas would refuse is an error, and not a skipped file.
static bool report_unreadable(Diagnostics *diagnostics)
{
    const Source *source = diagnostics->source;
    const ForeignKind *kind = foreign_kind(source);
    // In what is plainly a module, the scanner marks each stray byte.
    const char *problem =
        source->problem && !strstr(source->bytes, ".version") ? source->problem : NULL;
    if (kind)
        diag_help(
            diag_report(diagnostics, RULE_NOT_PTX, span_at(0), "this is %s, not PTX", kind->what),
            "%s", kind->advice);
    else if (problem)
        diag_help(
            diag_report(diagnostics, RULE_NOT_PTX, span_at(0), "this is not PTX: %s", problem),
            "PTX is ASCII text that starts with .version; `nvcc -ptx` writes it");
    return kind || problem;
}

// Returns where the code starts.
static uint32_t check_encoding(Diagnostics *diagnostics)
{
    const Source *source = diagnostics->source;
    if (source->encoding == ENCODING_BYTES)
        return 0;
    Span mark = {0, slice_starts_with(source_text(source), BYTE_ORDER_MARK)
                        ? sizeof BYTE_ORDER_MARK - 1
                        : 0};
    Diagnostic *diagnostic = diag_report(diagnostics, RULE_FILE_ENCODING, span_at(0),
                                         "the file is saved as %s, but PTX must be ASCII text",
                                         encoding_name(source->encoding));
    Fix *fix = diag_fix(diagnostic, FIX_SAFE, "save it as UTF-8 with no byte-order mark");
    fix->is_rechecked = true;
    fix_replace(fix, mark, "");
    return mark.end;
}

static const char *why_unreadable(const Source *source, Language language)
{
    const ForeignKind *kind = foreign_binary_kind(source_text(source));
    if (kind)
        return string_format(source->arena, "it is %s; %s", kind->what, kind->advice);
    return language == LANGUAGE_OTHER ? language_skip_cause(source->arena, source->path)
                                      : source->problem;
}

static CheckOptions check_options(const Analysis *analysis)
{
    const Options *options = analysis->options;
    return (CheckOptions){
        .catalog = options->catalog,
        .release = options->release,
        .assumed_version = options->assumed_version,
        .is_relocatable = options->is_relocatable,
        .retargets = options->retargets,
        .hooks = {.on_mismatch = analysis->wants_fixes ? fix_mismatch : NULL,
                  .on_function = lint_function,
                  .context = (void *)&options->rules},
    };
}

static void check_modules(Analysis *analysis, const Target *gpu)
{
    CheckOptions check = check_options(analysis);
    check.gpu = gpu;
    Diagnostics *diagnostics = &analysis->diagnostics;
    uint32_t first = diagnostics->found.count;
    for (uint32_t i = 0; i < analysis->modules.count; i++) {
        bool is_linked = i < analysis->options->link_module_count;
        check.hooks.on_program = is_linked ? link_report : NULL;
        check.hooks.program_context = is_linked ? analysis->options->link_modules[i] : NULL;
        module_analyse(analysis->options, &check, analysis->modules.items[i], diagnostics,
                       analysis->kernels);
    }
    for (uint32_t i = first; gpu && i < diagnostics->found.count; i++) {
        Diagnostic *diagnostic = diagnostics->found.items[i];
        diagnostic->targets = (Strings){0};
        VECTOR_PUSH(diagnostics->arena, &diagnostic->targets, gpu->name);
    }
}

// The message with its target's name left out, since that alone does not make another finding.
static void append_neutral_message(Text *key, const Diagnostic *diagnostic)
{
    const char *rest = diagnostic->message;
    const char *name = diagnostic->targets.count ? diagnostic->targets.items[0] : NULL;
    for (const char *found; name && (found = strstr(rest, name)); rest = found + strlen(name))
        text_append(key, (Slice){rest, (size_t)(found - rest)});
    text_append_string(key, rest);
}

static void merge_targets(Diagnostics *diagnostics)
{
    Arena *arena = diagnostics->arena;
    Names keys = {.arena = arena};
    Text key = {.arena = arena};
    uint32_t kept = 0;
    VECTOR_EACH (Diagnostic *const, each, &diagnostics->found) {
        Diagnostic *diagnostic = *each;
        Span span = diagnostic->location.span;
        key.length = 0;
        append_neutral_message(&key, diagnostic);
        text_format(&key, " %u %u %d %d;", span.start, span.end, diagnostic->rule,
                    diagnostic->severity);
        uint32_t index = names_intern(&keys, text_slice(&key))->id;
        if (index == kept)
            diagnostics->found.items[kept++] = diagnostic;
        else
            VECTOR_EACH (const char *const, name, &diagnostic->targets)
                strings_add_once(arena, &diagnostics->found.items[index]->targets, *name);
    }
    diagnostics->found.count = kept;
}

typedef struct {
    Diagnostic *diagnostic;
    uint32_t order; // of reporting, which settles ties
} Ranked;

static int compare_places(const void *first, const void *second)
{
    const Ranked *a = first;
    const Ranked *b = second;
    return span_compare((Span){a->diagnostic->location.span.start, a->order},
                        (Span){b->diagnostic->location.span.start, b->order});
}

static void sort_by_place(Diagnostics *diagnostics)
{
    uint32_t count = diagnostics->found.count;
    Ranked *ranked = ARENA_NEW_ARRAY(diagnostics->arena, Ranked, count);
    for (uint32_t i = 0; i < count; i++)
        ranked[i] = (Ranked){diagnostics->found.items[i], i};
    qsort(ranked, count, sizeof *ranked, compare_places);
    for (uint32_t i = 0; i < count; i++)
        diagnostics->found.items[i] = ranked[i].diagnostic;
}

static void check_ptx(Analysis *analysis)
{
    Diagnostics *diagnostics = &analysis->diagnostics;
    if (report_unreadable(diagnostics))
        return;
    analysis->modules = syntax_find_modules(diagnostics->arena, diagnostics->source);
    uint32_t code_start = check_encoding(diagnostics);
    VECTOR_EACH (Span, module, &analysis->modules)
        module->start = MAX(module->start, code_start);
    if (!analysis->options->targets.count)
        check_modules(analysis, NULL);
    VECTOR_EACH (const Target *const, gpu, &analysis->options->targets)
        check_modules(analysis, *gpu);
}

// A program in a string is checked as if it were a file, and a module counts as one statement.
static void check_program(Analysis *analysis, const EmbeddedProgram *program, AsmOutcome *outcome)
{
    Source *host = analysis->diagnostics.source;
    Source *source = source_from_text(host->arena, host->path, traced_slice(&program->text));
    KernelTallies kernels = {0};
    Analysis inner = {analysis->options,
                      analysis->wants_fixes,
                      {.arena = host->arena, .source = source},
                      &kernels};
    CheckOptions check = check_options(&inner);
    AsmOutcome counts = {0};
    if (program->language == LANGUAGE_PTX) {
        check_ptx(&inner);
        VECTOR_PUSH(host->arena, &counts.tallies,
                    (Tally){key_of_string(host->path), TALLY_CHECKED});
    } else {
        sources_check(inner.options, program->language, &check, &inner.diagnostics, &counts);
    }
    embedded_move_findings(program, &inner.diagnostics, &counts, &analysis->diagnostics, outcome);
    // Two strings may each have a kernel of one name.
    VECTOR_EACH (KernelTally, kernel, &kernels) {
        kernel->key = key_with_text(kernel->key, source_text(source));
        VECTOR_PUSH(host->arena, analysis->kernels, *kernel);
    }
}

static void check_host(Analysis *analysis, Language language, AsmOutcome *outcome)
{
    const Options *options = analysis->options;
    Source *source = analysis->diagnostics.source;
    CheckOptions check = check_options(analysis);
    AsmRequest request = asm_request(source, &check, &options->rules, options->targets);
    request.reaches_all = options->reaches_all;
    request.fix_budget = options->fix_budget;
    request.explains_gaps = options->is_verbose;
    HostFile file = host_read(arena_create_child(source->arena), source, language);
    sites_check(&file, request, &analysis->diagnostics, outcome);
    VECTOR_EACH (const EmbeddedProgram, program, &file.programs)
        check_program(analysis, program, outcome);
    arena_destroy(file.arena);
}

static Diagnostics find(const Options *options, Source *source, Language language, bool wants_fixes,
                        AsmOutcome *outcome, KernelTallies *kernels)
{
    Analysis analysis = {options, wants_fixes, {.arena = source->arena, .source = source}, kernels};
    CheckOptions check = check_options(&analysis);
    if (language == LANGUAGE_PTX) {
        check_ptx(&analysis);
        return analysis.diagnostics;
    }
    source_unify_line_ends(source);
    analysis.diagnostics.skip_cause = why_unreadable(source, language);
    if (!analysis.diagnostics.skip_cause && language_is_host(language))
        check_host(&analysis, language, outcome);
    else if (!analysis.diagnostics.skip_cause && !options->is_known_clean)
        sources_check(options, language, &check, &analysis.diagnostics, outcome);
    return analysis.diagnostics;
}

static Diagnostics analyse(const Options *options, Source *source, bool wants_fixes,
                           AnalysisCounts *counts)
{
    Language language = options->language ? options->language : language_of_file(source);
    Diagnostics diagnostics =
        find(options, source, language, wants_fixes, &counts->of_sources, &counts->kernels);
    if (diagnostics.skip_cause) {
        diagnostics.found.count = 0;
        return diagnostics;
    }
    RuleSet applied = options_rules_for(options, language);
    suppress_apply(&diagnostics, language, &applied);
    options_keep_enabled(options, &diagnostics);
    if (language != LANGUAGE_PTX || options->targets.count > 1)
        merge_targets(&diagnostics);
    sort_by_place(&diagnostics);
    lint_gather_notes(&diagnostics);
    if (options->baseline)
        counts->baselined = baseline_apply(options->baseline, &diagnostics);
    diag_fold_repeats(&diagnostics, 0);
    return diagnostics;
}

bool analysis_prepass(const Options *options, Source *source, AsmOutcome *outcome)
{
    Diagnostics diagnostics =
        find(options, source, LANGUAGE_SOURCE, false, outcome, &(KernelTallies){0});
    return diagnostics.found.count || diagnostics.skip_cause || outcome->is_partial;
}

Diagnostics analysis_run_verdict(const Options *options, Source *source)
{
    return analyse(options, source, false, &(AnalysisCounts){0});
}

Diagnostics analysis_run_counting(const Options *options, Source *source, AnalysisCounts *counts)
{
    Diagnostics diagnostics = analyse(options, source, true, counts);
    Options rechecking = *options;
    rechecking.skips_kernels = true;
    recheck_fixes(&rechecking, analysis_run_verdict, &diagnostics);
    return diagnostics;
}

// `step` is 1, or -1 to take it back.
static void add_tally(Summary *summary, TallyKind kind, int step)
{
    summary->missing_includes += kind == TALLY_MISSING_INCLUDE ? step : 0;
    summary->asm_statements += kind != TALLY_MISSING_INCLUDE ? step : 0;
    summary->asm_skipped += kind == TALLY_SKIPPED ? step : 0;
}

void analysis_count_statements(Arena *arena, const AsmOutcome *outcome, Map *counted,
                               Summary *summary)
{
    static const TallyKind KINDS[] = {TALLY_MISSING_INCLUDE, TALLY_SKIPPED, TALLY_CHECKED};
    VECTOR_EACH (const Tally, tally, &outcome->tallies) {
        void **slot = map_slot(arena, counted, tally->key);
        const TallyKind *before = *slot;
        if (before && *before >= tally->kind)
            continue;
        if (before)
            add_tally(summary, *before, -1);
        add_tally(summary, tally->kind, 1);
        *slot = (void *)&KINDS[tally->kind];
    }
}

void analysis_report_skip(Diagnostics *diagnostics)
{
    if (diagnostics->skip_cause)
        diag_report(diagnostics, RULE_NOT_PTX, span_at(0), "this cannot be checked: %s",
                    diagnostics->skip_cause);
}

Diagnostics analysis_run(const Options *options, Source *source)
{
    Diagnostics diagnostics = analysis_run_counting(options, source, &(AnalysisCounts){0});
    analysis_report_skip(&diagnostics);
    return diagnostics;
}
