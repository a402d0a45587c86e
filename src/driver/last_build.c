#include "driver/last_build.h"

#include "base/file.h"
#include "base/path.h"
#include "binary/binary.h"
#include "check/check.h"
#include "driver/analysis.h"
#include "driver/at_source.h"
#include "driver/relocate.h"
#include "syntax/parse.h"

static const char *kept_path(Arena *arena, const char *object)
{
    return string_format(arena, "%s" KEPT_PTX_SUFFIX, object);
}

uint64_t last_build_stamp(Arena *arena, Workspace *workspace, const Options *options)
{
    uint64_t stamp = 0;
    VECTOR_EACH (const Build, build, &options->builds) {
        const char *object = build->command ? build->command->output : NULL;
        const char *paths[] = {object, object ? kept_path(arena, object) : NULL};
        for (size_t i = 0; object && i < COUNT_OF(paths); i++) {
            workspace_watch(workspace, paths[i]);
            stamp = key_with_number(stamp, os_file_info(paths[i]).stamp);
        }
    }
    return stamp;
}

static void add_ptx(AtSource *gathered, const Options *options, Source *ptx)
{
    Diagnostics found = analysis_run_verdict(options, ptx);
    Diagnostics traced = at_source_split(&found);
    at_source_add(gathered, &traced, options);
}

static void add_build(Arena *scratch, AtSource *gathered, Options options, const Build *build)
{
    const char *object = build->command->output;
    const char *kept = kept_path(scratch, object);
    options.language = LANGUAGE_PTX;
    options.targets.count = 0;
    options.is_relocatable |= build->toolchain.is_relocatable;
    options.provenance = (Provenance){object, .toolchain = &build->toolchain};

    // With -ptx the output is PTX itself.
    bool is_kept = !file_check_regular(scratch, kept) && !file_is_newer(object, kept);
    if (is_kept || language_of_name(object) == LANGUAGE_PTX) {
        Text text = {.arena = scratch};
        const char *path = options.provenance.path = is_kept ? kept : object;
        if (!file_read_regular(path, &text))
            add_ptx(gathered, &options, source_from_saved(path, text));
        return;
    }
    Binary binary = binary_read_file(scratch, object);
    VECTOR_EACH (const Embedded, module, &binary.modules) {
        Text text = {.arena = arena_create_child(scratch)};
        if (!fatbin_unpack(&module->entry, &text))
            add_ptx(gathered, &options, source_adopt(module->path, text));
        arena_destroy(text.arena);
    }
}

Diagnostics last_build_findings(Arena *arena, Workspace *workspace, const Options *options,
                                const char *path)
{
    AtSource *gathered = at_source_create(arena, workspace);
    VECTOR_EACH (const Build, build, &options->builds) {
        Arena *scratch = arena_create_child(arena);
        if (build->command && build->command->output)
            add_build(scratch, gathered, *options, build);
        arena_destroy(scratch);
    }
    AtSourceOutcome outcome = at_source_conclude(gathered);
    VECTOR_EACH (const Diagnostics, file, &outcome.files)
        if (string_equals(path_real(arena, file->source->path), path_real(arena, path)))
            return *file;
    return (Diagnostics){0};
}

typedef struct {
    uint32_t offset;
    const Diagnostic *marker;
} Probe;

// The checker follows .loc for each finding, so one is planted at the place in question.
static void plant_marker(void *context, Checker *checker, const Function *function)
{
    Probe *probe = context;
    if (span_holds(function->body_span, probe->offset))
        probe->marker = diag_report(checker_diagnostics(checker), RULE_NOT_CHECKED,
                                    span_at(probe->offset), "the cursor");
}

Location last_build_origin(Workspace *workspace, const Options *options, Source *ptx,
                           uint32_t offset)
{
    Probe probe = {offset};
    CheckOptions check = {options->catalog,
                          .hooks = {.on_function = plant_marker, .context = &probe}};
    Spans modules = syntax_find_modules(ptx->arena, ptx);
    VECTOR_EACH (const Span, module, &modules)
        if (span_holds(*module, offset))
            check_module(&check, *module, &(Diagnostics){.arena = ptx->arena, .source = ptx});
    if (!probe.marker || !probe.marker->frames.count)
        return (Location){0};
    SourceFiles sources = {ptx->arena, workspace};
    Provenance from = {ptx->path};
    Relocation relocation = relocate_begin(&sources, &from, probe.marker);
    return source_files_find(&sources, &from, relocation.frame)->problem ? (Location){0}
                                                                         : relocation.place;
}
