#include "machine/barrier.h"

enum { WARPGROUP = 4, REGISTER_FILE = 65536, MAX_REGISTERS = 256, REGISTER_UNIT = 8 };
enum { BARRIER_NUMBER, BARRIER_THREADS, BARRIER_VOTE };

static BarrierRound *open_round(Run *run, uint32_t number, uint32_t warps, uint32_t exited)
{
    BarrierRound *round = ARENA_NEW(run->arena, BarrierRound);
    *round = (BarrierRound){number, exited * WARP_SIZE, warps * WARP_SIZE, true,
                            .clock = clock_create(&run->clocks, NULL)};
    return round;
}

static void arrive(Run *run, BarrierRound *round, Warp *warp, LaneMask lanes)
{
    clock_release(&run->clocks, &warp->timeline, lanes, round->clock);
    VECTOR_PUSH(run->arena, &round->warps, warp);
    round->arrived += WARP_SIZE;
    run->progress++;
}

static Finding *report_divergence(Run *run, const Step *step)
{
    run->has_dropped_findings |= run->has_guessed_sync;
    Finding *finding =
        run->has_guessed_sync ? NULL : run_report(run, RULE_DIVERGENT_BARRIER, step->span);
    if (finding) {
        finding->subject = 1;
        finding_help(finding, "move the barrier out of the condition, or make the condition the "
                              "same for all threads of the block");
    }
    return finding;
}

// Warps with different jobs may meet at different instructions. But one that then exits after the
// very barrier at which the others are still to come has left one out.
static void check_skipped(Run *run, const ThreadBlock *block, const BarrierRound *round)
{
    const Warp *waiter = round->warps.items[0];
    const Step *other = NULL;
    VECTOR_EACH (Warp *const, warp, &round->warps)
        other = (*warp)->last_barrier != waiter->last_barrier ? (*warp)->last_barrier : other;
    for (uint32_t i = 0; i < run->warps_per_block; i++) {
        Warp *warp = &block->warps[i];
        if (warp->timeline.live) {
            warp->skipped_barrier =
                warp->last_barrier == other || !other ? waiter->last_barrier : other;
            warp->skipped_barrier = other ? warp->skipped_barrier : NULL;
            continue;
        }
        Finding *finding = warp->skipped_barrier && warp->last_barrier == waiter->last_barrier
                               ? report_divergence(run, warp->skipped_barrier)
                               : NULL;
        if (finding) {
            const char *skipper = run_thread_name(run, warp, 0);
            finding->message =
                string_format(run->arena, "%s waits at this barrier, but %s skips it",
                              run_thread_name(run, waiter, 0), skipper);
            finding_note(
                finding, warp->last_barrier->span,
                "%s arrives here in its place, so the two are a barrier apart from then on",
                skipper);
        }
    }
}

static void complete_if_full(Run *run, ThreadBlock *block, BarrierRound **slot)
{
    BarrierRound *round = *slot;
    if (!round || round->arrived < round->expected)
        return;
    for (uint32_t i = 0; round->counts_exited && i < run->block_count; i++)
        if (run->blocks[i].exited && (&run->blocks[i] == block || round->number == CLUSTER_BARRIER))
            clock_join(&run->clocks, round->clock, run->blocks[i].exited);
    if (round->is_for_all)
        check_skipped(run, block, round);
    round->is_complete = true;
    *slot = NULL;
}

static void check_same_instruction(Run *run, const Meeting *meeting)
{
    const Turn *first = meeting->turns;
    for (const Turn *other = first + 1; other < meeting->turns + meeting->count; other++) {
        if (other->step == first->step || run->clocks.is_lockstep ||
            !(first->step->effects & other->step->effects & EFFECT(NEEDS_WHOLE_WARP)))
            continue;
        Finding *finding = report_divergence(run, other->step);
        if (!finding)
            return;
        finding->message = string_format(
            run->arena, "only %s of the warp of %s come to this barrier, which needs all of them",
            run_lanes_text(run, other->lanes),
            run_thread_name(run, first->warp, first_lane(other->lanes)));
        finding_note(finding, first->step->span, "%s come to this one",
                     run_lanes_text(run, first->lanes));
    }
}

static bool check_number(const Turn *turn, uint64_t number)
{
    Run *run = turn->run;
    if (number < BARRIER_COUNT)
        return true;
    Finding *finding = run_report(run, RULE_OPERAND_VALUE, turn->step->span);
    if (finding) {
        finding->message =
            string_format(run->arena, "%s names barrier %u, but a block has barriers 0 to %d",
                          run_thread_name(run, turn->warp, first_lane(turn->lanes)),
                          (unsigned)number, BARRIER_COUNT - 1);
        finding_help(finding, "let several warps share a barrier, or use mbarriers");
    }
    run_stop(run, OUTCOME_FAULTED, turn->step->span, "there is no such barrier");
    return false;
}

static void add_votes(const Turn *turn, BarrierRound *round, bool is_first)
{
    IsaCalculation how = {turn->step->calculation.operation, KIND_UNSIGNED, 32, 32};
    WarpValue votes = turn_read(turn, step_input(turn->step, BARRIER_VOTE), NULL);
    if (is_first)
        round->vote = (Sum){how.operation == ISA_ANDS};
    EACH_LANE (lane, how.operation ? turn->lanes : 0) {
        Sum vote = value_at(&votes, lane);
        if (term_is_expression(vote.term)) {
            solver_commit(turn->run->solver, vote);
            vote = (Sum){solver_holds(turn->run->solver, vote)};
        }
        if (vote.term || round->vote.term)
            round->vote.term = TERM_DATA;
        else
            round->vote.number = isa_calculate(how, round->vote.number, vote.number & 1, 0, 0);
    }
}

// All threads get the same outcome of a vote, so one on data can be assumed.
static void pass(const Turn *turn, BarrierRound *round)
{
    clock_acquire(&turn->run->clocks, &turn->warp->timeline, turn->lanes, round->clock);
    if (!turn->step->result_count || round->number >= BARRIER_COUNT)
        return;
    if (term_is_data(round->vote.term)) {
        uint64_t key =
            MAP_OBTAIN(turn->run->arena, &turn->run->counters, UINT64_MAX, uint32_t)[0]++;
        round->vote = turn_input(turn, key_with_number(key, turn->step->span.start),
                                 turn->step->calculation.result_bits);
    }
    WarpValue outcome = value_uniform(round->vote);
    turn_write(turn, turn->step->args, &outcome);
}

static void wait_for_round(const Turn *turn, BarrierRound *round)
{
    turn_wait(turn, WAIT_BARRIER, &round->is_complete, round);
    turn->path->seen = false;
}

void barrier_use(const Turn *turn)
{
    Run *run = turn->run;
    ThreadBlock *block = turn->warp->block;
    Meeting meeting;
    uint64_t number = 0, threads = 0;
    if (turn->passed) {
        pass(turn, turn->passed);
        return;
    }
    if (!turn_meet(turn, ALL_LANES, &meeting) || !turn_need(turn, BARRIER_NUMBER, &number) ||
        !turn_need(turn, BARRIER_THREADS, &threads) || !check_number(turn, number))
        return;
    check_same_instruction(run, &meeting);

    BarrierRound **slot = &block->barriers[number];
    bool is_first = !*slot;
    uint32_t all = run->warps_per_block;
    if (is_first && (!threads || threads == (uint64_t)all * WARP_SIZE)) {
        *slot = open_round(run, (uint32_t)number, all, all - block->live_warps);
    } else if (is_first) {
        *slot =
            open_round(run, (uint32_t)number, (uint32_t)(threads + WARP_SIZE - 1) / WARP_SIZE, 0);
        (*slot)->counts_exited = false;
    }
    BarrierRound *round = *slot;
    round->is_for_all = !threads && (is_first || round->is_for_all);
    arrive(run, round, turn->warp, meeting.lanes);
    turn->warp->last_barrier = turn->step;
    turn_touch(turn, number);
    if (turn->step->action == ACTION_ARRIVES_IN_BLOCK)
        meeting_end(&meeting);
    for (uint32_t i = 0; i < meeting.count && turn->step->action == ACTION_SYNCS_BLOCK; i++) {
        add_votes(&meeting.turns[i], round, is_first && !i);
        wait_for_round(&meeting.turns[i], round);
    }
    complete_if_full(run, block, slot);
}

void barrier_arrive_in_cluster(const Turn *turn)
{
    Run *run = turn->run;
    Meeting meeting;
    if (!turn_meet(turn, ALL_LANES, &meeting))
        return;
    uint32_t all = run->clocks.warp_count;
    if (!run->cluster_round)
        run->cluster_round = open_round(run, CLUSTER_BARRIER, all, all - run->live_warps);
    turn->warp->cluster_round = run->cluster_round;
    arrive(run, run->cluster_round, turn->warp, meeting.lanes);
    complete_if_full(run, NULL, &run->cluster_round);
    meeting_end(&meeting);
}

void barrier_await_cluster(const Turn *turn)
{
    BarrierRound *round = turn->warp->cluster_round;
    if (turn->passed)
        pass(turn, turn->passed);
    else if (round)
        wait_for_round(turn, round);
    else
        run_stop(turn->run, OUTCOME_GAVE_UP, turn->step->span,
                 "a warp waits at the barrier of the cluster before it has arrived there");
}

BarrierRound *barrier_meet_warpgroup(const Turn *turn)
{
    Run *run = turn->run;
    if (turn->passed) {
        pass(turn, turn->passed);
        return turn->passed;
    }
    if (!turn_converge(turn))
        return NULL;
    uint32_t first = turn->warp->index / WARPGROUP * WARPGROUP;
    BarrierRound **slot = &turn->warp->block->warps[first].group_round;
    if (!*slot) {
        *slot = open_round(run, WARPGROUP_BARRIER, WARPGROUP, 0);
        (*slot)->counts_exited = false;
    }
    BarrierRound *round = *slot;
    arrive(run, round, turn->warp, turn->lanes);
    complete_if_full(run, NULL, slot);
    if (!round->is_complete) {
        wait_for_round(turn, round);
        return NULL;
    }
    pass(turn, round);
    return round;
}

static void excuse(Run *run, Warp *warp, BarrierRound **slot)
{
    BarrierRound *round = *slot;
    if (!round || !round->counts_exited)
        return;
    VECTOR_EACH (Warp *const, arrived, &round->warps)
        if (*arrived == warp)
            return;
    round->arrived += WARP_SIZE;
    complete_if_full(run, warp->block, slot);
}

void barrier_note_exit(Run *run, Warp *warp)
{
    for (unsigned i = 0; i < BARRIER_COUNT; i++)
        excuse(run, warp, &warp->block->barriers[i]);
    excuse(run, warp, &run->cluster_round);
    warp->block->spare_registers += warp->registers;
}

// ptxas gives a kernel that changes its count as many as its bounds allow.
void barrier_start_registers(Run *run)
{
    const Routine *kernel = run->subject->kernel;
    uint64_t threads =
        MAX(shape_count(kernel->largest_block), (uint64_t)run->warps_per_block * WARP_SIZE);
    uint64_t each = MIN(REGISTER_FILE / (threads * MAX(kernel->least_blocks, 1)), MAX_REGISTERS);
    if (kernel->most_registers)
        each = MIN(kernel->most_registers + REGISTER_UNIT - 1, MAX_REGISTERS);
    for (uint32_t i = 0; i < run->clocks.warp_count; i++)
        run->warps[i].registers = (uint32_t)each / REGISTER_UNIT * REGISTER_UNIT;
}

void barrier_change_registers(const Turn *turn)
{
    Warp *warp = turn->warp;
    uint32_t *spare = &warp->block->spare_registers;
    uint32_t count = step_constant(turn->step, 0);
    const Routine *kernel = turn->run->subject->kernel;
    // Without bounds ptxas ignores the instruction.
    if (!kernel->most_registers && !kernel->largest_block.x && !kernel->required_block.x)
        return;
    if (turn->step->action == ACTION_TAKES_REGISTERS ? count <= warp->registers
                                                     : count >= warp->registers)
        return;
    if (count > warp->registers + *spare) {
        turn_wait(turn, WAIT_REGISTERS, spare, NULL);
        return;
    }
    *spare = *spare + warp->registers - count;
    warp->registers = count;
    turn->run->progress++;
}
