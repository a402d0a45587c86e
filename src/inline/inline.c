#include "inline/inline.h"

#include "base/path.h"
#include "inline/hazards.h"
#include "inline/inspection.h"

InlineCache *inline_cache_create(Arena *arena)
{
    InlineCache *cache = ARENA_NEW(arena, InlineCache);
    cache->arena = arena;
    cache->reader = cuda_reader_create(arena);
    return cache;
}

bool inline_cache_is_stale(const InlineCache *cache)
{
    return cuda_reader_is_stale(cache->reader);
}

static void begin_unit(Inspection *inspection, CUnit *unit)
{
    inspection->unit = unit;
    inspection->has_all_fragments = inspection->has_crossings = false;
    inspection->examined = (Map){0};
    inspection->fragments = (Fragments){0};
    inspection->asm_names = (Names){.arena = unit->arena};
    inspection->fragments_by_function = inspection->crossing_names = inspection->places =
        inspection->reached = inspection->launched = inspection->near_misses = (Map){0};
}

static void judge(Inspection *inspection, Fragment *fragment)
{
    verdict_give(inspection, fragment);
    const CUnit *unit = inspection->unit;
    VECTOR_EACH (Snippet, snippet, &fragment->snippets)
        operands_offer_directions(inspection, snippet);
    VECTOR_EACH (const Snippet, snippet, &fragment->snippets)
        tally_add(inspection,
                  (Tally){snippet->place, snippet->skipped ? TALLY_SKIPPED : TALLY_CHECKED},
                  unit_locate(unit, &unit->tokens[snippet->statement->keyword]), snippet->skipped);
}

// NULL if the function has no PTX.
static Fragment *fragment_for(Inspection *inspection, CFunction *function)
{
    Arena *arena = inspection->unit->arena;
    if (!function->has_asm || !map_add(arena, &inspection->examined, (uintptr_t)function))
        return fragment_of(inspection, function);
    Fragment *fragment = fragment_create(inspection, function);
    if (fragment) {
        VECTOR_PUSH(arena, &inspection->fragments, fragment);
        *map_slot(arena, &inspection->fragments_by_function, (uintptr_t)function) = fragment;
    }
    return fragment;
}

void fragments_complete(Inspection *inspection)
{
    for (uint32_t i = 0; !inspection->has_all_fragments && i < inspection->unit->functions.count;
         i++)
        fragment_for(inspection, inspection->unit->functions.items[i]);
    inspection->has_all_fragments = true;
}

static void check_function(Inspection *inspection, CFunction *function)
{
    Fragment *fragment = fragment_for(inspection, function);
    if (!fragment)
        return;
    judge(inspection, fragment);
    portable_check(inspection, fragment);
    inspection->has_crossings |= fragment->bears_on_others;
    // Nothing looks at it again, and a library has thousands.
    if (!fragment->bears_on_others) {
        arena_destroy(fragment->arena);
        fragment->snippets.count = 0;
    }
}

// The rules that look at more than one function, or at the C++ alone.
static void check_unit(Inspection *inspection)
{
    fragments_check_braces(inspection);
    reach_check_copies(inspection);
    if (!inspection->unit->is_for_old_toolkit)
        slips_check(inspection);
    unscoped_check(inspection);
    wave_survey(inspection);
}

static void inspect_unit(void *context, CUnit *unit)
{
    Inspection *inspection = context;
    begin_unit(inspection, unit);
    unit_scan(unit, inspection->request->is_pasted);
    reach_mark(inspection);
    VECTOR_EACH (CFunction *, function, &unit->functions)
        if ((*function)->has_asm && is_reported_on(inspection, *function))
            check_function(inspection, *function);
    if (inspection->has_crossings)
        fragments_complete(inspection);
    check_unit(inspection);
    findings_flush(inspection);
}

TargetList inline_targets(const InlineRequest *request, Arena *arena)
{
    TargetList targets =
        request->target_count ? (TargetList){0} : wrapper_default_targets(&request->check, arena);
    for (uint32_t i = 0; i < request->target_count; i++)
        VECTOR_PUSH(arena, &targets, request->targets[i]);
    targets.count = MIN(targets.count, MOST_TARGETS);
    return targets;
}

// name.hpp or name.inl often holds the definitions for a name.h, which has their macros.
static void read_through_companion(Inspection *inspection, ReadRequest reading)
{
    reading.source = cuda_find_companion(inspection->cache->reader, inspection->focus);
    reading.header = inspection->focus;
    reading.reads_headers = false;
    reading.keeps_files = true;
    if (reading.source)
        cuda_read(inspection->cache->reader, &reading, inspection->arena);
}

void inline_check(InlineCache *cache, const InlineRequest *request, Diagnostics *diagnostics,
                  InlineOutcome *outcome)
{
    Arena *arena = diagnostics->arena;
    Inspection inspection = {.request = request,
                             .cache = cache,
                             .arena = arena,
                             .focus = diagnostics->source,
                             .focus_path = path_real_shown(arena, diagnostics->source->path),
                             .targets = inline_targets(request, arena),
                             .explores = !request->target_count,
                             .release = wrapper_release(&request->check),
                             .found = diagnostics,
                             .outcome = outcome,
                             .pending = {.arena = arena}};
    ReadRequest reading = {
        .source = request->includer ? request->includer : inspection.focus,
        .header = request->includer ? inspection.focus : NULL,
        .toolchain = request->toolchain,
        .release = inspection.release,
        .targets = inspection.targets.items,
        .target_count = inspection.targets.count,
        .explores = inspection.explores,
        .tries_old_toolkits = !request->check.release,
        .reads_headers = request->checks_headers || request->includer ||
                         (request->reaches_all && strstr(inspection.focus->bytes, "__global__")),
        .visit = inspect_unit,
        .context = &inspection};
    Gaps gaps = cuda_read(cache->reader, &reading, arena);
    VECTOR_EACH (const Gap, gap, &gaps)
        findings_add_gap(&inspection, gap);
    if (inspection.lacks_macros && !request->includer)
        read_through_companion(&inspection, reading);
    verdicts_conclude(&inspection);
    tallies_conclude(&inspection);
}

typedef struct {
    Arena *arena;
    Strings paths;
} Listing;

static void list_files(void *context, CUnit *unit)
{
    Listing *listing = context;
    for (uint32_t i = FIRST_HEADER; i < unit->files.count; i++)
        VECTOR_PUSH(listing->arena, &listing->paths,
                    string_copy(listing->arena, unit->files.items[i].real_path));
}

Strings inline_list_headers(InlineCache *cache, const InlineRequest *request, Source *source)
{
    Listing listing = {.arena = source->arena};
    ReadRequest reading = {.source = source,
                           .toolchain = request->toolchain,
                           .release = wrapper_release(&request->check),
                           .targets = inline_targets(request, source->arena).items,
                           .target_count = 1,
                           .visit = list_files,
                           .context = &listing};
    cuda_read(cache->reader, &reading, source->arena);
    return listing.paths;
}
