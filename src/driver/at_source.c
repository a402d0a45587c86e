#include "driver/at_source.h"

#include <assert.h>
#include <ctype.h>

#include "base/demangle.h"
#include "driver/relocate.h"
#include "project/suppress.h"

enum { MOST_FUNCTIONS_NAMED = 3 };

// One fault in the source, with all its copies in the PTX.
typedef struct {
    Diagnostic *diagnostic;
    uint32_t order; // of finding, which settles ties
    Map functions;  // a set
    Strings first_functions;
    const char *doubt; // about the source, or NULL
} Fault;

typedef struct {
    const SourceFile *file;
    const Baseline *baseline; // of the PTX, for a file that has none of its own
    VECTOR(Fault *) faults;
} FileFaults;

struct AtSource {
    Arena *arena;
    SourceFiles sources;
    Map faults;  // by key_of_fault()
    Map by_file; // FileFaults, by the address of the SourceFile
    VECTOR(FileFaults *) files;
};

static void demangle_in_place(Diagnostic *diagnostic)
{
    Arena *arena = diagnostic->arena;
    diagnostic->message = demangle_all(arena, diagnostic->message);
    VECTOR_EACH (Note, note, &diagnostic->notes)
        note->message = demangle_all(arena, note->message);
    if (!diagnostic->function)
        return;
    diag_note(diagnostic, "in %s", demangle_all(arena, diagnostic->function));
    diag_note(diagnostic, "compile with -lineinfo to see the source line");
}

Diagnostics at_source_split(Diagnostics *found)
{
    Diagnostics traced = {.arena = found->arena, .source = found->source};
    uint32_t kept = 0;
    VECTOR_EACH (Diagnostic *const, each, &found->found) {
        if ((*each)->frames.count || (*each)->function_start.path) {
            VECTOR_PUSH(traced.arena, &traced.found, *each);
        } else {
            demangle_in_place(*each);
            found->found.items[kept++] = *each;
        }
    }
    found->found.count = kept;
    return traced;
}

AtSource *at_source_create(Arena *arena, Workspace *workspace)
{
    AtSource *gathered = ARENA_NEW(arena, AtSource);
    *gathered = (AtSource){arena, {arena, workspace}};
    return gathered;
}

// The words that are the same in every copy: no register, mangled name or number.
static uint64_t key_with_gist(uint64_t key, const char *message)
{
    for (Slice rest = slice_of(message); rest.length;) {
        Slice word = slice_split(&rest, ' ');
        bool varies = slice_starts_with(word, "_Z");
        for (size_t i = 0; i < word.length; i++)
            varies |= word.bytes[i] == '%' || isdigit((unsigned char)word.bytes[i]);
        key = varies ? key : key_with_text(key, word);
    }
    return key;
}

// An asm statement can hold several errors of one rule, and each stops the build. The wording of a
// warning may differ between two copies of one fault.
static uint64_t key_of_fault(const Diagnostic *compiled, Location place)
{
    uint64_t key = key_with_number((uintptr_t)place.source, place.span.start);
    key = key_with_number(key_with_number(key, compiled->rule), compiled->severity);
    return compiled->severity == SEVERITY_ERROR ? key_with_gist(key, compiled->message) : key;
}

static Fault *add_fault(AtSource *gathered, const Relocation *relocation, const Options *options)
{
    Arena *arena = gathered->arena;
    const SourceFile *file =
        source_files_find(relocation->sources, relocation->from, relocation->frame);
    FileFaults *faults = MAP_OBTAIN(arena, &gathered->by_file, (uintptr_t)file, FileFaults);
    if (!faults->file) {
        *faults = (FileFaults){file, options->baseline};
        VECTOR_PUSH(arena, &gathered->files, faults);
    }
    Fault *fault = ARENA_NEW(arena, Fault);
    *fault = (Fault){relocate_diagnostic(relocation), faults->faults.count};
    fault->doubt = source_files_doubt(relocation->sources, relocation->from, relocation->frame);
    VECTOR_PUSH(arena, &faults->faults, fault);
    return fault;
}

// Other targets have the same copies again, so only those for the first are counted.
static void add_copy(Arena *arena, Fault *fault, const Diagnostic *compiled)
{
    Strings *targets = &fault->diagnostic->targets;
    VECTOR_EACH (const char *const, target, &compiled->targets)
        strings_add_once(arena, targets, string_copy(arena, *target));
    fault->diagnostic->copies +=
        !compiled->targets.count || string_equals(*compiled->targets.items, *targets->items);
    if (map_add(arena, &fault->functions, key_of_string(compiled->function)) &&
        fault->first_functions.count < MOST_FUNCTIONS_NAMED)
        VECTOR_PUSH(arena, &fault->first_functions, demangle_all(arena, compiled->function));
}

void at_source_add(AtSource *gathered, const Diagnostics *traced, const Options *options)
{
    VECTOR_EACH (Diagnostic *const, compiled, &traced->found) {
        assert((*compiled)->function); // only a function has a .loc
        Relocation relocation = relocate_begin(&gathered->sources, &options->provenance, *compiled);
        uint64_t key = key_of_fault(*compiled, relocation.place);
        Fault *fault = map_find(&gathered->faults, key);
        if (!fault) {
            fault = add_fault(gathered, &relocation, options);
            *map_slot(gathered->arena, &gathered->faults, key) = fault;
        }
        add_copy(gathered->arena, fault, *compiled);
    }
}

static Diagnostic *finish_fault(Arena *arena, Fault *fault)
{
    Diagnostic *diagnostic = fault->diagnostic;
    uint32_t others = fault->functions.count - fault->first_functions.count;
    if (others)
        VECTOR_PUSH(arena, &fault->first_functions,
                    string_format(arena, "%u other function%s", others, plural(others)));
    const char *functions = string_join(arena, &fault->first_functions, "and");
    if (diagnostic->copies > 1)
        diag_note(diagnostic, "compiled %u times, in %s", diagnostic->copies, functions);
    else
        diag_note(diagnostic, "in %s", functions);
    if (fault->doubt)
        diag_note(diagnostic, "%s", fault->doubt);
    return diagnostic;
}

static int compare_faults(const void *first, const void *second)
{
    const Fault *a = *(Fault *const *)first;
    const Fault *b = *(Fault *const *)second;
    return span_compare((Span){a->diagnostic->location.span.start, a->order},
                        (Span){b->diagnostic->location.span.start, b->order});
}

static int compare_files(const void *first, const void *second)
{
    return strcmp((*(FileFaults *const *)first)->file->path,
                  (*(FileFaults *const *)second)->file->path);
}

static void conclude_file(AtSource *gathered, FileFaults *faults, AtSourceOutcome *outcome)
{
    Arena *arena = gathered->arena;
    FileSetup setup = workspace_configure(gathered->sources.workspace, faults->file->path);
    if (setup.problem)
        strings_add_once(arena, &outcome->problems, setup.problem);
    if (setup.is_excluded)
        return;
    Diagnostics found = {.arena = arena, .source = faults->file->source};
    VECTOR_SORT(&faults->faults, compare_faults);
    VECTOR_EACH (Fault *const, fault, &faults->faults)
        VECTOR_PUSH(arena, &found.found, finish_fault(arena, *fault));
    // A comment that is of no use here may be for the check of the source itself.
    suppress_apply(&found, language_of_host(found.source->path, NULL), &(RuleSet){0});
    options_keep_enabled(&setup.options, &found);
    const Baseline *baseline = setup.options.baseline ? setup.options.baseline : faults->baseline;
    if (baseline)
        outcome->baselined += baseline_apply(baseline, &found);
    if (found.found.count)
        VECTOR_PUSH(arena, &outcome->files, found);
}

AtSourceOutcome at_source_conclude(AtSource *gathered)
{
    AtSourceOutcome outcome = {0};
    VECTOR_SORT(&gathered->files, compare_files);
    VECTOR_EACH (FileFaults *const, faults, &gathered->files)
        conclude_file(gathered, *faults, &outcome);
    return outcome;
}
