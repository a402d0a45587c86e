#include "driver/prepass.h"

#include "base/file.h"
#include "base/path.h"
#include "driver/analysis.h"
#include "driver/sources.h"
#include "host/cuda/reader.h"

// One source in one build.
typedef struct {
    const Plan *plan;
    PlannedFile *file;
    Build build;
    bool has_findings;
    AsmOutcome outcome;
} Compilation;

// What the compilations have found in a file that they include.
typedef struct {
    PlannedFile *file; // NULL if it is left out
    Builds builds;
    uint64_t digest;
    const Compilation *last_compilation;
    bool is_part; // of the files that include it, and checked through each of them
} Included;

typedef struct {
    Plan *plan;
    Arena *arena;
    VECTOR(Compilation) compilations;
    Map sources_by_command; // to the file that each compiles
    Map included;           // by real path
    VECTOR(Included *) with_findings;
    Map findings;
} Prepass;

// Most sources of a large folder are for the host alone, and their headers need not be read.
static bool may_have_device_code(const Source *source)
{
    return string_ends_with(source->path, ".cu") || string_ends_with(source->path, ".hip") ||
           strstr(source->bytes, "__global__") || strstr(source->bytes, "__device__") ||
           strstr(source->bytes, "<<<") || strstr(source->bytes, ".cuh");
}

// A file that cannot be read is left for the check to complain of.
static void compile(void *task, Arena *arena, HeaderCache *cache)
{
    Compilation *compilation = task;
    const char *problem;
    Source *source = plan_read(compilation->plan, compilation->file, arena, &problem);
    Options options = compilation->file->options;
    options.builds = (Builds){&compilation->build, 1, 1};
    options.checks_headers =
        source && (compilation->build.command || compilation->file->origin != ORIGIN_FOLDER ||
                   may_have_device_code(source));
    options.cache = cache;
    compilation->has_findings =
        !source || analysis_prepass(&options, source, &compilation->outcome);
}

static void keep_compilation(void *task, Arena *arena)
{
    asm_outcome_move(&((Compilation *)task)->outcome, arena);
}

static Included *entry_for(Prepass *prepass, const char *real_path, bool *is_new)
{
    void **slot = map_slot(prepass->arena, &prepass->included, key_of_string(real_path));
    *is_new = !*slot;
    if (*is_new)
        *slot = ARENA_NEW(prepass->arena, Included);
    return *slot;
}

// Whoever gives one folder of a project has asked for what is in it, and not for what that
// includes.
static void add_finding(Prepass *prepass, const Compilation *compilation,
                        const ForeignFinding *finding)
{
    Arena *arena = prepass->arena;
    const char *real = path_absolute(arena, finding->path);
    if (compilation->file->origin == ORIGIN_FOLDER && compilation->build.command &&
        !map_find(&prepass->included, key_of_string(real)))
        return;
    map_add(arena, &prepass->findings, finding->key);
    bool is_new;
    Included *included = entry_for(prepass, real, &is_new);
    if (is_new)
        included->file = plan_add_header(prepass->plan, path_shown(arena, real));
    included->digest += finding->key;
    if (!included->file || included->last_compilation == compilation)
        return;
    if (!included->last_compilation)
        VECTOR_PUSH(arena, &prepass->with_findings, included);
    included->last_compilation = compilation;
    VECTOR_PUSH(arena, &included->builds, compilation->build);
    VECTOR_LAST(&included->builds)->includer = compilation->file->path;
}

static void finish_compilation(void *task, bool is_done, void *context)
{
    Prepass *prepass = context;
    const Compilation *compilation = task;
    compilation->file->is_clean &= is_done && !compilation->has_findings;
    if (!is_done) {
        plan_fail(prepass->plan, "cannot check the headers of %s: out of memory",
                  compilation->file->path);
        return;
    }
    plan_count(prepass->plan, &compilation->outcome);
    VECTOR_EACH (const ForeignFinding, finding, &compilation->outcome.elsewhere)
        if (!map_find(&prepass->findings, finding->key))
            add_finding(prepass, compilation, finding);
}

// Without a command, headers are better checked by themselves, under all their guards.
// A pipe can be read only once.
static bool needs_prepass(const PlannedFile *file, Arena *arena)
{
    const Builds *builds = &file->options.builds;
    if (file->origin < ORIGIN_NAMED || (builds->count && builds->items->includer))
        return false;
    return (builds->count || language_of_name(file->path) == LANGUAGE_SOURCE) &&
           !file_check_regular(arena, file->path);
}

static void add_compilations(Prepass *prepass, PlannedFile *file)
{
    Arena *arena = prepass->arena;
    Builds *builds = &file->options.builds;
    if (!builds->count)
        VECTOR_PUSH(arena, builds, options_build(&file->options, arena, NULL));
    file->is_clean = true;
    VECTOR_EACH (const Build, build, builds) {
        VECTOR_PUSH(arena, &prepass->compilations, (Compilation){prepass->plan, file, *build});
        if (build->command)
            *map_slot(arena, &prepass->sources_by_command, (uintptr_t)build->command) = file;
    }
}

// A header needs no builds of its own if the compilations look at it in the same way. One that is
// named keeps them, since it may be a system header, which the compilations pass over.
static void add_planned(Prepass *prepass, PlannedFile *file)
{
    Options *options = &file->options;
    bool is_new;
    entry_for(prepass, path_real(prepass->arena, file->path), &is_new)->file = file;
    const Build *first = options->builds.items;
    if (!first || !first->includer || file->origin == ORIGIN_NAMED)
        return;
    const PlannedFile *source = map_find(&prepass->sources_by_command, (uintptr_t)first->command);
    if (source && options_judge_alike(options, &source->options)) {
        file->is_clean = true;
        options->builds = (Builds){0};
    }
}

static void give_builds(Arena *arena, const Included *included)
{
    PlannedFile *file = included->file;
    Builds *builds = &file->options.builds;
    if (file->is_clean || (file->origin == ORIGIN_INCLUDE && !included->is_part)) {
        *builds = (Builds){0};
        file->digest = included->digest;
    } else if (!builds->count) {
        VECTOR_PUSH(arena, builds, options_build(&file->options, arena, NULL));
    }
    VECTOR_EACH (const Build, build, &included->builds)
        VECTOR_PUSH(arena, builds, *build);
    file->is_clean = false;
}

static bool has_unlisted_extension(const char *name)
{
    return !language_of_name(name);
}

// No search of a folder lists a file such as body.inc, and it may mean little by itself. So it is
// checked through the file that includes it, or that includes `path`, which does.
static void add_parts(Prepass *prepass, CudaReader *reader, const char *path, const Build *build,
                      Map *seen)
{
    Arena *scratch = arena_create_child(prepass->arena);
    Text saved = {.arena = scratch};
    Strings parts = {0};
    if (!file_read_regular(path, &saved))
        parts = cuda_find_includes(reader, source_from_saved(path, saved), &build->toolchain,
                                   has_unlisted_extension);
    VECTOR_EACH (const char *, real, &parts) {
        if (!map_add(prepass->arena, seen, key_of_string(*real)))
            continue;
        bool is_new;
        Included *part = entry_for(prepass, *real, &is_new);
        if (is_new) {
            const char *shown = path_shown(prepass->arena, string_copy(prepass->arena, *real));
            *part = (Included){plan_add_header(prepass->plan, shown), .is_part = true};
        }
        if (part->is_part && part->file)
            VECTOR_PUSH(prepass->arena, &part->file->options.builds, *build);
        add_parts(prepass, reader, *real, build, seen);
    }
    arena_destroy(scratch);
}

static bool is_cuda(const PlannedFile *file)
{
    Language language = language_of_name(file->path);
    return file->origin >= ORIGIN_NAMED &&
           (language == LANGUAGE_SOURCE || language == LANGUAGE_HEADER);
}

// A file that is in the plan already keeps its place.
static void plan_parts(Prepass *prepass)
{
    Arena *arena = prepass->arena, *scratch = arena_create_child(arena);
    CudaReader *reader = NULL;
    for (uint32_t i = 0, count = prepass->plan->files.count; i < count; i++) {
        const PlannedFile *file = prepass->plan->files.items[i];
        if (!is_cuda(file))
            continue;
        reader = reader ? reader : cuda_reader_create(scratch);
        Builds builds = file->options.builds;
        if (!builds.count)
            VECTOR_PUSH(arena, &builds, options_build(&file->options, arena, NULL));
        VECTOR_EACH (const Build, each, &builds) {
            Build build = *each;
            build.includer = build.includer ? build.includer : file->path;
            add_parts(prepass, reader, file->path, &build, &(Map){0});
        }
    }
    arena_destroy(scratch);
}

void prepass_drop_includers(const PlannedFile *file, Source *source, Options *options)
{
    if (!file->digest)
        return;
    Arena *arena = source->arena;
    Options alone = *options;
    VECTOR_UNSHARE(arena, &alone.builds);
    VECTOR_EACH (Build, build, &alone.builds)
        build->includer = NULL;
    AsmOutcome outcome = {0};
    analysis_prepass(&alone, source, &outcome);
    Map seen = {0};
    uint64_t digest = 0;
    VECTOR_EACH (const uint64_t, key, &outcome.own_keys)
        digest += map_add(arena, &seen, *key) ? *key : 0;
    if (digest == file->digest)
        *options = alone;
}

void prepass_run(Plan *plan, Pool *pool)
{
    Prepass prepass = {plan, plan->request->arena};
    VECTOR_EACH (PlannedFile *const, file, &plan->files)
        if (needs_prepass(*file, prepass.arena))
            add_compilations(&prepass, *file);
    VECTOR_EACH (PlannedFile *const, file, &plan->files)
        if ((*file)->origin >= ORIGIN_NAMED && language_of_name((*file)->path) != LANGUAGE_PTX)
            add_planned(&prepass, *file);
    plan_parts(&prepass);
    if (!prepass.compilations.count)
        return;

    Batch batch = {"Reading sources",
                   prepass.compilations.items,
                   sizeof(Compilation),
                   prepass.compilations.count,
                   compile,
                   keep_compilation,
                   finish_compilation,
                   &prepass};
    if (!pool_run(pool, &batch))
        plan_fail(plan, "out of memory");
    // A header's fix must also hold for the targets that find nothing wrong with it. A run over
    // some sources that changes nothing is not to report on the others.
    const Request *request = plan->request;
    bool needs_all = request->fix_mode || !request->operands.count;
    HeaderCache *cache = header_cache_create(prepass.arena);
    VECTOR_EACH (Included *const, included, &prepass.with_findings) {
        PlannedFile *file = (*included)->file;
        give_builds(prepass.arena, *included);
        if (needs_all && (*included)->last_compilation->build.command)
            workspace_add_includers(plan->workspace, file->path, cache, &file->options);
    }
}
