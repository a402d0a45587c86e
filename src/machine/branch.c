#include "machine/branch.h"

#include "machine/decide.h"
#include "machine/fork.h"
#include "machine/shadow.h"

enum {
    MIN_ROUNDS = 2,
    MAX_PLAIN_ROUNDS = 4,     // twice through two buffers
    MAX_PIPELINE_ROUNDS = 16, // twice through eight stages
    MAX_LOOP_STEPS = 4000,    // of one warp, after which a loop is not made any longer
    SHORTEST_CUT = 16,        // rounds, of a loop with fewer steps than that
};

// A branch that stays in its loop on one side and leaves it on the other.
typedef struct {
    uint32_t loop;
    LoopState *state;
    bool stays_if;   // the guard holds
    uint32_t rounds; // completed, if the lanes leave now
} LoopExit;

void branch_end_guess(const Turn *turn)
{
    Run *run = turn->run;
    Path *path = turn->path;
    const Guess *guess = path->guess;
    VECTOR_EACH (const uint32_t, reg, &fork_at(run, guess->frame->visit, guess->block)->written)
        value_forget(run->arena, &guess->frame->registers[*reg], path->lanes,
                     run->detail == DETAIL_DATA);
    VECTOR_EACH (const Span, range, &guess->stores)
        memory_forget(&turn->warp->local, range->start, range->end - range->start, path->lanes,
                      false);
    run->terms->work +=
        8 * (uint64_t)fork_at(run, guess->frame->visit, guess->block)->written.count;
    path->guess = guess->outer;
}

static void start_guess(const Turn *turn, Path *path)
{
    for (const Guess *guess = path->guess; guess && guess->frame == path->frame;
         guess = guess->outer)
        if (guess->block == turn->step->block)
            return;
    Guess *guess = ARENA_NEW(turn->run->arena, Guess);
    *guess = (Guess){path->guess, path->frame, turn->step->block};
    path->guess = guess;
}

static void note_novelty(const Warp *warp, LoopState *state, uint32_t rounds)
{
    if (state->novelties != warp->novelties)
        state->novel_rounds = rounds;
    state->novelties = warp->novelties;
}

static void go_to(const Turn *turn, Path *path, uint32_t to)
{
    Frame *frame = path->frame;
    const Code *code = frame->visit->code;
    const BasicBlock *blocks = code->graph->blocks.items;
    uint32_t loop = blocks[to].loop;
    if (loop != NO_BLOCK && code->graph->loops.items[loop].header == to) {
        LoopState *state = &frame->loops[loop];
        bool repeats = turn->step->block == code->graph->loops.items[loop].latch;
        EACH_LANE (lane, path->lanes)
            state->rounds[lane] = repeats ? state->rounds[lane] + 1 : 0;
        if (!repeats) {
            state->steps = turn->warp->steps;
            state->novelties = turn->warp->novelties;
            state->novel_rounds = 0;
        }
        note_novelty(turn->warp, state, state->rounds[first_lane(path->lanes)]);
        turn->run->terms->work += 2;
    }
    frame->visit->has_entered[to] = true;
    path->step = code->blocks[to].first;
    while (path->guess && path->guess->frame == frame && blocks[path->guess->block].join == to)
        branch_end_guess(&(Turn){turn->run, turn->warp, path});
}

static bool find_loop_exit(const Turn *turn, const uint32_t *sides, LoopExit *exit)
{
    Frame *frame = turn->path->frame;
    const Graph *graph = frame->visit->code->graph;
    uint32_t index = graph->blocks.items[turn->step->block].loop;
    if (index == NO_BLOCK)
        return false;
    const Loop *loop = &graph->loops.items[index];
    bool stays_if = loop_holds(loop, sides[0]);
    if (stays_if == loop_holds(loop, sides[1]) || graph->blocks.items[sides[stays_if]].is_doomed)
        return false;
    // A test at the loop's end may be followed by a block that only copies.
    const CodeBlock *next = &frame->visit->code->blocks[sides[!stays_if]];
    bool is_at_end =
        sides[!stays_if] == loop->latch ||
        (!next->sites && next->successors.count == 1 && *next->successors.items == loop->latch);
    *exit = (LoopExit){index, &frame->loops[index], stays_if,
                       frame->loops[index].rounds[first_lane(turn->lanes)] + is_at_end};
    note_novelty(turn->warp, exit->state, exit->rounds);
    return true;
}

// A loop of unknown length goes on until it has been through all its addresses twice. Lanes that
// idle in a pipeline's loop must not end it for the others.
static bool wants_another_round(const Turn *turn, const LoopExit *exit, const Fork *fork,
                                bool is_guess)
{
    unsigned traits = turn->run->subject->kernel->traits;
    uint32_t most = traits & WORKS_ASYNC ? MAX_PIPELINE_ROUNDS : MAX_PLAIN_ROUNDS;
    uint32_t wanted = 2 * exit->state->novel_rounds;
    if (!wanted && fork->traits & SYNCS_BY_COUNT)
        wanted = most / 2;
    if (is_guess || turn->path->frame->visit->code->nests_pipeline[exit->loop] ||
        turn->warp->steps - exit->state->steps > MAX_LOOP_STEPS)
        wanted = 0;
    bool is_idle = is_guess && !fork->sides[!exit->stays_if].sites;
    return !is_idle && exit->rounds < MIN(MAX(wanted, MIN_ROUNDS), most);
}

// A loop may also go on by a flag that some other branch in it sets.
static bool has_had_enough_rounds(const Turn *turn)
{
    const Frame *frame = turn->path->frame;
    uint32_t loop = frame->visit->code->graph->blocks.items[turn->step->block].loop;
    return loop != NO_BLOCK &&
           frame->loops[loop].rounds[first_lane(turn->lanes)] + 1 >=
               (frame->visit->code->nests_pipeline[loop] ? MIN_ROUNDS : 2 * MAX_PIPELINE_ROUNDS);
}

// The wish is about the guard as the step has it.
static Wish wish_for(const Turn *turn, const uint32_t *sides, const Fork *fork, bool is_guess)
{
    const BasicBlock *blocks = turn->path->frame->visit->code->graph->blocks.items;
    LoopExit exit;
    if (blocks[sides[0]].is_doomed != blocks[sides[1]].is_doomed)
        return (Wish){blocks[sides[1]].is_doomed, true, true};
    if (find_loop_exit(turn, sides, &exit)) {
        bool stays = wants_another_round(turn, &exit, fork, is_guess);
        return (Wish){stays == exit.stays_if, true, stays && !exit.rounds, !stays};
    }
    int order = weight_compare(fork->sides[0], fork->sides[1]);
    return (Wish){order > 0, order != 0 && !has_had_enough_rounds(turn),
                  !fork->sides[order > 0].sites};
}

// If an assumed size sends only some threads to a barrier, the kernel may well rule that size out.
static void check_agreement(const Turn *turn, const Fork *fork, Answer answer)
{
    Run *run = turn->run;
    LaneMask holds = answer.holds & answer.assumed;
    bool is_split = holds && holds != answer.assumed;
    if (!is_split && fork->traits & (SYNCS_BLOCK | SYNCS_BY_COUNT)) {
        uint64_t site = (uint64_t)turn_occurrence(turn) << 32 | turn->step->span.start;
        uint32_t *first =
            MAP_OBTAIN(run->arena, &run->counters, key_with_number(site, 0), uint32_t);
        *first = *first ? *first : 1 + !holds;
        is_split = *first != 1U + !holds;
    }
    if (is_split)
        run_speculate(run, turn->step->span,
                      "with the assumed values only some threads come to a synchronisation");
}

static void weigh_guess(const Turn *turn, const Fork *fork, LaneMask guessed)
{
    Run *run = turn->run;
    run->may_be_written |= fork->sides[0].sites || fork->sides[1].sites;
    run->has_guessed_sync |= (fork->traits & ANY_SYNC) != 0;
    if (fork->traits & SYNCS_BY_COUNT)
        run_stop(run, OUTCOME_GAVE_UP, turn->step->span,
                 "data decides whether threads synchronise");
    else if (fork->traits & ANY_SYNC && guessed != turn->lanes)
        run_speculate(run, turn->step->span, "data decides which lanes come to a synchronisation");
}

static LaneMask choose(const Turn *turn, const WarpValue *guard, const uint32_t *sides,
                       LaneMask *guessed)
{
    const Fork *fork = fork_at(turn->run, turn->path->frame->visit, turn->step->block);
    bool is_inverted = turn->step->is_guard_inverted;
    Wish wish =
        wish_for(turn, sides, fork, term_is_data(value_at(guard, last_lane(turn->lanes)).term));
    wish.answer ^= is_inverted;
    Answer answer = decide(turn, guard, wish);
    const BasicBlock *blocks = turn->path->frame->visit->code->graph->blocks.items;
    if (blocks[sides[0]].is_doomed != blocks[sides[1]].is_doomed) {
        LaneMask trapping = answer.assumed & (wish.answer ? ~answer.holds : answer.holds);
        if (trapping)
            run_speculate(turn->run, turn->step->span, "no values were found that pass this check");
        return answer.holds ^ trapping;
    }
    if (answer.assumed && guard->is_by_thread && fork->traits & ANY_SYNC)
        check_agreement(turn, fork, answer);
    if (answer.guessed)
        weigh_guess(turn, fork, answer.guessed);
    *guessed = answer.guessed;
    return answer.holds;
}

// A long loop that touches nothing new is left early, by all warps in the same round.
static bool cuts_loop(const Turn *turn, const uint32_t *sides, LaneMask taken)
{
    Run *run = turn->run;
    LoopExit exit;
    if (turn->path->idle_polls || !find_loop_exit(turn, sides, &exit) ||
        exit.rounds <= MIN_ROUNDS || taken != (exit.stays_if ? turn->lanes : 0))
        return false;
    Visit *visit = turn->path->frame->visit;
    uint32_t *cut = &visit->cut_rounds[exit.loop];
    bool is_long =
        exit.rounds >= SHORTEST_CUT || turn->warp->steps - exit.state->steps > MAX_LOOP_STEPS;
    if (!*cut && is_long && exit.rounds > 2 * exit.state->novel_rounds &&
        !(fork_at(run, visit, turn->step->block)->traits & (SYNCS_BY_COUNT | MAY_POLL)))
        *cut = exit.rounds;
    if (!*cut || exit.rounds < *cut)
        return false;
    const Fork *fork = fork_at(run, visit, turn->step->block);
    if (fork->sides[0].sites || fork->sides[1].sites) {
        run->may_be_written = true;
        run->has_guessed_sync |= (fork->traits & ANY_SYNC) != 0;
        shadow_forget(run);
    }
    return true;
}

static void send(const Turn *turn, LaneMask lanes, LaneMask guessed, uint32_t to)
{
    if (!lanes)
        return;
    Path *path =
        lanes == turn->path->lanes ? turn->path : warp_split(turn->warp, turn->path, lanes);
    if (lanes & guessed)
        start_guess(turn, path);
    go_to(turn, path, to);
}

void branch_jump(const Turn *turn)
{
    const Step *step = turn->step;
    const Frame *frame = turn->path->frame;
    const uint32_t *sides = frame->visit->code->blocks[step->block].successors.items;
    if (!step->has_guard) {
        go_to(turn, turn->path, sides[0]);
        return;
    }
    WarpValue guard = turn_read(turn, &(Arg){ARG_REGISTER, 1, .index = step->guard}, NULL);
    LaneMask holds = 0, guessed = 0;
    if (!decide_known(&guard, turn->lanes, &holds))
        holds = choose(turn, &guard, sides, &guessed);
    LaneMask taken = step->is_guard_inverted ? turn->lanes & ~holds : holds;
    if (cuts_loop(turn, sides, taken)) {
        taken ^= turn->lanes;
        guessed = turn->lanes;
    }
    send(turn, taken, guessed, sides[0]);
    send(turn, turn->lanes & ~taken, guessed, sides[1]);
}

void branch_jump_by_index(const Turn *turn)
{
    Run *run = turn->run;
    Visit *visit = turn->path->frame->visit;
    const Indices *targets = &visit->code->blocks[turn->step->block].successors;
    WarpValue indices = turn_read(turn, step_input(turn->step, 0), NULL);
    if (turn->step->has_guard) {
        run_stop(run, OUTCOME_GAVE_UP, turn->step->span, "this jump through a table has a guard");
        return;
    }
    for (LaneMask rest = turn->lanes, peers; rest; rest &= ~peers) {
        peers = value_peers(&indices, rest);
        Sum index = value_at(&indices, first_lane(rest));
        bool is_guess = term_is_data(index.term);
        if (is_guess) {
            peers = rest;
            weigh_guess(turn, fork_at(run, visit, turn->step->block), peers);
        }
        uint32_t chosen = is_guess ? 0 : (uint32_t)solver_pin(run->solver, index);
        send(turn, peers, is_guess ? peers : 0, targets->items[MIN(chosen, targets->count - 1)]);
    }
}
