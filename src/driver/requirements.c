#include "driver/requirements.h"

#include "driver/analysis.h"
#include "driver/sources.h"

// The targets are tried from the newest down, so that the statement with the highest demand
// explains the most.
#define PUSH_IN_FRONT(arena, vector, ...)                                                          \
    (VECTOR_RESERVE(arena, vector, (size_t)(vector)->count + 1),                                   \
     memmove((vector)->items + 1, (vector)->items, (vector)->count++ * sizeof *(vector)->items),   \
     (vector)->items[0] = (__VA_ARGS__))

typedef struct {
    Options options;
    Source *source;
    Arena *arena, *scratch;
    Map other_errors; // by where they start
    VECTOR(PtxVersion) versions;
    Requirements found;
} Inquiry;

// The errors that one target and version bring. They last until the next trial.
typedef VECTOR(const Diagnostic *) Blockers;

static uint64_t key_of(const Diagnostic *error)
{
    return (uint64_t)error->location.span.start + 1;
}

// What no ptxas has confirmed gives only warnings, but its needs are as good as any.
static bool is_blocker(const Diagnostic *diagnostic)
{
    return diagnostic->severity == SEVERITY_ERROR || diagnostic->rule == RULE_NEEDS_TARGET ||
           diagnostic->rule == RULE_NEEDS_VERSION;
}

// Without a target, a module keeps its own.
static Blockers try_with(Inquiry *inquiry, const Target *target, PtxVersion version)
{
    Options options = inquiry->options;
    options.targets = (Targets){&target, target != NULL};
    Build build;
    if (options.builds.count) {
        build = options.builds.items[0];
        build.targets = options.targets;
        options.builds = (Builds){&build, 1};
    }
    if (inquiry->found.is_module)
        options.assumed_version = version;
    else
        options.release = catalog_first_release(options.catalog, version);
    arena_reset(inquiry->scratch);
    Diagnostics diagnostics =
        analysis_run_verdict(&options, source_from_text(inquiry->scratch, inquiry->source->path,
                                                        source_text(inquiry->source)));
    Blockers blockers = {0};
    VECTOR_EACH (Diagnostic *const, each, &diagnostics.found)
        if (is_blocker(*each) && !map_find(&inquiry->other_errors, key_of(*each)))
            VECTOR_PUSH(inquiry->scratch, &blockers, *each);
    return blockers;
}

static bool is_about_availability(RuleId rule)
{
    return rule == RULE_NEEDS_TARGET || rule == RULE_NEEDS_VERSION ||
           rule == RULE_REMOVED_INSTRUCTION || rule == RULE_TARGET_MISMATCH;
}

// Counted are the errors that stay from the module's own version to the newest.
static void find_other_errors(Inquiry *inquiry)
{
    Map at_newest = {0};
    Blockers errors = try_with(inquiry, NULL, *VECTOR_LAST(&inquiry->versions));
    VECTOR_EACH (const Diagnostic *const, error, &errors)
        map_add(inquiry->arena, &at_newest, key_of(*error));
    if (inquiry->found.is_module)
        errors = try_with(inquiry, NULL, 0);
    VECTOR_EACH (const Diagnostic *const, error, &errors) {
        if (is_about_availability((*error)->rule) || !map_find(&at_newest, key_of(*error)))
            continue;
        map_add(inquiry->arena, &inquiry->other_errors, key_of(*error));
        inquiry->found.other_errors++;
    }
}

static const Diagnostic *find_rule(const Blockers *blockers, RuleId rule)
{
    VECTOR_EACH (const Diagnostic *const, blocker, blockers)
        if ((*blocker)->rule == rule)
            return *blocker;
    return NULL;
}

static void add_obstacle(Inquiry *inquiry, const Target *target, const Blockers *blockers)
{
    VECTOR_EACH (Obstacle, obstacle, &inquiry->found.obstacles) {
        VECTOR_EACH (const Diagnostic *const, blocker, blockers) {
            if ((*blocker)->location.span.start == obstacle->span.start) {
                PUSH_IN_FRONT(inquiry->arena, &obstacle->targets, target);
                return;
            }
        }
    }
    const Diagnostic *chosen = find_rule(blockers, RULE_NEEDS_TARGET);
    Obstacle obstacle = {(chosen ? chosen : blockers->items[0])->location.span};
    VECTOR_PUSH(inquiry->arena, &obstacle.targets, target);
    VECTOR_PUSH(inquiry->arena, &inquiry->found.obstacles, obstacle);
}

// Only a removal gets better with a lower version.
static bool wants_higher_version(const Blockers *blockers)
{
    VECTOR_EACH (const Diagnostic *const, blocker, blockers)
        if ((*blocker)->rule != RULE_REMOVED_INSTRUCTION &&
            (*blocker)->rule != RULE_INVALID_DIRECTIVE)
            return true;
    return false;
}

// Returns the lowest version that the target takes the code with, or 0 after noting the obstacle.
static PtxVersion lowest_version(Inquiry *inquiry, const Target *target, Span *forcing)
{
    const PtxVersion *versions = inquiry->versions.items;
    uint32_t low = 0;
    uint32_t high = inquiry->versions.count - 1;
    while (low < high && versions[low] < target->first_version)
        low++;
    Blockers blockers = try_with(inquiry, target, versions[low]);
    uint32_t tried = low;
    while (low < high && !find_rule(&blockers, RULE_NEEDS_TARGET)) {
        if (wants_higher_version(&blockers)) {
            const Diagnostic *cause = find_rule(&blockers, RULE_NEEDS_VERSION);
            *forcing = (cause ? cause : blockers.items[0])->location.span;
            low = tried + 1;
        } else {
            high = tried;
        }
        if (tried != low + (high - low) / 2) {
            tried = low + (high - low) / 2;
            blockers = try_with(inquiry, target, versions[tried]);
        }
    }
    if (!blockers.count)
        return versions[tried];
    add_obstacle(inquiry, target, &blockers);
    return 0;
}

static void list_candidates(Inquiry *inquiry)
{
    enum { OLDEST_TARGET = 20 };
    const Options *options = &inquiry->options;
    const Release *release = options->release;
    VECTOR_EACH (const Target *const, target, &options->targets)
        VECTOR_PUSH(inquiry->arena, &inquiry->found.candidates, *target);
    VECTOR_EACH (const Target *const, target, &options->catalog->targets)
        if (!options->targets.count && !(*target)->is_undocumented &&
            (*target)->architecture.number >= OLDEST_TARGET &&
            (!release || release_generates(release, *target)))
            VECTOR_PUSH(inquiry->arena, &inquiry->found.candidates, *target);
    VECTOR_EACH (const PtxVersion, version, &options->catalog->versions)
        if (!release || *version <= release->highest_version)
            VECTOR_PUSH(inquiry->arena, &inquiry->versions, *version);
}

Requirements requirements_find(const Options *options, Source *source)
{
    Inquiry inquiry = {*options, source, source->arena, arena_create_child(source->arena),
                       .found = {options->catalog, .is_module = options->language == LANGUAGE_PTX,
                                 .has_chosen_targets = options->targets.count}};
    Requirements *found = &inquiry.found;
    inquiry.options.hides_warnings = false;
    inquiry.options.reaches_all = true;
    inquiry.options.baseline = NULL;
    list_candidates(&inquiry);
    find_other_errors(&inquiry);

    PtxVersion least = 0;
    uint32_t least_index = 0;
    for (uint32_t i = found->candidates.count; i-- > 0;) {
        const Target *target = found->candidates.items[i];
        Span forcing = {0};
        PtxVersion version = lowest_version(&inquiry, target, &forcing);
        if (!version)
            continue;
        if (!least || version <= least) {
            least = version;
            least_index = found->demands.count;
            found->forcing = forcing;
        }
        PUSH_IN_FRONT(inquiry.arena, &found->demands,
                      (Demand){target, found->is_module ? version : 0,
                               catalog_first_release(options->catalog, version)});
    }
    arena_destroy(inquiry.scratch);
    if (language_is_cuda(options->language))
        found->needs = sources_find_needs(options, found->candidates, source);
    found->least = least ? VECTOR_LAST(&found->demands) - least_index : NULL;
    return *found;
}
