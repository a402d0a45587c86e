#include "machine/address.h"

enum { RANK_MASK = 0xF, OFFSET_MASK = (1 << RANK_SHIFT) - 1, RESERVED_BYTES = 1024 };

void address_settle(const Turn *turn, WarpValue *address, Lanes *buffer)
{
    Solver *solver = turn->run->solver;
    value_simplify(address, turn->lanes);
    if (address->spread != SPREAD_SUMS && !term_is_expression(address->term))
        return;
    TermId checked = 0;
    EACH_LANE (lane, turn->lanes) {
        TermId term = value_at(address, lane).term;
        if (term != checked && !solver_may_pin(solver, term))
            return;
        checked = term;
    }
    WarpValue known = value_in(buffer);
    EACH_LANE (lane, turn->lanes) {
        Sum sum = value_at(address, lane);
        value_put(&known, lane, (Sum){(uint32_t)solver_pin(solver, sum)});
    }
    *address = known;
}

// An address without a rank, as a descriptor or a mask leaves it, is the block's own.
Place address_place(const Turn *turn, uint64_t address)
{
    Run *run = turn->run;
    uint32_t rank = address >> RANK_SHIFT & RANK_MASK;
    Place place = {turn->warp->block, address & OFFSET_MASK};
    bool may_mean_first = turn->step->effects & (EFFECT(USES_MBARRIER) | EFFECT(USES_CTA_PAIR));
    if (!rank && !(address & MAPPED_ADDRESS) && !may_mean_first)
        return place;
    if (rank >= run->block_count)
        run_stop(run, turn->is_doubtful ? OUTCOME_GAVE_UP : OUTCOME_MISFIT, turn->step->span,
                 "it reaches block %u of a cluster of %u", rank, run->block_count);
    place.block = rank < run->block_count ? &run->blocks[rank] : NULL;
    return place;
}

static void report_outside(const Turn *turn, unsigned lane, const Placement *placement,
                           int32_t offset, Extent extent)
{
    Run *run = turn->run;
    Finding *finding = run_report(run, RULE_OUT_OF_BOUNDS, turn->step->span);
    if (!finding)
        return;
    const Storage *storage = placement->storage;
    finding->message = string_format(
        run->arena, "%s %s %u byte%s at %s%+d%s, but %s has %u bytes",
        run_thread_name(run, turn->warp, lane), extent.writes ? "writes" : "reads", extent.size,
        plural(extent.size), storage->name, offset, run_round_text(run, turn_round(turn, lane)),
        storage->is_dynamic ? "the dynamic shared memory" : "it",
        placement->end - placement->start);
    finding->subject = placement->start;
    finding->is_pending = !extent.writes && turn->step->action == ACTION_LOADS;
    run->wants_data |= finding->is_pending;
    run->reads_outside |= finding->is_pending;
    run->writes_outside |= extent.writes;
    run->may_be_written |= extent.writes;
    // A smaller block would not help its first thread, or a later round of a loop.
    if (run->purpose == PURPOSE_TRIAL && !finding->is_pending && turn_round(turn, lane) <= 1 &&
        (lane || turn->warp->index))
        run_stop(run, OUTCOME_MISFIT, turn->step->span, "%s", finding->message);
    finding_note(finding, storage->span, "%s is declared here", storage->name);
    finding_help(finding, storage->is_dynamic ? "launch with more shared memory, or mend the index"
                                              : "make the array larger, or mend the index");
}

static void report_misaligned(const Turn *turn, unsigned lane, Place place, Extent extent)
{
    Run *run = turn->run;
    Finding *finding = run_report(run, RULE_MISALIGNED_ACCESS, turn->step->span);
    if (!finding)
        return;
    finding->message = string_format(
        run->arena, "%s accesses %s%s, but this address must be a multiple of %u",
        run_thread_name(run, turn->warp, lane), run_place_text(run, place.block, place.offset),
        run_round_text(run, turn_round(turn, lane)), extent.alignment);
    finding->subject = layout_find(&run->subject->layout, place.offset)->start;
    finding_help(finding, "pad the rows to a multiple of %u bytes, or use a narrower access",
                 extent.alignment);
}

AddressVerdict address_search(const Turn *turn, unsigned lane, Sum address, Extent extent,
                              Place *place)
{
    if (address.term)
        return ADDRESS_UNKNOWN;
    uint32_t offset = address.number & OFFSET_MASK;
    const Placement *placement = layout_find(&turn->run->subject->layout, offset);
    if (!placement || offset < RESERVED_BYTES || offset >= 2 * SHARED_SIZE)
        return ADDRESS_UNKNOWN;
    turn->run->recent_placement = placement;
    *place = address_place(turn, address.number);
    if (!place->block)
        return ADDRESS_UNKNOWN;
    if (offset < placement->start || offset + (uint64_t)extent.size > placement->end) {
        if (turn->is_doubtful)
            return ADDRESS_UNKNOWN;
        report_outside(turn, lane, placement, (int32_t)(offset - placement->start), extent);
        return ADDRESS_OUTSIDE;
    }
    // A variable that promises less may lie anywhere.
    if (offset & (extent.alignment - 1) && !turn->is_doubtful &&
        placement->storage->alignment >= extent.alignment)
        report_misaligned(turn, lane, *place, extent);
    return ADDRESS_FOUND;
}

void address_lose_track(const Turn *turn)
{
    Memory *shared = &turn->warp->block->shared;
    turn->run->may_be_written = true;
    turn->run->stores++;
    turn->warp->block->lapses++;
    if (shared->pages.capacity)
        *shared = (Memory){shared->arena, shared->terms};
}

void address_lose_part(const Turn *turn, ThreadBlock *block, Sum address)
{
    if (address.term)
        address_lose_track(turn);
    turn->run->may_be_written = true;
    block->lapses++;
}
