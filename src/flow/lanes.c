// Finds the lanes that can reach each step. It evaluates guards for each lane, and passes the
// resulting sets along the graph as a dataflow problem.
#include "flow/lanes.h"

#include "flow/arithmetic.h"
#include "flow/dataflow.h"

enum { WIDEST_WARP = 64, DEEPEST_LANE_VALUE = 32, FURTHEST_EXIT = 4, FURTHEST_GUARD = 256 };

typedef struct {
    uint64_t of[WIDEST_WARP];
} LaneValues;

typedef struct LaneAnalysis {
    Flow *flow;
    Lanes all;
    Map values; // from a definition to its LaneValues, or to this if they are not known
    unsigned depth;
    struct {
        Lanes taking, passing;
        bool is_known;
    } * forks; // by block
    Solution *present, *gone;
} LaneAnalysis;

static bool operand_values(LaneAnalysis *analysis, const Step *step, const Operand *operand,
                           LaneValues *values);

static const LaneValues *evaluate(LaneAnalysis *analysis, const Definition *definition)
{
    Calculation calculation = calculation_of(definition);
    LaneValues inputs[MAX_INPUTS];
    for (unsigned i = 0; i < calculation.input_count; i++)
        if (!operand_values(analysis, definition->step, calculation.inputs[i], &inputs[i]))
            return NULL;
    LaneValues *results = ARENA_NEW(analysis->flow->arena, LaneValues);
    for (unsigned lane = 0; lane < analysis->flow->warp_width; lane++) {
        uint64_t numbers[MAX_INPUTS] = {0};
        for (unsigned i = 0; i < calculation.input_count; i++)
            numbers[i] = inputs[i].of[lane];
        if (calculation.operation == ISA_ELECTS)
            results->of[lane] = lane == trailing_zeros(numbers[0]);
        else if (!calculate(&calculation, numbers, &results->of[lane]))
            return NULL;
    }
    return results;
}

static const LaneValues *defined_values(LaneAnalysis *analysis, const Definition *definition)
{
    const void *known = map_find(&analysis->values, (uintptr_t)definition);
    if (!known) {
        analysis->depth++;
        known = analysis->depth < DEEPEST_LANE_VALUE ? evaluate(analysis, definition) : NULL;
        analysis->depth--;
        *map_slot(analysis->flow->arena, &analysis->values, (uintptr_t)definition) =
            known ? (void *)known : analysis;
    }
    return known == analysis ? NULL : known;
}

static bool operand_values(LaneAnalysis *analysis, const Step *step, const Operand *operand,
                           LaneValues *values)
{
    Flow *flow = analysis->flow;
    Value value = flow_value(flow, step, operand);
    if (!value.is_by_lane && !value_is_constant(&value))
        return false;
    Register *reg = value.is_by_lane ? flow_register(flow, operand) : NULL;
    const LaneValues *defined =
        reg ? defined_values(analysis, flow_only_definition(flow, reg, step)) : NULL;
    if (reg && !defined)
        return false;
    for (unsigned lane = 0; lane < flow->warp_width; lane++) {
        if (!defined)
            values->of[lane] = value.is_by_lane ? lane : value.number;
        else
            values->of[lane] =
                operand->flags & OPERAND_INVERTED ? !defined->of[lane] : defined->of[lane];
    }
    return true;
}

static Lanes lanes_that_may(LaneAnalysis *analysis, const Step *step, const Operand *predicate,
                            bool outcome, unsigned depth);

// `p & q` holds only where both may, even if one of them is unknown; likewise `p | q` fails.
static Lanes lanes_of_combination(LaneAnalysis *analysis, const Step *step,
                                  const Operand *predicate, bool outcome, unsigned depth)
{
    Register *reg = flow_register(analysis->flow, predicate);
    const Definition *definition = reg ? flow_only_definition(analysis->flow, reg, step) : NULL;
    const Match *match = definition ? definition->step->instruction->match : NULL;
    outcome ^= (bool)(predicate->flags & OPERAND_INVERTED);
    if (!match || !depth ||
        (match->operation != ISA_INVERTS && match->operation != (outcome ? ISA_ANDS : ISA_ORS)))
        return analysis->all;
    Lanes lanes = analysis->all;
    LIST_EACH (const Operand, input, definition->operand->next)
        lanes &= lanes_that_may(analysis, definition->step, input,
                                outcome != (match->operation == ISA_INVERTS), depth - 1);
    return lanes;
}

// The lanes for which the predicate can have that outcome.
static Lanes lanes_that_may(LaneAnalysis *analysis, const Step *step, const Operand *predicate,
                            bool outcome, unsigned depth)
{
    LaneValues values;
    if (!operand_values(analysis, step, predicate, &values))
        return lanes_of_combination(analysis, step, predicate, outcome, depth);
    Lanes lanes = 0;
    for (unsigned lane = 0; lane < analysis->flow->warp_width; lane++)
        lanes |= (Lanes)((values.of[lane] != 0) == outcome) << lane;
    return lanes;
}

static Lanes lanes_under_guard(LaneAnalysis *analysis, const Step *step, bool holds)
{
    enum { DEEPEST_COMBINATION = 3 };
    const Operand *guard = step->instruction->guard;
    if (!guard || !(flow_hints(analysis->flow, guard) & (HINT_EXACT | HINT_BY_LANE)))
        return analysis->all;
    return lanes_that_may(analysis, step, guard, holds, DEEPEST_COMBINATION);
}

static Lanes lanes_on(LaneAnalysis *analysis, const Edge *edge)
{
    if (!edge->fork)
        return analysis->all;
    uint32_t index = block_index(analysis->flow, edge->from);
    if (!analysis->forks[index].is_known) {
        analysis->forks[index].is_known = true;
        analysis->forks[index].taking = lanes_under_guard(analysis, edge->fork, true);
        analysis->forks[index].passing = lanes_under_guard(analysis, edge->fork, false);
    }
    return edge->is_taken ? analysis->forks[index].taking : analysis->forks[index].passing;
}

static Facts keep_present(void *analysis, const Edge *edge, Facts lanes)
{
    return lanes & lanes_on(analysis, edge);
}

// Whether a thread on this edge does nothing more before it ends.
static bool leads_to_end(const Flow *flow, const Edge *edge)
{
    for (unsigned i = 0; i < FURTHEST_EXIT; i++) {
        const Block *block = edge->to;
        if (block == flow->exit)
            return flow->is_kernel || edge->from->effects & EFFECT(ENDS_THREAD);
        bool only_jumps =
            block->end == block->first ||
            step_does(block->first, EFFECT(BRANCHES) | EFFECT(RETURNS) | EFFECT(ENDS_THREAD));
        if (!only_jumps || !block->out || block->out->next_out)
            return false;
        edge = block->out;
    }
    return false;
}

static Facts add_gone(void *context, const Edge *edge, Facts gone)
{
    LaneAnalysis *analysis = context;
    if (!edge->fork || lanes_on(analysis, edge) == analysis->all)
        return gone;
    const Edge *other = edge->next_out ? edge->next_out : edge->from->out;
    return leads_to_end(analysis->flow, other) ? gone | (analysis->all & ~lanes_on(analysis, edge))
                                               : gone;
}

static LaneAnalysis *analysis_of(Flow *flow)
{
    if (flow->lanes)
        return flow->lanes;
    LaneAnalysis *analysis = flow->lanes = ARENA_NEW(flow->arena, LaneAnalysis);
    analysis->flow = flow;
    analysis->all = low_bits(flow->warp_width);
    analysis->forks =
        arena_allocate_zeroed(flow->arena, flow->block_count * sizeof *analysis->forks);
    analysis->present = dataflow_solve(
        flow, &(Problem){.boundary = analysis->all, .along = keep_present, .context = analysis});
    return analysis;
}

Lanes flow_present_lanes(Flow *flow, const Step *step)
{
    LaneAnalysis *analysis = analysis_of(flow);
    return dataflow_at_block(analysis->present, step->block) &
           lanes_under_guard(analysis, step, true);
}

Lanes flow_exited_lanes(Flow *flow, const Step *step)
{
    LaneAnalysis *analysis = analysis_of(flow);
    if (!analysis->gone)
        analysis->gone = dataflow_solve(flow, &(Problem){.along = add_gone, .context = analysis});
    return dataflow_at_block(analysis->gone, step->block);
}

const Step *flow_dividing_step(Flow *flow, const Step *step, Lanes absent)
{
    LaneAnalysis *analysis = analysis_of(flow);
    if (absent & ~lanes_under_guard(analysis, step, true))
        return step;
    const Block *block = step->block;
    for (unsigned i = 0; i < FURTHEST_GUARD && block->in; i++) {
        // The earliest predecessor in the text is not on a loop's way back.
        const Edge *edge = block->in;
        while (edge->next_in && i++ < FURTHEST_GUARD)
            edge = edge->next_in;
        if (absent & dataflow_at_block(analysis->present, edge->from))
            return edge->fork;
        block = edge->from;
    }
    return NULL;
}
