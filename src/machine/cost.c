#include "machine/cost.h"

#include <inttypes.h>

#include "machine/banks.h"

enum { SECTOR = 32, OFFSET_MASK = (1 << RANK_SHIFT) - 1, MAX_PATTERNS = 256, FEW_LANES = 4 };

// What one instruction has cost, in wavefronts or sectors.
typedef struct {
    const Step *step;
    uint32_t loop;
    const Placement *placement; // NULL for global memory
    uint64_t used, fewest;
    uint32_t alike; // other instructions that it stands for
    // Its costliest time.
    const Warp *warp;
    uint32_t worst_used, worst_fewest;
    BankPattern pattern;
} Site;

typedef struct {
    BankPatterns patterns; // the different ones, up to a limit
    Map known;
    const char *remedy;
    bool has_searched;
} Array;

// Why the arrays of one frame could not live in registers.
typedef struct {
    const Routine *routine;
    const Step *reason;
    uint64_t accesses;
    uint32_t offset;
    bool is_by_thread;
} LocalUse;

typedef struct Costs {
    VECTOR(Site *) sites;
    VECTOR(LocalUse *) frames;
    Map by_key, arrays, local_uses, first_offsets;
} Costs;

void cost_start(Run *run)
{
    if (run->detail == DETAIL_COST)
        run->costs = ARENA_NEW(run->arena, Costs);
}

static void add_cost(const Turn *turn, const Placement *placement, const BankPattern *pattern,
                     uint32_t used, uint32_t fewest)
{
    Run *run = turn->run;
    uint64_t key = key_with_number((uintptr_t)turn->step, (uintptr_t)placement);
    Site *site = MAP_OBTAIN(run->arena, &run->costs->by_key, key, Site);
    if (!site->step) {
        const Graph *graph = turn->path->frame->visit->code->graph;
        *site = (Site){turn->step, graph->blocks.items[turn->step->block].loop, placement,
                       .worst_fewest = 1};
        VECTOR_PUSH(run->arena, &run->costs->sites, site);
    }
    site->used += MAX(used, fewest);
    site->fewest += fewest;
    if (used * site->worst_fewest > site->worst_used * fewest) {
        site->warp = turn->warp;
        site->worst_used = used;
        site->worst_fewest = fewest;
        site->pattern = *pattern;
    }
    run->terms->work += WARP_SIZE;
}

static Array *array_of(Run *run, const Placement *placement)
{
    return MAP_OBTAIN(run->arena, &run->costs->arrays, placement->start, Array);
}

static void remember(Run *run, Array *array, const BankPattern *pattern)
{
    Slice bytes = {(const char *)pattern->offsets, sizeof pattern->offsets};
    uint64_t key = key_with_text(
        (uint64_t)pattern->lanes << 32 | pattern->size << 1 | pattern->can_pair, bytes);
    uint32_t *index = MAP_OBTAIN(run->arena, &array->known, key, uint32_t);
    BankCost cost = *index ? (BankCost){0} : banks_cost(pattern);
    if (!*index && array->patterns.count < (cost.wavefronts > cost.fewest ? 2 : 1) * MAX_PATTERNS) {
        VECTOR_PUSH(run->arena, &array->patterns, *pattern);
        *index = array->patterns.count;
    }
    if (*index)
        array->patterns.items[*index - 1].count++;
}

void cost_of_shared(const Turn *turn, const WarpValue *address, LaneMask lanes, uint32_t size)
{
    Run *run = turn->run;
    if (!run->costs || turn->is_doubtful || !lanes || turn->step->action == ACTION_UPDATES)
        return;
    const Placement *placement = layout_find(
        &run->subject->layout, value_at(address, first_lane(lanes)).number & OFFSET_MASK);
    BankPattern pattern = {.lanes = lanes, size, turn->step->action == ACTION_LOADS};
    EACH_LANE (lane, lanes) {
        Sum sum = value_at(address, lane);
        uint32_t offset = sum.number & OFFSET_MASK;
        if (sum.term || !placement || offset < placement->start || offset >= placement->end)
            return;
        pattern.offsets[lane] = offset - placement->start;
    }
    BankCost cost = banks_cost(&pattern);
    add_cost(turn, placement, &pattern, cost.wavefronts, cost.fewest);
    remember(run, array_of(run, placement), &pattern);
}

static uint32_t count_distinct(const uint64_t *numbers, LaneMask lanes, uint32_t unit)
{
    uint32_t count = 0;
    EACH_LANE (lane, lanes) {
        bool is_new = true;
        EACH_LANE (before, lanes & (lane_bit(lane) - 1))
            is_new &= numbers[before] / unit != numbers[lane] / unit;
        count += is_new;
    }
    return count;
}

// Lanes whose addresses have the same unknown part lie in one row. Where it starts is not known, so
// it is taken to start a sector. A stride that is a parameter may be 1, so lone lanes prove
// nothing.
void cost_of_global(const Turn *turn, const WarpValue *address, uint32_t size)
{
    if (!turn->run->costs || turn->is_doubtful || count_lanes(turn->lanes) <= FEW_LANES)
        return;
    BankPattern pattern = {.size = size};
    uint32_t used = 0, bytes = 0;
    for (LaneMask rest = turn->lanes, row; rest; rest &= ~row) {
        TermId term = value_at(address, first_lane(rest)).term;
        uint64_t numbers[WARP_SIZE] = {0}, lowest = UINT64_MAX;
        row = 0;
        EACH_LANE (lane, rest) {
            row |= value_at(address, lane).term == term ? lane_bit(lane) : 0;
            numbers[lane] = value_at(address, lane).number + (UINT64_C(1) << 62);
        }
        if (term_is_data(term) || is_single_lane(row))
            return;
        EACH_LANE (lane, row)
            lowest = MIN(lowest, numbers[lane]);
        EACH_LANE (lane, row)
            pattern.offsets[lane] = (uint32_t)(numbers[lane] -= lowest);
        pattern.lanes = pattern.lanes ? pattern.lanes : row;
        used += count_distinct(numbers, row, SECTOR);
        bytes += count_distinct(numbers, row, size) * size;
    }
    add_cost(turn, NULL, &pattern, used, (bytes + SECTOR - 1) / SECTOR);
}

static LocalUse *local_use_at(const Turn *turn, uint64_t *offset)
{
    Run *run = turn->run;
    const Frame *frame = turn->path->frame;
    *offset -= LOCAL_WINDOW;
    while (frame && *offset < frame->base)
        frame = frame->caller;
    if (!frame || *offset >= frame->end || run->subject->module->is_debug)
        return NULL;
    *offset -= frame->base;
    const Routine *routine = frame->visit->code->routine;
    LocalUse *use = MAP_OBTAIN(run->arena, &run->costs->local_uses, routine->index, LocalUse);
    if (!use->routine)
        VECTOR_PUSH(run->arena, &run->costs->frames, use);
    use->routine = routine;
    return use;
}

void cost_of_local(const Turn *turn, const WarpValue *address)
{
    Run *run = turn->run;
    Sum first = value_at(address, first_lane(turn->lanes));
    uint64_t offset = first.number;
    LocalUse *use = run->costs && step_input(turn->step, 0)->space != SPACE_PARAM
                        ? local_use_at(turn, &offset)
                        : NULL;
    if (!use)
        return;
    uint64_t *seen =
        MAP_OBTAIN(run->arena, &run->costs->first_offsets, (uintptr_t)turn->step, uint64_t);
    *seen = *seen ? *seen : offset + 1;
    use->accesses++;
    if (!use->reason && (first.term || address->spread != SPREAD_UNIFORM || *seen != offset + 1)) {
        use->reason = turn->step;
        use->offset = (uint32_t)MIN(offset, *seen - 1);
        use->is_by_thread = address->is_by_thread;
    }
}

void cost_of_argument(const Turn *turn, const WarpValue *value)
{
    uint64_t offset = value_at(value, first_lane(turn->lanes)).number;
    LocalUse *use = turn->run->costs && offset >= LOCAL_WINDOW ? local_use_at(turn, &offset) : NULL;
    if (use && !use->reason) {
        use->reason = turn->step;
        use->offset = (uint32_t)offset;
    }
}

static double factor_of(const Site *site)
{
    uint64_t hundredths = (100 * site->used + site->fewest / 2) / site->fewest;
    return (double)hundredths / 100;
}

// The copies of an unrolled loop, and the fields of one element, are one finding.
static bool are_alike(const Site *a, const Site *b)
{
    return a->placement == b->placement && a->loop == b->loop &&
           a->step->action == b->step->action && a->pattern.size == b->pattern.size &&
           a->used * b->fewest == b->used * a->fewest &&
           a->pattern.offsets[last_lane(a->pattern.lanes)] -
                   a->pattern.offsets[first_lane(a->pattern.lanes)] ==
               b->pattern.offsets[last_lane(b->pattern.lanes)] -
                   b->pattern.offsets[first_lane(b->pattern.lanes)];
}

static void describe_conflict(Run *run, Finding *finding, const Site *site)
{
    const char *name = site->placement->storage->name;
    BankCost cost = banks_cost(&site->pattern);
    finding->message = string_format(
        run->arena, "this access to %s takes %g times as many wavefronts as its width needs", name,
        finding->factor);
    Witness witness = {WITNESS_CONFLICT, name,
                       .conflict = banks_witness(&site->pattern, site->warp->index)};
    finding->witness = witness_copy(run->arena, &witness);
    Strings lanes = {0};
    EACH_LANE (lane, cost.crowd)
        if (lanes.count < FEW_LANES || lane == last_lane(cost.crowd))
            VECTOR_PUSH(run->arena, &lanes,
                        string_format(run->arena, "%u (+%u)", lane, site->pattern.offsets[lane]));
    finding_note(finding, (Span){0}, "in warp %u, %u lanes want different words of bank %u: %s%s",
                 site->warp->index, count_lanes(cost.crowd), cost.bank,
                 lanes.count < count_lanes(cost.crowd) ? "among them " : "",
                 string_join(run->arena, &lanes, "and"));
    Array *array = array_of(run, site->placement);
    if (!array->has_searched)
        array->remedy = banks_remedy(run->arena, &array->patterns, &site->pattern);
    array->has_searched = true;
    finding_help(finding, "%s",
                 array->remedy ? array->remedy
                               : "no padding or swizzle of the whole array helps; "
                                 "let neighbouring lanes take neighbouring words");
}

static void describe_scatter(Run *run, Finding *finding, const Site *site)
{
    const BankPattern *pattern = &site->pattern;
    finding->message = string_format(
        run->arena,
        "this access to global memory touches %u sectors of 32 bytes where %u would hold its data",
        site->worst_used, site->worst_fewest);
    unsigned first = first_lane(pattern->lanes);
    EACH_LANE (lane, pattern->lanes & (pattern->lanes - 1)) {
        int32_t distance = (int32_t)(pattern->offsets[lane] - pattern->offsets[first]);
        if (distance && (uint32_t)abs(distance) != pattern->size) {
            finding_note(finding, (Span){0},
                         "in warp %u, lanes %u and %u are %d bytes apart, and each takes %u",
                         site->warp->index, first, lane, abs(distance), pattern->size);
            break;
        }
        first = lane;
    }
    finding_help(finding, "let neighbouring lanes take neighbouring addresses, use a wider access, "
                          "or pass the tile through shared memory");
}

static void report_site(Run *run, const Site *site)
{
    Finding *finding = run_report(
        run, site->placement ? RULE_BANK_CONFLICT : RULE_UNCOALESCED_ACCESS, site->step->span);
    if (!finding)
        return;
    finding->factor = factor_of(site);
    finding->weight = site->used - site->fewest;
    (site->placement ? describe_conflict : describe_scatter)(run, finding, site);
    finding_note(finding, (Span){0}, "%s wasted %" PRIu64 " %s in the run",
                 site->alike ? string_format(run->arena, "it and %u more like it", site->alike)
                             : "it",
                 finding->weight, site->placement ? "wavefronts" : "sectors");
}

static void report_frame(Run *run, const LocalUse *use)
{
    Finding *finding = use->reason ? run_report(run, RULE_LOCAL_MEMORY, use->reason->span) : NULL;
    if (!finding)
        return;
    bool is_call = use->reason->action == ACTION_CALLS;
    finding->message = string_format(
        run->arena, "the array at offset %u of the frame of %s stays in local memory, since %s",
        use->offset, use->routine->name,
        is_call             ? "this call takes its address"
        : use->is_by_thread ? "this index depends on the thread or on data"
                            : "this index is not a constant");
    finding->weight = use->accesses;
    finding_note(finding, (Span){0}, "warps accessed that frame %" PRIu64 " time%s in the run",
                 use->accesses, plural(use->accesses));
    finding_help(finding, is_call ? "let the function be inlined, or pass the values themselves"
                                  : "unroll the loop so that every index is a constant, or choose "
                                    "among the elements with conditions");
}

void cost_report(Run *run)
{
    Costs *costs = run->costs;
    run->findings.count = 0;
    run->speculation = NULL;
    uint32_t kept = 0;
    VECTOR_EACH (Site *const, each, &costs->sites) {
        Site *site = *each, *first = NULL;
        // Less than this is an edge of the data, not a pattern.
        if (4 * site->used < 5 * site->fewest)
            continue;
        for (uint32_t i = 0; i < kept && !first; i++)
            first = are_alike(costs->sites.items[i], site) ? costs->sites.items[i] : NULL;
        if (!first) {
            costs->sites.items[kept++] = site;
            continue;
        }
        first->used += site->used;
        first->fewest += site->fewest;
        first->alike++;
    }
    for (uint32_t i = 0; i < kept; i++)
        report_site(run, costs->sites.items[i]);
    VECTOR_EACH (LocalUse *const, use, &costs->frames)
        report_frame(run, *use);
}
