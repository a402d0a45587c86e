#include "machine/decide.h"

// After so many failures at one step, the solver is not asked there again.
enum { MAX_FAILURES = 2 };

static LaneMask evaluate(const Turn *turn, const WarpValue *condition, LaneMask lanes)
{
    LaneMask holds = 0;
    if (condition->spread == SPREAD_UNIFORM)
        return solver_holds(turn->run->solver, value_at(condition, 0)) ? lanes : 0;
    EACH_LANE (lane, lanes)
        holds |= (LaneMask)solver_holds(turn->run->solver, value_at(condition, lane)) << lane;
    return holds;
}

// The first and the last lane stand for all between, as they do in a bounds check.
static void commit(const Turn *turn, const WarpValue *condition, LaneMask lanes)
{
    if (lanes) {
        solver_commit(turn->run->solver, value_at(condition, first_lane(lanes)));
        solver_commit(turn->run->solver, value_at(condition, last_lane(lanes)));
    }
}

// A run with small sizes changes an input only to get past the grid's bounds, or to end a loop.
static bool may_steer(const Turn *turn, TermId condition, Wish wish)
{
    if (turn->run->purpose != PURPOSE_SMALL_SIZES || wish.is_final)
        return wish.matters;
    return wish.is_needed && turn->run->terms->terms.items[condition].input_kinds & INPUT_GRID;
}

static LaneMask assume(const Turn *turn, const WarpValue *condition, LaneMask lanes, Wish wish)
{
    Run *run = turn->run;
    LaneMask holds = evaluate(turn, condition, lanes);
    LaneMask contrary = wish.answer ? lanes & ~holds : holds;
    if (contrary && may_steer(turn, value_at(condition, first_lane(contrary)).term, wish)) {
        uint64_t key = (uint64_t)(UINT32_MAX - 1 - wish.answer) << 32 | turn->step->span.start;
        uint32_t *failures = MAP_OBTAIN(run->arena, &run->counters, key, uint32_t);
        commit(turn, condition, lanes & ~contrary);
        unsigned lane = wish.is_final ? first_lane(contrary) : last_lane(contrary);
        if (*failures < MAX_FAILURES &&
            solver_steer(run->solver, value_at(condition, lane), wish.answer))
            holds = evaluate(turn, condition, lanes);
        else
            ++*failures;
    }
    TermId term = value_at(condition, first_lane(lanes)).term;
    run->has_limited_threads |=
        condition->is_by_thread && !(run->terms->terms.items[term].input_kinds & INPUT_GRID);
    commit(turn, condition, holds);
    commit(turn, condition, lanes & ~holds);
    if (wish.is_final)
        solver_freeze(run->solver, term);
    return holds;
}

Answer decide(const Turn *turn, const WarpValue *condition, Wish wish)
{
    Answer answer = {0};
    EACH_LANE (lane, turn->lanes) {
        Sum sum = value_at(condition, lane);
        if (term_is_data(sum.term))
            answer.guessed |= lane_bit(lane);
        else if (sum.term)
            answer.assumed |= lane_bit(lane);
        else
            answer.holds |= (LaneMask)(sum.number & 1) << lane;
    }
    turn->run->terms->work += 4;
    if (answer.assumed)
        answer.holds |= assume(turn, condition, answer.assumed, wish);
    if (wish.answer)
        answer.holds |= answer.guessed;
    return answer;
}
