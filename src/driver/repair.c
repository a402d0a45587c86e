#include "driver/repair.h"

#include "base/map.h"
#include "driver/analysis.h"

// A round uncovers what the last one's faults hid. Only fixes that undo each other need this many.
enum { MOST_ROUNDS = 64, MOST_ATTEMPTS = 4 };

static const Fix *best_fix(const Diagnostic *diagnostic, FixSafety safety)
{
    VECTOR_EACH (Fix *const, fix, &diagnostic->fixes)
        if ((*fix)->safety >= safety)
            return *fix;
    return NULL;
}

static bool touches_any(const Spans *spans, Span span)
{
    VECTOR_EACH (const Span, each, spans)
        if (each->start <= span.end && span.start <= each->end)
            return true;
    return false;
}

// Where a span of the edited text came from.
static Span span_before(Arena *arena, const Runs *kept, Span span, uint32_t old_size)
{
    Runs back = {0};
    VECTOR_EACH (const Run, run, kept)
        VECTOR_PUSH(arena, &back, (Run){run->new_start, run->old_start, run->length});
    return runs_follow(&back, span, old_size);
}

// The fixes of one round.
typedef struct {
    Patch patch;
    Encoding encoding; // to save the text in
    Spans places;      // of the diagnostics that they are for
} Round;

// `frozen` holds spans of the original text, in which nothing is fixed.
static Round choose_fixes(Arena *arena, const RepairOutcome *repair, FixSafety safety,
                          const Spans *frozen)
{
    const Source *source = repair->remaining.source;
    Round round = {{.arena = arena, .source = source}, source->encoding};
    Spans moved = {0};
    VECTOR_EACH (const Span, span, frozen)
        VECTOR_PUSH(arena, &moved, runs_follow(&repair->kept, *span, source->size));
    VECTOR_EACH (Diagnostic *const, diagnostic, &repair->remaining.found) {
        const Fix *fix = best_fix(*diagnostic, safety);
        Span place = (*diagnostic)->location.span;
        if (!fix || touches_any(&moved, place) || !patch_add(&round.patch, fix))
            continue;
        VECTOR_PUSH(arena, &round.places, place);
        if ((*diagnostic)->rule == RULE_FILE_ENCODING)
            round.encoding = ENCODING_BYTES;
    }
    return round;
}

// Whether the text is new. If it is not, the fixes are going round in a circle.
static bool remember(Arena *arena, Map *seen, const Source *source)
{
    return map_add(arena, seen, key_with_text(source->encoding, source_text(source)));
}

static RepairOutcome unrepaired(const Diagnostics *found)
{
    RepairOutcome repair = {.remaining = *found};
    VECTOR_PUSH(found->arena, &repair.kept, (Run){0, 0, found->source->size});
    return repair;
}

// Returns whether the fixes came to an end. If not, the places that still had one are frozen.
static bool run_rounds(const Options *options, const Diagnostics *found, FixSafety safety,
                       Spans *frozen, RepairOutcome *repair)
{
    Map seen = {0};
    remember(found->arena, &seen, found->source);
    for (int count = 0;; count++) {
        Arena *arena = arena_create_child(found->arena), *last = repair->remaining.arena;
        Round round = choose_fixes(arena, repair, safety, frozen);
        if (!round.places.count)
            return true;
        Runs kept;
        Source *edited = patch_apply(&round.patch, &kept);
        edited->encoding = round.encoding;
        if (count == MOST_ROUNDS || !remember(found->arena, &seen, edited)) {
            VECTOR_EACH (const Span, place, &round.places)
                VECTOR_PUSH(found->arena, frozen,
                            span_before(arena, &repair->kept, *place, found->source->size));
            return false;
        }
        repair->applied += round.places.count;
        repair->kept = runs_compose(arena, &repair->kept, &kept);
        repair->remaining = analysis_run(options, edited);
        if (last != found->arena)
            arena_destroy(last);
    }
}

// Where fixes never end, any stop among them would be arbitrary, and a second run would go on from
// it. So the repair starts again and leaves those places as they were written.
RepairOutcome repair_source(const Options *options, const Diagnostics *found, FixSafety safety)
{
    Options repairing = *options;
    repairing.skips_kernels = true;
    Spans frozen = {0};
    for (int attempt = 0; found->found.count && attempt < MOST_ATTEMPTS; attempt++) {
        RepairOutcome repair = unrepaired(found);
        if (run_rounds(&repairing, found, safety, &frozen, &repair))
            return repair;
    }
    return unrepaired(found);
}
