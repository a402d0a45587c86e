#include "cli/survey.h"

#include "base/file.h"
#include "base/path.h"
#include "cli/console.h"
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
} Visit;

// What the visits have found in a file that they include.
typedef struct {
    PlannedFile *file; // NULL if it is left out
    Builds builds;
    uint64_t digest;
    const Visit *last_visit;
    bool is_part; // of the files that include it, and checked through each of them
} Included;

typedef struct {
    Plan *plan;
    Arena *arena;
    Census *census;
    VECTOR(Visit) visits;
    Map visited_commands; // to the file that each compiles
    Map included;         // by real path
    VECTOR(Included *) with_findings;
    Map findings;
} Survey;

void census_add(Census *census, Arena *arena, const AsmOutcome *outcome)
{
    VECTOR_EACH (const Tally, tally, &outcome->tallies) {
        void **slot = map_slot(arena, &census->kinds, tally->key);
        size_t *counter = &census->counts[tally->kind];
        size_t *previous = *slot;
        if (previous && previous >= counter)
            continue;
        if (previous)
            --*previous;
        ++*counter;
        *slot = counter;
    }
}

// A file that cannot be read is left for the check to complain of.
static void visit_source(void *task, Arena *arena, HeaderCache *cache)
{
    Visit *visit = task;
    const char *problem;
    Source *source = plan_read(visit->plan, visit->file, arena, &problem);
    Options options = visit->file->options;
    options.builds = (Builds){&visit->build, 1, 1};
    options.checks_headers = true;
    options.cache = cache;
    visit->has_findings = !source || analysis_survey(&options, source, &visit->outcome);
}

void survey_keep_outcome(AsmOutcome *outcome, Arena *arena)
{
    VECTOR_UNSHARE(arena, &outcome->tallies);
    VECTOR_UNSHARE(arena, &outcome->elsewhere);
    VECTOR_EACH (ForeignFinding, finding, &outcome->elsewhere)
        finding->path = string_copy(arena, finding->path);
}

static void keep_visit(void *task, Arena *arena)
{
    survey_keep_outcome(&((Visit *)task)->outcome, arena);
}

static Included *entry_for(Survey *survey, const char *real_path, bool *is_new)
{
    void **slot = map_slot(survey->arena, &survey->included, key_of_string(real_path));
    *is_new = !*slot;
    if (*is_new)
        *slot = ARENA_NEW(survey->arena, Included);
    return *slot;
}

// Whoever gives one folder of a project has asked for what is in it, and not for what that
// includes.
static void add_finding(Survey *survey, const Visit *visit, const ForeignFinding *finding)
{
    Arena *arena = survey->arena;
    const char *real = path_absolute(arena, finding->path);
    if (visit->file->origin == ORIGIN_FOLDER && visit->build.command &&
        !map_find(&survey->included, key_of_string(real)))
        return;
    map_add(arena, &survey->findings, finding->key);
    bool is_new;
    Included *included = entry_for(survey, real, &is_new);
    if (is_new)
        included->file = plan_add_header(survey->plan, path_shown(arena, real));
    included->digest += finding->key;
    if (!included->file || included->last_visit == visit)
        return;
    if (!included->last_visit)
        VECTOR_PUSH(arena, &survey->with_findings, included);
    included->last_visit = visit;
    VECTOR_PUSH(arena, &included->builds, visit->build);
    VECTOR_LAST(&included->builds)->includer = visit->file->path;
}

static void finish_visit(void *task, bool is_done, void *context)
{
    Survey *survey = context;
    const Visit *visit = task;
    visit->file->is_clean &= is_done && !visit->has_findings;
    if (!is_done) {
        survey->plan->status =
            console_complain(survey->arena, string_format(survey->arena,
                                                          "cannot check the headers of %s: out of "
                                                          "memory",
                                                          visit->file->path));
        return;
    }
    census_add(survey->census, survey->arena, &visit->outcome);
    VECTOR_EACH (const ForeignFinding, finding, &visit->outcome.elsewhere)
        if (!map_find(&survey->findings, finding->key))
            add_finding(survey, visit, finding);
}

// Without a command, headers are better checked by themselves, under all their guards.
// A pipe can be read only once.
static bool is_surveyed(const PlannedFile *file, Arena *arena)
{
    const Builds *builds = &file->options.builds;
    if (file->origin < ORIGIN_NAMED || (builds->count && builds->items->includer))
        return false;
    return (builds->count || language_of_name(file->path) == LANGUAGE_SOURCE) &&
           !file_check_regular(arena, file->path);
}

static void add_visits(Survey *survey, PlannedFile *file)
{
    Arena *arena = survey->arena;
    Builds *builds = &file->options.builds;
    if (!builds->count)
        VECTOR_PUSH(arena, builds, options_build(&file->options, arena, NULL));
    file->is_clean = true;
    VECTOR_EACH (const Build, build, builds) {
        VECTOR_PUSH(arena, &survey->visits, (Visit){survey->plan, file, *build});
        if (build->command)
            *map_slot(arena, &survey->visited_commands, (uintptr_t)build->command) = file;
    }
}

// A header needs no builds of its own if the visits look at it in the same way. One that is named
// keeps them, since it may be a system header, which the visits pass over.
static void add_planned(Survey *survey, PlannedFile *file)
{
    Options *options = &file->options;
    bool is_new;
    entry_for(survey, path_real(survey->arena, file->path), &is_new)->file = file;
    const Build *borrowed = options->builds.items;
    if (!borrowed || !borrowed->includer || file->origin == ORIGIN_NAMED)
        return;
    const PlannedFile *lender = map_find(&survey->visited_commands, (uintptr_t)borrowed->command);
    if (lender && options_judge_alike(options, &lender->options)) {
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
static void add_parts(Survey *survey, CudaReader *reader, const char *path, const Build *build,
                      Map *seen)
{
    Arena *scratch = arena_create_child(survey->arena);
    Text saved = {.arena = scratch};
    Strings parts = {0};
    if (!file_read_regular(path, &saved))
        parts = cuda_find_includes(reader, source_from_saved(path, saved), &build->toolchain,
                                   has_unlisted_extension);
    VECTOR_EACH (const char *, real, &parts) {
        if (!map_add(survey->arena, seen, key_of_string(*real)))
            continue;
        bool is_new;
        Included *part = entry_for(survey, *real, &is_new);
        if (is_new) {
            const char *shown = path_shown(survey->arena, string_copy(survey->arena, *real));
            *part = (Included){plan_add_header(survey->plan, shown), .is_part = true};
        }
        if (part->is_part && part->file)
            VECTOR_PUSH(survey->arena, &part->file->options.builds, *build);
        add_parts(survey, reader, *real, build, seen);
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
static void plan_parts(Survey *survey)
{
    Arena *arena = survey->arena, *scratch = arena_create_child(arena);
    CudaReader *reader = NULL;
    for (uint32_t i = 0, count = survey->plan->files.count; i < count; i++) {
        const PlannedFile *file = survey->plan->files.items[i];
        if (!is_cuda(file))
            continue;
        reader = reader ? reader : cuda_reader_create(scratch);
        Builds builds = file->options.builds;
        if (!builds.count)
            VECTOR_PUSH(arena, &builds, options_build(&file->options, arena, NULL));
        VECTOR_EACH (const Build, each, &builds) {
            Build build = *each;
            build.includer = build.includer ? build.includer : file->path;
            add_parts(survey, reader, file->path, &build, &(Map){0});
        }
    }
    arena_destroy(scratch);
}

void survey_spare_includers(const PlannedFile *file, Source *source, Options *options)
{
    if (!file->digest)
        return;
    Arena *arena = source->arena;
    Options alone = *options;
    VECTOR_UNSHARE(arena, &alone.builds);
    VECTOR_EACH (Build, build, &alone.builds)
        build->includer = NULL;
    AsmOutcome outcome = {0};
    analysis_survey(&alone, source, &outcome);
    Map seen = {0};
    uint64_t digest = 0;
    VECTOR_EACH (const uint64_t, key, &outcome.own_keys)
        digest += map_add(arena, &seen, *key) ? *key : 0;
    if (digest == file->digest)
        *options = alone;
}

void survey_run(Plan *plan, Pool *pool, Census *census)
{
    Survey survey = {plan, plan->request->arena, census};
    VECTOR_EACH (PlannedFile *const, file, &plan->files)
        if (is_surveyed(*file, survey.arena))
            add_visits(&survey, *file);
    VECTOR_EACH (PlannedFile *const, file, &plan->files)
        if ((*file)->origin >= ORIGIN_NAMED && language_of_name((*file)->path) != LANGUAGE_PTX)
            add_planned(&survey, *file);
    plan_parts(&survey);
    if (!survey.visits.count)
        return;

    Batch batch = {"Reading sources", survey.visits.items, sizeof(Visit), survey.visits.count,
                   visit_source,      keep_visit,          finish_visit,  &survey};
    if (!pool_run(pool, &batch))
        plan->status = console_complain(survey.arena, "out of memory");
    // A header's fix must also hold for the targets that find nothing wrong with it. A run over
    // some sources that changes nothing is not to report on the others.
    const Request *request = plan->request;
    bool needs_all = request->fixes || request->prints_diff || !request->operands.count;
    HeaderCache *cache = header_cache_create(survey.arena);
    VECTOR_EACH (Included *const, included, &survey.with_findings) {
        PlannedFile *file = (*included)->file;
        give_builds(survey.arena, *included);
        if (needs_all && (*included)->last_visit->build.command)
            workspace_add_includers(plan->workspace, file->path, cache, &file->options);
    }
}
