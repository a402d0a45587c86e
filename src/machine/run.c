#include "machine/run.h"

#include "machine/access.h"
#include "machine/barrier.h"
#include "machine/branch.h"
#include "machine/call.h"
#include "machine/compute.h"
#include "machine/copy.h"
#include "machine/cost.h"
#include "machine/deadlock.h"
#include "machine/decide.h"
#include "machine/exchange.h"
#include "machine/mbarrier.h"
#include "machine/product.h"
#include "machine/queue.h"
#include "machine/tile.h"

enum {
    STEPS_OF_TURN =
        1 << 14,          // after which a warp makes way, in case it spins in some unknown manner
    REPLAY_WORK = 300000, // after which one race is enough
    MAX_NUDGES = 8,       // in a row, for polls that give up after some tries
};

static void trap(const Turn *turn)
{
    run_stop(turn->run,
             turn->is_doubtful || turn->run->speculation ? OUTCOME_GAVE_UP : OUTCOME_MISFIT,
             turn->step->span, "%s traps",
             run_thread_name(turn->run, turn->warp, first_lane(turn->lanes)));
}

static void give_up(const Turn *turn)
{
    run_stop(turn->run, OUTCOME_GAVE_UP, turn->step->span,
             "the machine does not know how this instruction synchronises");
}

static void (*const HANDLERS[ACTION_COUNT])(const Turn *turn) = {
    [ACTION_NO_ACTION] = compute_data,
    [ACTION_CALCULATES] = compute_calculation,
    [ACTION_MAPS_ADDRESS] = compute_address,
    [ACTION_GIVES_OWNER] = compute_address,
    [ACTION_TESTS_WINDOW] = compute_address,
    [ACTION_GIVES_THREAD_INDEX] = compute_special,
    [ACTION_GIVES_BLOCK_SHAPE] = compute_special,
    [ACTION_GIVES_BLOCK_INDEX] = compute_special,
    [ACTION_GIVES_GRID_SHAPE] = compute_special,
    [ACTION_GIVES_CLUSTER_INDEX] = compute_special,
    [ACTION_GIVES_CLUSTER_COUNT] = compute_special,
    [ACTION_GIVES_CLUSTER_POSITION] = compute_special,
    [ACTION_GIVES_CLUSTER_SHAPE] = compute_special,
    [ACTION_GIVES_CLUSTER_RANK] = compute_special,
    [ACTION_GIVES_CLUSTER_SIZE] = compute_special,
    [ACTION_GIVES_DYNAMIC_SIZE] = compute_special,
    [ACTION_GIVES_LANE] = compute_special,
    [ACTION_GIVES_LANE_MASK] = compute_special,
    [ACTION_GIVES_ACTIVE_LANES] = compute_special,

    [ACTION_LOADS] = access_run,
    [ACTION_STORES] = access_run,
    [ACTION_UPDATES] = access_run,
    [ACTION_LOADS_ROWS] = tile_move_rows,
    [ACTION_STORES_ROWS] = tile_move_rows,
    [ACTION_LOADS_TILE] = tile_move,
    [ACTION_STORES_TILE] = tile_move,
    [ACTION_FILLS] = tile_fill,

    [ACTION_COPIES_ASYNC] = copy_small,
    [ACTION_COPIES_BULK] = copy_bulk,
    [ACTION_LOADS_TENSOR] = copy_bulk,
    [ACTION_STORES_TENSOR] = copy_bulk,
    [ACTION_STORES_ASYNC] = copy_bulk,
    [ACTION_ASKS_FOR_WORK] = copy_bulk,
    [ACTION_COMMITS] = queue_commit,
    [ACTION_AWAITS] = queue_await,
    [ACTION_ARRIVES_AFTER_COPIES] = copy_arrive_when_done,
    [ACTION_ARRIVES_AFTER_PRODUCTS] = copy_arrive_when_done,
    [ACTION_MULTIPLIES_TO_REGISTERS] = product_to_registers,
    [ACTION_MULTIPLIES_TO_COLUMNS] = product_to_columns,
    [ACTION_COPIES_TO_COLUMNS] = product_copy_to_columns,
    [ACTION_ALLOCATES_COLUMNS] = product_allocate_columns,
    [ACTION_LOADS_COLUMNS] = product_move_columns,
    [ACTION_STORES_COLUMNS] = product_move_columns,

    [ACTION_SYNCS_BLOCK] = barrier_use,
    [ACTION_ARRIVES_IN_BLOCK] = barrier_use,
    [ACTION_ARRIVES_IN_CLUSTER] = barrier_arrive_in_cluster,
    [ACTION_AWAITS_CLUSTER] = barrier_await_cluster,
    [ACTION_TAKES_REGISTERS] = barrier_change_registers,
    [ACTION_GIVES_UP_REGISTERS] = barrier_change_registers,
    [ACTION_FENCES] = access_fence,
    [ACTION_INITIALISES_MBARRIER] = mbarrier_run,
    [ACTION_INVALIDATES_MBARRIER] = mbarrier_run,
    [ACTION_EXPECTS_BYTES] = mbarrier_run,
    [ACTION_COMPLETES_BYTES] = mbarrier_run,
    [ACTION_ARRIVES] = mbarrier_run,
    [ACTION_ARRIVES_AND_DROPS] = mbarrier_run,
    [ACTION_TESTS_STATE] = mbarrier_run,
    [ACTION_TESTS_PARITY] = mbarrier_run,

    [ACTION_SYNCS_WARP] = exchange_run,
    [ACTION_SHUFFLES_BY_INDEX] = exchange_run,
    [ACTION_SHUFFLES_UP] = exchange_run,
    [ACTION_SHUFFLES_DOWN] = exchange_run,
    [ACTION_SHUFFLES_BY_XOR] = exchange_run,
    [ACTION_COLLECTS] = exchange_run,
    [ACTION_REDUCES] = exchange_run,
    [ACTION_FINDS_EQUALS] = exchange_run,
    [ACTION_PICKS_LANE] = exchange_run,

    [ACTION_JUMPS] = branch_jump,
    [ACTION_JUMPS_BY_INDEX] = branch_jump_by_index,
    [ACTION_CALLS] = call_run,
    [ACTION_RETURNS] = call_return,
    [ACTION_EXITS] = call_exit,
    [ACTION_TRAPS] = trap,

    [ACTION_USES_ACCUMULATOR] = queue_check_accumulator,
    [ACTION_IS_UNKNOWN] = give_up,
};

static bool sets_next_step(const Step *step)
{
    return step->action >= ACTION_JUMPS && step->action <= ACTION_TRAPS;
}

// Narrows the turn to the lanes whose guard holds. Returns those for which that is a guess.
static LaneMask apply_guard(Turn *turn)
{
    const Step *step = turn->step;
    WarpValue guard = turn_read(turn, &(Arg){ARG_REGISTER, 1, .index = step->guard}, NULL);
    Answer answer = {0};
    if (!decide_known(&guard, turn->lanes, &answer.holds))
        answer = decide(turn, &guard, (Wish){!step->is_guard_inverted, true, true});
    turn->lanes = step->is_guard_inverted ? turn->lanes & ~answer.holds : answer.holds;
    if (!answer.guessed)
        return 0;
    turn->is_doubtful = true;
    turn->run->has_guessed_sync |= (step_traits(step) & ANY_SYNC) != 0;
    if (step_traits(step) & SYNCS_BY_COUNT || step->action == ACTION_CALLS)
        run_stop(turn->run, OUTCOME_GAVE_UP, step->span, "data decides whether threads come here");
    return answer.guessed;
}

static void carry_out_guarded(Turn *turn)
{
    Path *path = turn->path;
    const Step *step = turn->step;
    LaneMask guessed = apply_guard(turn);
    if (!turn->lanes) {
        path->step++;
        return;
    }
    if (turn->lanes != path->lanes && step_may_wait(step))
        warp_split(turn->warp, path, path->lanes & ~turn->lanes)->step++;
    HANDLERS[step->action](turn);
    if (path->wait || sets_next_step(step))
        return;
    STEP_EACH_RESULT (result, step)
        if (guessed && result->kind == ARG_REGISTER)
            value_forget(turn->run->arena, &path->frame->registers[result->index], guessed,
                         turn->run->detail == DETAIL_DATA);
    path->step++;
}

// Runs a path until the warp may have another to run first.
static void run_path(Run *run, Warp *warp, Path *path)
{
    Turn turn = {run, warp, path, .passed = path->object};
    path->object = NULL;
    for (const Step *step = path->step;; step = path->step, turn.passed = NULL) {
        turn.step = step;
        turn.lanes = path->lanes;
        turn.is_doubtful = path->guess != NULL;
        run->terms->work++;
        warp->steps++;
        if (step->has_guard && step->action != ACTION_JUMPS &&
            step->action != ACTION_JUMPS_BY_INDEX) {
            carry_out_guarded(&turn);
        } else {
            HANDLERS[step->action](&turn);
            path->step += !path->wait && !sets_next_step(step);
        }
        if (step->action >= ACTION_LOADS) {
            path->is_nudged = false;
            if (step_may_wait(step) || run->outcome != OUTCOME_RUNNING)
                return;
        }
    }
}

static bool runs_before(const Path *a, const Path *b)
{
    if (a->frame == b->frame)
        return a->step < b->step;
    return a->frame->depth > b->frame->depth;
}

static void wake(Path *path)
{
    path->object = path->wait == WAIT_BARRIER ? path->object : NULL;
    path->wait = WAIT_NONE;
}

// Takes in the other paths at the same step, also those that wait there for more lanes.
static void merge_into(Warp *warp, Path *chosen)
{
    for (Path *path = warp->paths; path < warp->paths + warp->path_count; path++) {
        if (path == chosen || path->step != chosen->step || path->frame != chosen->frame ||
            path->wait > WAIT_LANES || path->object != chosen->object)
            continue;
        chosen->lanes |= path->lanes;
        chosen->guess = chosen->guess ? chosen->guess : path->guess;
        path->lanes = 0;
        path->wait = WAIT_NONE;
    }
}

static void drop_empty_paths(Warp *warp)
{
    for (uint32_t i = warp->path_count; i-- > 0;)
        if (!warp->paths[i].lanes)
            warp->paths[i] = warp->paths[--warp->path_count];
}

static Path *choose_path(Warp *warp)
{
    Path *chosen = NULL;
    for (Path *path = warp->paths; path < warp->paths + warp->path_count; path++) {
        if (path->wait && path->watched && *path->watched != path->seen)
            wake(path);
        if (!path->wait && (!chosen || runs_before(path, chosen)))
            chosen = path;
    }
    if (!chosen || warp->path_count == 1)
        return chosen;
    merge_into(warp, chosen);
    Path merged = *chosen;
    chosen->lanes = 0;
    drop_empty_paths(warp);
    warp->paths[warp->path_count] = merged;
    return &warp->paths[warp->path_count++];
}

static bool run_warp(Run *run, Warp *warp, uint64_t limit)
{
    uint64_t start = warp->steps;
    for (Path *path; run->outcome == OUTCOME_RUNNING && (path = choose_path(warp));) {
        const Step *step = path->step;
        run_path(run, warp, path);
        drop_empty_paths(warp);
        run->terms->work += warp->path_count / 2;
        if (run->terms->work > limit)
            run_stop(run, OUTCOME_GAVE_UP, step->span, "its budget of work is spent");
        if (warp->makes_way ||
            (warp->steps - start > STEPS_OF_TURN && step->action == ACTION_JUMPS))
            break;
    }
    warp->makes_way = false;
    return warp->steps != start;
}

static bool nudge(Run *run, bool is_global)
{
    bool has_woken = false;
    for (Warp *warp = run->warps; warp < run->warps + run->clocks.warp_count; warp++) {
        for (Path *path = warp->paths; path < warp->paths + warp->path_count; path++) {
            if (is_global ? path->wait != WAIT_GLOBAL
                          : path->wait != WAIT_MBARRIER && path->wait != WAIT_FLAG)
                continue;
            wake(path);
            path->is_nudged = has_woken = true;
        }
    }
    return has_woken;
}

static bool has_finding(const Run *run)
{
    VECTOR_EACH (Finding *const, finding, &run->findings)
        if (!(*finding)->is_pending && !(*finding)->only_user && (*finding)->rule == RULE_DATA_RACE)
            return true;
    return false;
}

static void schedule(Run *run, uint64_t limit)
{
    uint32_t nudges = 0, progress = 0;
    uint64_t enough = run->terms->work + REPLAY_WORK;
    while (run->outcome == OUTCOME_RUNNING && run->live_warps) {
        bool has_moved = false;
        for (uint32_t i = 0; i < run->clocks.warp_count; i++)
            has_moved |= run_warp(run, &run->warps[i], limit);
        run->terms->work += run->clocks.warp_count / 2;
        if (run->purpose == PURPOSE_REPLAY && run->terms->work > enough && has_finding(run))
            run_stop(run, OUTCOME_FAULTED, (Span){0}, "it has a race");
        if (has_moved || mbarrier_complete_ripe(run) || nudge(run, true))
            continue;
        nudges = progress == run->progress + run->stores ? nudges + 1 : 0;
        progress = run->progress + run->stores;
        if (nudges == MAX_NUDGES || !nudge(run, false))
            deadlock_report(run);
    }
}

static void start_warp(Run *run, uint32_t index, const Tick *beginning)
{
    Warp *warp = &run->warps[index];
    warp->block = &run->blocks[index / run->warps_per_block];
    warp->index = index % run->warps_per_block;
    uint64_t threads = shape_count(run->launch->block) - (uint64_t)warp->index * WARP_SIZE;
    warp->timeline =
        (Timeline){index, .live = (LaneMask)bits_mask((unsigned)MIN(threads, WARP_SIZE))};
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        warp->timeline.known[lane] = beginning;
    warp->local = (Memory){run->arena, run->terms};
    warp->paths[warp->path_count++].lanes = warp->timeline.live;
    if (call_enter(run, warp, warp->paths, run->subject->kernel))
        run->follows_shared = warp->paths->frame->visit->code->follows_shared;
    run->terms->work += sizeof *warp / BYTES_OF_WORK;
}

static void start(Run *run)
{
    run->scratch = arena_create_child(run->arena);
    run->terms = &run->solver->terms;
    run->block_count = (uint32_t)shape_count(run->launch->cluster);
    run->warps_per_block = (uint32_t)(shape_count(run->launch->block) + WARP_SIZE - 1) / WARP_SIZE;
    run->live_warps = run->block_count * run->warps_per_block;
    run->clocks =
        (Clocks){run->arena, run->live_warps, run->subject->module->is_lockstep, &run->terms->work};
    run->blocks = ARENA_NEW_ARRAY(run->arena, ThreadBlock, run->block_count);
    run->warps = ARENA_NEW_ARRAY(run->arena, Warp, run->live_warps);
    for (uint32_t i = 0; i < run->block_count; i++)
        run->blocks[i] = (ThreadBlock){i, &run->warps[(size_t)i * run->warps_per_block],
                                       run->warps_per_block, .shared = {run->arena, run->terms}};
    const Tick *beginning = clock_create(&run->clocks, NULL);
    for (uint32_t i = 0; i < run->clocks.warp_count; i++)
        start_warp(run, i, beginning);
    shadow_start(run);
    cost_start(run);
    mbarrier_start(run);
    barrier_start_registers(run);
}

void run_kernel(Run *run)
{
    Subject *subject = run->subject;
    uint64_t before = run->solver->terms.work;
    start(run);
    schedule(run, before + subject->work_left);
    if (run->outcome == OUTCOME_RUNNING) {
        shadow_finish(run);
        run->outcome = OUTCOME_FINISHED;
    }
    subject->work_left -= MIN(subject->work_left, run->terms->work - before);
}
