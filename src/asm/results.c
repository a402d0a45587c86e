#include "asm/results.h"

#include <assert.h>

#include "base/path.h"

typedef struct Counted {
    Tally tally;
    Location location;
    const char *cause;
} Counted;

AsmResults results_create(const AsmRequest *request, Diagnostics *diagnostics, AsmOutcome *outcome)
{
    assert(diagnostics->source == request->source);
    return (AsmResults){request, diagnostics, outcome,
                        path_real_shown(diagnostics->arena, request->source->path)};
}

uint64_t results_key(const AsmResults *results, Location location)
{
    bool is_own = location.source == results->request->source;
    return key_with_number(key_of_string(is_own ? results->real_path : location.source->path),
                           location.span.start);
}

// A header's source lasts only until the next one is read.
static Source *lasting(AsmResults *results, Source *source)
{
    Arena *arena = results->diagnostics->arena;
    if (!source || source == results->request->source || source->arena == arena)
        return source;
    void **copy = map_slot(arena, &results->copied_sources, (uintptr_t)source);
    if (!*copy)
        *copy = source_from_text(arena, source->path, source_text(source));
    return *copy;
}

void results_add(AsmResults *results, const Diagnostic *diagnostic, const Target *target)
{
    Arena *arena = results->diagnostics->arena;
    if (!diagnostic || !results->request->rules->enabled[diagnostic->rule])
        return;
    uint64_t key = key_with_number(results_key(results, diagnostic->location), diagnostic->rule);
    key = key_with_text(key, slice_of(diagnostic->message));
    key = key_with_text(key, slice_of(target ? target->name : ""));
    if (!map_add(arena, &results->keys, key))
        return;
    const Source *source = diagnostic->location.source;
    if (source != results->request->source) {
        if (results->request->checks_headers)
            VECTOR_PUSH(arena, &results->outcome->elsewhere,
                        (ForeignFinding){string_copy(arena, source->path), key});
        return;
    }
    VECTOR_PUSH(arena, &results->outcome->own_keys, key);
    Diagnostic *copy = arena_copy(arena, diagnostic, sizeof *diagnostic);
    copy->targets = (Strings){0};
    if (target)
        VECTOR_PUSH(arena, &copy->targets, target->name);
    VECTOR_EACH (Note, note, &copy->notes)
        note->location.source = lasting(results, note->location.source);
    VECTOR_PUSH(arena, &results->diagnostics->found, copy);
}

void results_add_all(AsmResults *results, const Diagnostics *diagnostics, TargetSet targets)
{
    const AsmRequest *request = results->request;
    VECTOR_EACH (Diagnostic *const, diagnostic, &diagnostics->found) {
        if (request->explores)
            results_add(results, *diagnostic, NULL);
        for (uint32_t i = 0; !request->explores && i < request->targets.count; i++)
            if (targets & target_bit(i))
                results_add(results, *diagnostic, request->targets.items[i]);
    }
}

void results_count(AsmResults *results, Tally tally, Location location, const char *cause)
{
    assert((tally.kind == TALLY_CHECKED) == !cause);
    Arena *arena = results->diagnostics->arena;
    if (location.source != results->request->source && !results->request->checks_headers)
        return;
    Counted *counted = MAP_OBTAIN(arena, &results->counted_by_key, tally.key, Counted);
    if (!counted->location.source)
        VECTOR_PUSH(arena, &results->counted, counted);
    else if (counted->tally.kind >= tally.kind)
        return;
    *counted = (Counted){tally, location, cause ? string_copy(arena, cause) : NULL};
}

void results_finish(AsmResults *results)
{
    Diagnostics notes = {.arena = results->diagnostics->arena};
    VECTOR_EACH (Counted *const, each, &results->counted) {
        const Counted *counted = *each;
        VECTOR_PUSH(notes.arena, &results->outcome->tallies, counted->tally);
        if (counted->cause && results->request->explains_gaps)
            results_add(results,
                        diag_report_at(&notes, RULE_NOT_CHECKED, counted->location, "%s%s",
                                       counted->tally.kind == TALLY_SKIPPED
                                           ? "this statement is skipped: "
                                           : "",
                                       counted->cause),
                        NULL);
    }
}

void asm_outcome_move(AsmOutcome *outcome, Arena *arena)
{
    VECTOR_UNSHARE(arena, &outcome->tallies);
    VECTOR_UNSHARE(arena, &outcome->elsewhere);
    VECTOR_EACH (ForeignFinding, finding, &outcome->elsewhere)
        finding->path = string_copy(arena, finding->path);
}
