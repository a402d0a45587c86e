#include "machine/mbarrier.h"

enum { MBARRIER_SIZE = 8, IDLE_TESTS = 3 };
enum { MBARRIER_ADDRESS, MBARRIER_MAY_BE_REMOTE, MBARRIER_BYTES, MBARRIER_COUNT };

typedef struct Mbarriers {
    Map by_place;
    VECTOR(Mbarrier *) ripe; // the oldest first
} Mbarriers;

void mbarrier_start(Run *run)
{
    run->mbarriers = ARENA_NEW(run->arena, Mbarriers);
}

static Phase *open_phase(Run *run, Phase *before)
{
    Phase *phase = ARENA_NEW(run->arena, Phase);
    phase->previous = before;
    phase->clock = clock_create(&run->clocks, before ? before->clock : NULL);
    return phase;
}

static const char *name_of(const Run *run, const Mbarrier *mbarrier)
{
    return run_place_text(run, mbarrier->place.block, mbarrier->place.offset);
}

// A wait tells phases apart by their parity alone, so it must end before the next phase does.
static void check_overrun(Run *run, const Mbarrier *mbarrier)
{
    VECTOR_EACH (const PhaseWait, wait, &mbarrier->done->waits) {
        if (clock_misses(mbarrier->open->clock, wait->stamp) != wait->stamp.lanes)
            continue;
        Finding *finding = run_report(run, RULE_DEADLOCK, wait->step->span);
        if (!finding)
            return;
        finding->message = string_format(
            run->arena,
            "%s can miss the phase of the mbarrier %s that it waits for%s: phase %u can "
            "complete before that wait ends, and the parity is then the old one again",
            run_thread_name(run, &run->warps[wait->stamp.warp], first_lane(wait->stamp.lanes)),
            name_of(run, mbarrier), run_round_text(run, wait->round), mbarrier->number);
        finding->subject = 1;
        finding_note(finding, mbarrier->setup->span, "it is set up here, for %u arrival%s a phase",
                     mbarrier->count, plural(mbarrier->count));
        finding_help(finding, "let the next phase depend on every thread that waits for this one, "
                              "and check the count and the parity");
    }
}

static void complete(Run *run, Mbarrier *mbarrier)
{
    check_overrun(run, mbarrier);
    event_imply(&run->clocks, &mbarrier->done->end, &mbarrier->open->end);
    mbarrier->done = mbarrier->open;
    mbarrier->open = open_phase(run, mbarrier->done);
    mbarrier->pending = mbarrier->count;
    mbarrier->bytes = 0;
    mbarrier->is_opaque = mbarrier->is_ripe = false;
    mbarrier->number++;
    mbarrier->changes++;
}

static void advance(Run *run, Mbarrier *mbarrier)
{
    run->progress++;
    if (mbarrier->pending || mbarrier->is_ripe)
        return;
    if (mbarrier->is_opaque) {
        mbarrier->is_ripe = true;
        VECTOR_PUSH(run->arena, &run->mbarriers->ripe, mbarrier);
    } else if (!mbarrier->bytes) {
        complete(run, mbarrier);
    }
}

// One that has had fewer copies than its last phase may still get some.
bool mbarrier_complete_ripe(Run *run)
{
    Mbarriers *all = run->mbarriers;
    if (!all->ripe.count)
        return false;
    uint32_t chosen = 0;
    for (uint32_t i = all->ripe.count; i-- > 0;)
        if (all->ripe.items[i]->open->opaque_copies >=
            MAX(all->ripe.items[i]->done->opaque_copies, 1))
            chosen = i;
    Mbarrier *mbarrier = all->ripe.items[chosen];
    memmove(&all->ripe.items[chosen], &all->ripe.items[chosen + 1],
            (--all->ripe.count - chosen) * sizeof(Mbarrier *));
    if (mbarrier->is_ripe)
        complete(run, mbarrier);
    run->progress++;
    return true;
}

static Mbarrier *find(const Turn *turn, unsigned lane, Place place, Access access)
{
    Run *run = turn->run;
    Extent extent = {MBARRIER_SIZE, MBARRIER_SIZE, true};
    if (!place.block)
        return NULL;
    uint64_t address = MAPPED_ADDRESS | place.block->rank << RANK_SHIFT | place.offset;
    AddressVerdict verdict = address_find(turn, lane, (Sum){address}, extent, &place);
    if (verdict != ADDRESS_FOUND) {
        run_stop(run, verdict == ADDRESS_OUTSIDE ? OUTCOME_FAULTED : OUTCOME_GAVE_UP,
                 turn->step->span, "this mbarrier lies in no shared variable");
        return NULL;
    }
    turn_touch(turn, address);
    shadow_touch(turn, shadow_begin(turn, access), lane, place, MBARRIER_SIZE, false);
    Mbarrier *mbarrier = MAP_OBTAIN(run->arena, &run->mbarriers->by_place, address, Mbarrier);
    mbarrier->place = place;
    return mbarrier;
}

// If another thread sets it up later, the shadow finds the race. If none does, the deadlock tells.
Mbarrier *mbarrier_at(const Turn *turn, unsigned lane, Place place)
{
    Mbarrier *mbarrier = find(turn, lane, place, (Access){.strength = STRENGTH_ATOMIC});
    if (mbarrier && !mbarrier->setup)
        turn_wait(turn, WAIT_MBARRIER, &mbarrier->changes, mbarrier);
    return mbarrier && mbarrier->setup ? mbarrier : NULL;
}

static void report_excess(const Turn *turn, unsigned lane, const Mbarrier *mbarrier)
{
    Run *run = turn->run;
    Finding *finding = run_report(run, RULE_DEADLOCK, turn->step->span);
    if (finding) {
        finding->message = string_format(
            run->arena,
            "%s arrives on the mbarrier %s%s, but phase %u has room for only %u more of "
            "its %u arrival%s",
            run_thread_name(run, turn->warp, lane), name_of(run, mbarrier),
            run_round_text(run, turn_round(turn, lane)), mbarrier->number, mbarrier->pending,
            mbarrier->count, plural(mbarrier->count));
        finding->subject = 1;
        finding_note(finding, mbarrier->setup->span, "its count is set here");
        if (mbarrier->bytes > 0 && !mbarrier->is_opaque)
            finding_note(finding, (Span){0}, "that phase still waits for %lld bytes",
                         (long long)mbarrier->bytes);
        finding_help(finding, "make the count that of the threads that arrive, and let none arrive "
                              "again before the phase is complete");
    }
    run_stop(run, OUTCOME_FAULTED, turn->step->span, "an mbarrier has too many arrivals");
}

// `count` is for each lane.
void mbarrier_arrive(const Turn *turn, LaneMask lanes, Mbarrier *mbarrier, uint32_t count)
{
    Run *run = turn->run;
    while (lanes) {
        if (count > mbarrier->pending) {
            report_excess(turn, first_lane(lanes), mbarrier);
            return;
        }
        LaneMask arriving = 0;
        for (; lanes && count <= mbarrier->pending; lanes &= lanes - 1) {
            arriving |= lane_bit(first_lane(lanes));
            mbarrier->pending -= count;
        }
        clock_release(&run->clocks, &turn->warp->timeline, arriving, mbarrier->open->clock);
        advance(run, mbarrier);
    }
}

void mbarrier_complete_bytes(const Turn *turn, unsigned lane, Mbarrier *mbarrier, Sum bytes)
{
    clock_release(&turn->run->clocks, &turn->warp->timeline, lane_bit(lane), mbarrier->open->clock);
    mbarrier->bytes -= (uint32_t)bytes.number;
    mbarrier->is_opaque |= bytes.term != 0;
    mbarrier->open->opaque_copies++;
    advance(turn->run, mbarrier);
}

static void set_up(const Turn *turn, unsigned lane, Place place)
{
    uint64_t count = 0;
    bool ends = turn->step->action == ACTION_INVALIDATES_MBARRIER;
    Mbarrier *mbarrier =
        find(turn, lane, place, (Access){.writes = true, .strength = STRENGTH_WEAK});
    if (!mbarrier || (!ends && !turn_need_lane(turn, 1, lane, &count)))
        return;
    *mbarrier = (Mbarrier){place, ends ? NULL : turn->step, (uint32_t)count, (uint32_t)count,
                           .changes = mbarrier->changes + 1};
    mbarrier->done = open_phase(turn->run, NULL);
    mbarrier->open = open_phase(turn->run, mbarrier->done);
    memory_erase(&place.block->shared, place.offset, MBARRIER_SIZE);
    turn->run->progress++;
}

static void report_remote(const Turn *turn, unsigned lane, Place place)
{
    Run *run = turn->run;
    Finding *finding = run_report(run, RULE_WRONG_ADDRESS_SPACE, turn->step->span);
    if (finding) {
        finding->message = string_format(
            run->arena,
            "%s gives the address of %s, but this instruction takes only an mbarrier "
            "of its own block",
            run_thread_name(run, turn->warp, lane), run_place_text(run, place.block, place.offset));
        finding_help(finding, "arrive on another block's mbarrier in the space .shared::cluster, "
                              "and wait only on the block's own");
    }
    run_stop(run, OUTCOME_FAULTED, turn->step->span, "an mbarrier is in the wrong block");
}

static bool is_signal(const Step *step)
{
    return step->action >= ACTION_EXPECTS_BYTES && step->action <= ACTION_ARRIVES_AND_DROPS;
}

static bool find_place(const Turn *turn, unsigned lane, Place *place)
{
    uint64_t address = 0;
    if (!turn_need_lane(turn, MBARRIER_ADDRESS, lane, &address))
        return false;
    *place = address_place(turn, address);
    if (!place->block ||
        (is_signal(turn->step) && step_constant(turn->step, MBARRIER_MAY_BE_REMOTE)))
        return place->block;
    if (place->block != turn->warp->block && address & MAPPED_ADDRESS) {
        report_remote(turn, lane, *place);
        return false;
    }
    place->block = turn->warp->block;
    return true;
}

static void signal_from(const Turn *turn, LaneMask lanes, Mbarrier *mbarrier)
{
    const Step *step = turn->step;
    WarpValue all_bytes = turn_read(turn, step_input(step, MBARRIER_BYTES), NULL);
    uint64_t count = 1;
    if (step_input(step, MBARRIER_COUNT)->kind &&
        !turn_need_lane(turn, MBARRIER_COUNT, first_lane(lanes), &count))
        return;
    Turn group = *turn;
    group.lanes = lanes;
    WarpValue state = value_known(mbarrier->number);
    if (step->result_count)
        turn_write(&group, step->args, &state);
    EACH_LANE (lane, step_input(step, MBARRIER_BYTES)->kind ? lanes : 0) {
        Sum bytes = value_at(&all_bytes, lane);
        if (step->action == ACTION_COMPLETES_BYTES) {
            mbarrier_complete_bytes(turn, lane, mbarrier, bytes);
        } else {
            mbarrier->bytes += (uint32_t)bytes.number;
            mbarrier->is_opaque |= bytes.term != 0;
        }
    }
    if (step->action == ACTION_ARRIVES_AND_DROPS)
        mbarrier->count -= MIN(mbarrier->count, (uint32_t)count * count_lanes(lanes));
    if (step->action >= ACTION_ARRIVES)
        mbarrier_arrive(turn, lanes, mbarrier, (uint32_t)count);
    else if (step->action == ACTION_EXPECTS_BYTES)
        advance(turn->run, mbarrier);
}

// A state is the number of the phase that was open, so it tells the same as that phase's parity.
static bool test(const Turn *turn, LaneMask lanes, Mbarrier *mbarrier)
{
    Run *run = turn->run;
    uint64_t parity = 0;
    if (!turn_need_lane(turn, 1, first_lane(lanes), &parity) ||
        (parity & 1) == (mbarrier->number & 1))
        return false;
    Timeline *timeline = &turn->warp->timeline;
    // Unless it knows that the phase before is over, it could as well have passed two phases ago.
    Phase *done = mbarrier->done;
    while (done->previous && done->previous->previous &&
           !timeline_knows(&run->clocks, timeline, first_lane(lanes), done->previous->clock))
        done = done->previous->previous;
    clock_acquire(&run->clocks, timeline, lanes, done->clock);
    uint32_t observers = done->end.observers.count;
    event_observe(&run->clocks, &done->end, timeline, lanes);
    if (done->end.observers.count > observers) {
        PhaseWait wait = {timeline_stamp(timeline, lanes), turn->step,
                          turn_round(turn, first_lane(lanes))};
        VECTOR_PUSH(run->arena, &done->waits, wait);
    }
    return true;
}

// The lanes that agree with the first in the mbarrier and in what they do to it.
static LaneMask take_peers(const Turn *turn, LaneMask *rest)
{
    Lanes buffer;
    LaneMask peers = *rest;
    WarpValue address = turn_read(turn, step_input(turn->step, MBARRIER_ADDRESS), &buffer);
    peers = value_peers(&address, peers);
    WarpValue other =
        turn_read(turn, step_input(turn->step, is_signal(turn->step) ? MBARRIER_COUNT : 1), NULL);
    peers = value_peers(&other, peers);
    *rest &= ~peers;
    return peers;
}

// A test that fails may be a mere look ahead. Only after a few the path sleeps until a change.
static void end_tests(const Turn *turn, LaneMask passed, Mbarrier *last)
{
    Path *path = turn->path;
    path->idle_polls = passed ? 0 : path->idle_polls + 1;
    if (path->idle_polls >= IDLE_TESTS && !path->is_nudged) {
        turn_wait(turn, WAIT_MBARRIER, &last->changes, last);
        return;
    }
    Lanes buffer;
    WarpValue outcome = value_in(&buffer);
    EACH_LANE (lane, turn->lanes)
        value_put(&outcome, lane, (Sum){passed >> lane & 1});
    value_simplify(&outcome, turn->lanes);
    outcome.is_by_thread = false;
    turn_write(turn, turn->step->args, &outcome);
    turn_write_data(turn, 1);
}

void mbarrier_run(const Turn *turn)
{
    IsaAction action = turn->step->action;
    bool sets_up = action == ACTION_INITIALISES_MBARRIER || action == ACTION_INVALIDATES_MBARRIER;
    Mbarrier *found[WARP_SIZE];
    LaneMask groups[WARP_SIZE], passed = 0;
    unsigned count = 0;
    for (LaneMask rest = turn->lanes; rest; count++) {
        Place place;
        groups[count] = take_peers(turn, &rest);
        unsigned lane = first_lane(groups[count]);
        if (!find_place(turn, lane, &place))
            return;
        if (sets_up)
            set_up(turn, lane, place);
        else if (!(found[count] = mbarrier_at(turn, lane, place)))
            return;
    }
    for (unsigned i = 0; i < count && !sets_up; i++) {
        if (is_signal(turn->step))
            signal_from(turn, groups[i], found[i]);
        else if (test(turn, groups[i], found[i]))
            passed |= groups[i];
    }
    if (count && !sets_up && !is_signal(turn->step))
        end_tests(turn, passed, found[count - 1]);
}
