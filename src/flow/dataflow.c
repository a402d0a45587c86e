// A worklist solver for forward and backward problems whose facts fit in 64 bits.
#include "flow/dataflow.h"

#include <assert.h>

enum { LONGEST_TRACE = 256 }; // in blocks

typedef struct {
    Facts facts;
    const Edge *traced_edge;
    bool is_reached, is_queued;
} State;

struct Solution {
    const Flow *flow;
    Problem problem;
    State *states;

    const Block **queue; // a ring with room for every block
    uint32_t queue_start, queue_length;

    const Step *last_asked;
    Facts last_answer;
};

static State *state_of(const Solution *solution, const Block *block)
{
    assert(block_index(solution->flow, block) < solution->flow->block_count);
    return &solution->states[block_index(solution->flow, block)];
}

static Facts pass_steps(const Problem *problem, const Step *first, const Step *end, Facts facts)
{
    for (ptrdiff_t i = 0; i < end - first; i++) {
        const Step *step = problem->is_backward ? end - 1 - i : first + i;
        if (step_does(step, problem->relevant))
            facts = problem->through(problem->context, step, facts);
    }
    return facts;
}

static void arrive(Solution *solution, const Block *block, const Edge *edge, Facts facts)
{
    const Problem *problem = &solution->problem;
    State *state = state_of(solution, block);
    if (edge && problem->along)
        facts = problem->along(problem->context, edge, facts);
    if (state->is_reached && !(facts & ~state->facts))
        return;
    if (facts & problem->traced && !(state->facts & problem->traced))
        state->traced_edge = edge;
    state->facts |= facts;
    state->is_reached = true;
    if (!state->is_queued) {
        state->is_queued = true;
        uint32_t end = solution->queue_start + solution->queue_length++;
        solution->queue[end % solution->flow->block_count] = block;
    }
}

static void visit(Solution *solution, const Block *block)
{
    const Problem *problem = &solution->problem;
    State *state = state_of(solution, block);
    Facts facts = state->facts;
    state->is_queued = false;
    if (block->effects & problem->relevant)
        facts = pass_steps(problem, block->first, block->end, facts);
    if (problem->is_backward)
        EDGE_EACH_IN (edge, block)
            arrive(solution, edge->from, edge, facts);
    else
        EDGE_EACH_OUT (edge, block)
            arrive(solution, edge->to, edge, facts);
}

Solution *dataflow_solve(Flow *flow, const Problem *problem)
{
    Solution *solution = ARENA_NEW(flow->arena, Solution);
    solution->flow = flow;
    solution->problem = *problem;
    solution->states = ARENA_NEW_ARRAY(flow->arena, State, flow->block_count);
    solution->queue = ARENA_NEW_ARRAY(flow->arena, const Block *, flow->block_count);
    arrive(solution, problem->is_backward ? flow->exit : flow->blocks, NULL, problem->boundary);
    // An endless loop never comes to the exit.
    for (uint32_t i = flow->block_count; problem->is_backward && i-- > 0;)
        arrive(solution, &flow->blocks[i], NULL, 0);
    while (solution->queue_length) {
        const Block *block = solution->queue[solution->queue_start];
        solution->queue_start = (solution->queue_start + 1) % flow->block_count;
        solution->queue_length--;
        visit(solution, block);
    }
    return solution;
}

Facts dataflow_at_block(const Solution *solution, const Block *block)
{
    return state_of(solution, block)->facts;
}

Facts dataflow_at(Solution *solution, const Step *step)
{
    const Problem *problem = &solution->problem;
    const Block *block = step->block;
    const Step *last = solution->last_asked;
    bool resumes =
        last && last->block == block && (problem->is_backward ? last >= step : last <= step);
    Facts facts = resumes ? solution->last_answer : dataflow_at_block(solution, block);
    if (problem->is_backward)
        facts = pass_steps(problem, step + 1, resumes ? last + 1 : block->end, facts);
    else
        facts = pass_steps(problem, resumes ? last : block->first, step, facts);
    solution->last_asked = step;
    return solution->last_answer = facts;
}

Path dataflow_trace(const Solution *solution, const Block *block)
{
    assert(!solution->problem.is_backward);
    Path path = {0};
    for (unsigned i = 0; i < LONGEST_TRACE && path.count < PATH_TURNS; i++) {
        const Edge *edge = state_of(solution, block)->traced_edge;
        if (!edge)
            break;
        if (edge->fork)
            path.turns[path.count++] = edge;
        block = edge->from;
    }
    return path;
}
