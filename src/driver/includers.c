#include "driver/includers.h"

#include "base/file.h"
#include "driver/sources.h"

// How many sources are read for one target. A header that nothing includes must not cost a reading
// of the whole project.
enum { MOST_TRIES = 64 };

typedef struct {
    Includer *includer;
    size_t nearness; // the length of the start that the two paths share
} Candidate;

typedef VECTOR(Candidate) Candidates;

static int compare_candidates(const void *first, const void *second)
{
    const Candidate *a = first;
    const Candidate *b = second;
    if (a->nearness != b->nearness)
        return a->nearness > b->nearness ? -1 : 1;
    return (a->includer > b->includer) - (a->includer < b->includer);
}

static Candidates nearest_first(Arena *arena, const Includers *includers, const char *header)
{
    Candidates candidates = {0};
    VECTOR_EACH (Includer, includer, &includers->list) {
        const char *source = includer->build.includer;
        size_t shared = 0;
        while (source[shared] && source[shared] == header[shared])
            shared++;
        VECTOR_PUSH(arena, &candidates, (Candidate){includer, shared});
    }
    VECTOR_SORT(&candidates, compare_candidates);
    return candidates;
}

static bool includes(Arena *arena, Includer *includer, const char *header, const Options *options)
{
    if (!includer->headers) {
        const char *path = includer->build.includer;
        Map *headers = ARENA_NEW(arena, Map);
        Text saved = {.arena = arena_create_child(arena)};
        Strings paths = {0};
        if (!file_read_regular(path, &saved))
            paths = sources_list_headers(options, &includer->build, source_from_saved(path, saved));
        VECTOR_EACH (const char *const, each, &paths)
            map_add(arena, headers, key_of_string(*each));
        arena_destroy(saved.arena);
        includer->headers = headers;
    }
    return map_find(includer->headers, key_of_string(header));
}

// Adds `tries` to the count of each of the build's targets, and returns whether any had some left.
static bool spend_tries(Arena *arena, Map *spent, const Build *build, uint32_t tries)
{
    bool had_some = false;
    for (uint32_t i = 0; i < MAX(build->targets.count, 1); i++) {
        const char *name = build->targets.count ? build->targets.items[i]->name : "";
        uint32_t *count = MAP_OBTAIN(arena, spent, key_of_string(name), uint32_t);
        had_some |= *count < MOST_TRIES;
        *count = MIN(*count + tries, MOST_TRIES);
    }
    return had_some;
}

void includers_add_builds(Includers *includers, const char *header, Options *options)
{
    Arena *arena = includers->arena, *scratch = arena_create_child(arena);
    Map spent = {0};
    VECTOR_EACH (const Build, build, &options->builds)
        spend_tries(scratch, &spent, build, MOST_TRIES);
    Candidates candidates = nearest_first(scratch, includers, header);
    const char *last_found = NULL;
    VECTOR_EACH (const Candidate, candidate, &candidates) {
        Includer *includer = candidate->includer;
        // A source that is compiled twice may give the header other macros each time.
        bool is_wanted = spend_tries(scratch, &spent, &includer->build, 1) ||
                         includer->build.includer == last_found;
        if (is_wanted && includes(arena, includer, header, options)) {
            spend_tries(scratch, &spent, &includer->build, MOST_TRIES);
            VECTOR_PUSH(arena, &options->builds, includer->build);
            last_found = includer->build.includer;
        }
    }
    arena_destroy(scratch);
}
