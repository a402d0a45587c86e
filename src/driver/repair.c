#include "driver/repair.h"

#include "base/map.h"
#include "driver/analysis.h"

// A round uncovers what the last one's faults hid. Only fixes that undo each other need this many.
enum { MOST_ROUNDS = 64 };

static const Fix *best_fix(const Diagnostic *diagnostic, FixSafety safety)
{
    VECTOR_EACH (Fix *const, fix, &diagnostic->fixes)
        if ((*fix)->safety >= safety)
            return *fix;
    return NULL;
}

// Returns how many fixes went into `patch`. `encoding` changes with the fix that asks for it.
static size_t choose_fixes(Patch *patch, const Diagnostics *found, FixSafety safety,
                           Encoding *encoding)
{
    size_t count = 0;
    VECTOR_EACH (Diagnostic *const, diagnostic, &found->found) {
        const Fix *fix = best_fix(*diagnostic, safety);
        if (!fix || !patch_add(patch, fix))
            continue;
        count++;
        if ((*diagnostic)->rule == RULE_FILE_ENCODING)
            *encoding = ENCODING_BYTES;
    }
    return count;
}

// Whether the text is new. If it is not, the fixes are going round in a circle.
static bool remember(Arena *arena, Map *seen, const Source *source)
{
    return map_add(arena, seen, key_with_text(source->encoding, source_text(source)));
}

RepairOutcome repair_source(const Options *options, const Diagnostics *found, FixSafety safety)
{
    RepairOutcome repair = {.remaining = *found};
    VECTOR_PUSH(found->arena, &repair.kept, (Run){0, 0, found->source->size});
    if (!found->found.count)
        return repair;

    Map seen = {0};
    remember(found->arena, &seen, found->source);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        const Diagnostics last = repair.remaining;
        Patch patch = {.arena = arena_create_child(found->arena), .source = last.source};
        Encoding encoding = last.source->encoding;
        size_t count = choose_fixes(&patch, &last, safety, &encoding);
        if (!count)
            break;
        Runs kept;
        Source *edited = patch_apply(&patch, &kept);
        edited->encoding = encoding;
        if (!remember(found->arena, &seen, edited))
            break;
        repair.applied += count;
        repair.kept = runs_compose(patch.arena, &repair.kept, &kept);
        repair.remaining = analysis_run(options, edited);
        if (last.arena != found->arena)
            arena_destroy(last.arena);
    }
    return repair;
}
