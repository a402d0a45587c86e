// The public interface. A result is worked out in full at once, so that reading it cannot fail.
#include "api/ptxtidy.h"

#include "config.h"
#include "driver/analysis.h"
#include "report/report.h"

typedef VECTOR(ptxtidy_passage) Passages;

struct ptxtidy {
    Arena *arena;
    Options options;
    const char *problem;
};

struct ptxtidy_fix {
    const Fix *fix;
    Passages edits;
};

struct ptxtidy_diagnostic {
    const Diagnostic *diagnostic;
    ptxtidy_place place;
    Strings targets;
    Passages notes;
    VECTOR(ptxtidy_fix) fixes;
};

struct ptxtidy_result {
    Arena *arena;
    Summary summary;
    const char *text;
    VECTOR(ptxtidy_diagnostic) diagnostics;
};

#define ITEM_OR_NULL(vector, index) ((index) < (vector).count ? &(vector).items[index] : NULL)

const char *ptxtidy_version(void)
{
    return PACKAGE_VERSION;
}

static void set_up(Arena *arena, void *context)
{
    ptxtidy *tidy = ARENA_NEW(arena, ptxtidy);
    *tidy = (ptxtidy){arena, options_default(catalog_load(arena)), NULL};
    *(ptxtidy **)context = tidy;
}

ptxtidy *ptxtidy_create(void)
{
    ptxtidy *tidy = NULL;
    Arena *arena = arena_create(NULL);
    if (!arena_try(arena, set_up, &tidy))
        arena_destroy(arena);
    return tidy;
}

void ptxtidy_destroy(ptxtidy *tidy)
{
    if (tidy)
        arena_destroy(tidy->arena);
}

typedef struct {
    ptxtidy *tidy;
    const char *option, *value;
} SetRequest;

static void set_option(Arena *arena, void *context)
{
    const SetRequest *request = context;
    ptxtidy *tidy = request->tidy;
    Options changed = tidy->options;
    tidy->problem = options_set(&changed, arena, request->option, request->value);
    if (!tidy->problem)
        tidy->problem = options_conflict(&changed, arena);
    if (!tidy->problem)
        tidy->options = changed;
}

ptxtidy_status ptxtidy_set(ptxtidy *tidy, const char *option, const char *value)
{
    if (!arena_try(tidy->arena, set_option, &(SetRequest){tidy, option, value}))
        return PTXTIDY_NO_MEMORY;
    return tidy->problem ? PTXTIDY_BAD_OPTION : PTXTIDY_OK;
}

const char *ptxtidy_problem(const ptxtidy *tidy)
{
    return tidy->problem ? tidy->problem : "";
}

static ptxtidy_place place_of(Location location)
{
    if (!location.source)
        return (ptxtidy_place){0};
    Position start = source_position(location.source, location.span.start);
    Position end = source_position(location.source, location.span.end);
    return (ptxtidy_place){location.source->path,
                           location.span.start,
                           location.span.end,
                           start.line,
                           start.column,
                           end.line,
                           end.column};
}

static ptxtidy_fix publish_fix(Arena *arena, const Fix *fix)
{
    ptxtidy_fix published = {.fix = fix};
    VECTOR_EACH (const Edit, edit, &fix->edits)
        VECTOR_PUSH(arena, &published.edits,
                    (ptxtidy_passage){edit->text, place_of(edit->location)});
    return published;
}

static ptxtidy_diagnostic publish_diagnostic(Arena *arena, const Diagnostic *diagnostic)
{
    ptxtidy_diagnostic published = {.diagnostic = diagnostic,
                                    .place = place_of(diagnostic->location)};
    // The names belong to the catalog, which the result may outlive.
    VECTOR_EACH (const char *const, target, &diagnostic->targets)
        VECTOR_PUSH(arena, &published.targets, string_copy(arena, *target));
    VECTOR_EACH (const Note, note, &diagnostic->notes)
        VECTOR_PUSH(arena, &published.notes,
                    (ptxtidy_passage){note->message, place_of(note->location)});
    VECTOR_EACH (Fix *const, fix, &diagnostic->fixes)
        VECTOR_PUSH(arena, &published.fixes, publish_fix(arena, *fix));
    return published;
}

typedef struct {
    const Options *options;
    const char *name;
    Slice text;
    ptxtidy_result **result;
} CheckRequest;

static void check_text(Arena *arena, void *context)
{
    const CheckRequest *request = context;
    Text saved = {.arena = arena};
    text_append(&saved, request->text);
    // The size that NVRTC gives counts the NUL that ends the string.
    if (saved.length && !saved.bytes[saved.length - 1] &&
        encoding_detect(request->text) == ENCODING_BYTES)
        saved.length--;
    AnalysisCounts counts = {0};
    Diagnostics diagnostics =
        analysis_run_counting(request->options, source_from_saved(request->name, saved), &counts);
    analysis_report_skip(&diagnostics);
    Report report = report_create(&diagnostics, REPORT_DEFAULT_LIMIT);
    module_count_kernels(arena, &counts.kernels, request->name, &(Map){0}, &report.summary);
    Text text = {.arena = arena};
    FORMAT_TEXT.write_report(&text, &report,
                             (Style){.lists_targets = request->options->targets.count > 1});

    ptxtidy_result *result = ARENA_NEW(arena, ptxtidy_result);
    *result =
        (ptxtidy_result){.arena = arena, .summary = report.summary, .text = text_string(&text)};
    VECTOR_EACH (Diagnostic *const, diagnostic, &diagnostics.found)
        VECTOR_PUSH(arena, &result->diagnostics, publish_diagnostic(arena, *diagnostic));
    *request->result = result;
}

ptxtidy_status ptxtidy_check(const ptxtidy *tidy, const char *name, const char *text, size_t size,
                             ptxtidy_result **result)
{
    *result = NULL;
    if (size > SOURCE_MAX_SIZE)
        return PTXTIDY_TOO_LARGE;
    Arena *arena = arena_create(NULL);
    if (arena_try(arena, check_text, &(CheckRequest){&tidy->options, name, {text, size}, result}))
        return PTXTIDY_OK;
    arena_destroy(arena);
    return PTXTIDY_NO_MEMORY;
}

void ptxtidy_result_destroy(ptxtidy_result *result)
{
    if (result)
        arena_destroy(result->arena);
}

size_t ptxtidy_result_errors(const ptxtidy_result *result)
{
    return result->summary.errors;
}

size_t ptxtidy_result_kernels(const ptxtidy_result *result)
{
    return result->summary.kernels;
}

size_t ptxtidy_result_kernels_skipped(const ptxtidy_result *result)
{
    return result->summary.kernels_skipped;
}

const char *ptxtidy_result_text(const ptxtidy_result *result)
{
    return result->text;
}

const ptxtidy_diagnostic *ptxtidy_result_diagnostic(const ptxtidy_result *result, size_t index)
{
    return ITEM_OR_NULL(result->diagnostics, index);
}

ptxtidy_severity ptxtidy_diagnostic_severity(const ptxtidy_diagnostic *diagnostic)
{
    static const ptxtidy_severity SEVERITIES[] = {[SEVERITY_NOTE] = PTXTIDY_NOTE,
                                                  [SEVERITY_WARNING] = PTXTIDY_WARNING,
                                                  [SEVERITY_ERROR] = PTXTIDY_ERROR};
    return SEVERITIES[diagnostic->diagnostic->severity];
}

const char *ptxtidy_diagnostic_rule(const ptxtidy_diagnostic *diagnostic)
{
    return rule_get(diagnostic->diagnostic->rule)->name;
}

const char *ptxtidy_diagnostic_message(const ptxtidy_diagnostic *diagnostic)
{
    return diagnostic->diagnostic->message;
}

const ptxtidy_place *ptxtidy_diagnostic_place(const ptxtidy_diagnostic *diagnostic)
{
    return &diagnostic->place;
}

const char *ptxtidy_diagnostic_target(const ptxtidy_diagnostic *diagnostic, size_t index)
{
    return index < diagnostic->targets.count ? diagnostic->targets.items[index] : NULL;
}

const ptxtidy_passage *ptxtidy_diagnostic_note(const ptxtidy_diagnostic *diagnostic, size_t index)
{
    return ITEM_OR_NULL(diagnostic->notes, index);
}

const ptxtidy_fix *ptxtidy_diagnostic_fix(const ptxtidy_diagnostic *diagnostic, size_t index)
{
    return ITEM_OR_NULL(diagnostic->fixes, index);
}

const char *ptxtidy_fix_title(const ptxtidy_fix *fix)
{
    return fix->fix->title;
}

int ptxtidy_fix_is_safe(const ptxtidy_fix *fix)
{
    return fix->fix->safety == FIX_SAFE;
}

const ptxtidy_passage *ptxtidy_fix_edit(const ptxtidy_fix *fix, size_t index)
{
    return ITEM_OR_NULL(fix->edits, index);
}
