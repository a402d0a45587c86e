#include "machine/compute.h"

#include "machine/address.h"
#include "machine/decide.h"

static WarpValue calculate(const Turn *turn, IsaOperation operation, WarpValue a, WarpValue b,
                           WarpValue c, Lanes *buffer)
{
    uint8_t bits = turn->step->args->bits;
    WarpValue inputs[ISA_MAX_INPUTS] = {a, b, c};
    return value_calculate(turn->run->terms, (IsaCalculation){operation, KIND_UNSIGNED, bits, bits},
                           inputs, turn->lanes, buffer);
}

// A thread's index that is clamped to an assumed size is a bounds check too, and on its working
// side the index stays known.
static bool passes_clamp(const Turn *turn, const WarpValue *inputs, WarpValue *result)
{
    IsaCalculation how = turn->step->calculation;
    unsigned limit = inputs[0].term ? 0 : 1;
    const WarpValue *index = &inputs[1 - limit];
    if (how.operation != ISA_TAKES_MINIMUM ||
        MAX(inputs[0].spread, inputs[1].spread) == SPREAD_SUMS || index->term ||
        !index->is_by_thread || !term_is_expression(inputs[limit].term))
        return false;
    Lanes buffer;
    WarpValue sides[ISA_MAX_INPUTS] = {*index, inputs[limit],
                                       value_known(ISA_IF_LESS | ISA_IF_EQUAL)};
    IsaCalculation compare = {ISA_COMPARES, how.kind, how.input_bits, 1};
    WarpValue fits = value_calculate(turn->run->terms, compare, sides, turn->lanes, &buffer);
    if (decide(turn, &fits, (Wish){true, true, true}).holds != turn->lanes)
        return false;
    *result = *index;
    return true;
}

void compute_calculation(const Turn *turn)
{
    const Step *step = turn->step;
    WarpValue inputs[ISA_MAX_INPUTS] = {{0}};
    Lanes buffer;
    bool is_plain = true;
    for (unsigned i = 0; i < step->input_count; i++) {
        inputs[i] = turn_read(turn, &step->args[1 + i], &buffer);
        is_plain &= inputs[i].spread == SPREAD_UNIFORM && !inputs[i].term;
    }
    WarpValue result = inputs[0];
    if (is_plain) {
        result.number = isa_calculate(step->calculation, inputs[0].number, inputs[1].number,
                                      inputs[2].number, inputs[3].number);
        result.is_by_thread |=
            inputs[1].is_by_thread | inputs[2].is_by_thread | inputs[3].is_by_thread;
    } else if (step->calculation.operation != ISA_COPIES && !passes_clamp(turn, inputs, &result)) {
        Lanes computed;
        result =
            value_calculate(turn->run->terms, step->calculation, inputs, turn->lanes, &computed);
        turn_write(turn, step->args, &result);
        return;
    }
    turn_write(turn, step->args, &result);
}

static TermId mix_inputs(const Turn *turn, TermId start, WarpValue *mixed)
{
    EACH_LANE (lane, turn->lanes)
        value_put(mixed, lane, (Sum){0, start});
    STEP_EACH_INPUT (arg, turn->step) {
        Lanes buffer;
        WarpValue input = turn_read(turn, arg, &buffer);
        EACH_LANE (lane, turn->lanes)
            mixed->lanes->terms[lane] = term_mix(mixed->lanes->terms[lane], value_at(&input, lane));
        turn->run->terms->work += count_lanes(turn->lanes) / 4;
    }
    uint64_t all = 0;
    EACH_LANE (lane, turn->lanes)
        all = key_with_number(all, mixed->lanes->terms[lane]);
    return term_of_fingerprint(all);
}

// The result of an instruction of the whole warp depends on the inputs of all lanes.
void compute_data(const Turn *turn)
{
    const Step *step = turn->step;
    if (turn->run->detail != DETAIL_DATA || step->effects & EFFECT(VARIES)) {
        turn_write_data(turn, 0);
        return;
    }
    Lanes buffer;
    WarpValue mixed = value_in(&buffer);
    Slice opcode = source_slice(turn->run->subject->module->source, step->span);
    TermId of_warp = mix_inputs(turn, term_of_fingerprint(key_with_text(0, opcode)), &mixed);
    STEP_EACH_RESULT (result, step) {
        EACH_LANE (lane, turn->lanes) {
            buffer.numbers[lane] = (uint64_t)(result - step->args);
            if (step->effects & EFFECT(NEEDS_WHOLE_WARP))
                value_put(&mixed, lane, (Sum){buffer.numbers[lane] * WARP_SIZE + lane, of_warp});
        }
        WarpValue simple = mixed;
        value_simplify(&simple, turn->lanes);
        turn_write(turn, result, &simple);
    }
}

static Sum test_window(Space wanted, Sum address)
{
    Space space = address_space(SPACE_NONE, address);
    bool is_in_doubt = space == SPACE_GLOBAL && term_is_data(address.term);
    return (Sum){space == wanted, is_in_doubt ? TERM_DATA : 0};
}

void compute_address(const Turn *turn)
{
    const uint64_t rank_field = (uint64_t)(MAX_CLUSTER_BLOCKS - 1) << RANK_SHIFT;
    const Arg *arg = step_input(turn->step, 0);
    Lanes buffers[3];
    WarpValue address = turn_read(turn, arg, &buffers[0]), result = value_in(&buffers[1]);
    EACH_LANE (lane, turn->lanes) {
        Sum sum = value_at(&address, lane);
        if (turn->step->action == ACTION_TESTS_WINDOW)
            sum = test_window(arg->space, sum);
        else if (turn->step->action == ACTION_GIVES_OWNER)
            sum = (Sum){(sum.number & rank_field) >> RANK_SHIFT};
        else
            sum.number = (sum.number & ~rank_field) | MAPPED_ADDRESS;
        value_put(&result, lane, sum);
    }
    value_simplify(&result, turn->lanes);
    result.is_by_thread = address.is_by_thread;
    if (turn->step->action == ACTION_MAPS_ADDRESS && turn->step->args->kind)
        result = calculate(turn, ISA_MULTIPLIES, turn_read(turn, step_input(turn->step, 1), NULL),
                           value_known(1 << RANK_SHIFT), result, &buffers[2]);
    turn_write(turn, turn->step->args, &result);
}

static uint32_t size_along(Shape shape, unsigned axis)
{
    return axis == 0 ? shape.x : axis == 1 ? shape.y : axis == 2 ? shape.z : 1;
}

static uint32_t position_along(Shape shape, unsigned axis, uint32_t index)
{
    uint32_t before = axis == 0 ? 1 : axis == 1 ? shape.x : shape.x * shape.y;
    return axis > 2 ? 0 : index / before % size_along(shape, axis);
}

// The grid is given by the clusters before this one, and by those from it on.
static WarpValue grid_input(const Turn *turn, unsigned axis, bool is_rest)
{
    static const char *const NAMES[2][3] = {
        {"the grid position x", "the grid position y", "the grid position z"},
        {"the rest of the grid in x", "the rest of the grid in y", "the rest of the grid in z"}};
    axis = MIN(axis, 2);
    Input input = {INPUT_GRID, 16, NAMES[is_rest][axis], .span = turn->step->span};
    return value_uniform((Sum){is_rest, terms_input(turn->run->terms, 2 * axis + is_rest, input)});
}

static WarpValue grid_value(const Turn *turn, unsigned axis)
{
    Shape cluster = turn->run->launch->cluster;
    IsaAction action = turn->step->action;
    WarpValue none = value_known(0), clusters = grid_input(turn, axis, false);
    if (action == ACTION_GIVES_GRID_SHAPE || action == ACTION_GIVES_CLUSTER_COUNT)
        clusters = calculate(turn, ISA_ADDS, clusters, grid_input(turn, axis, true), none, NULL);
    if (action == ACTION_GIVES_CLUSTER_INDEX || action == ACTION_GIVES_CLUSTER_COUNT)
        return clusters;
    uint32_t position = position_along(cluster, axis, turn->warp->block->rank);
    return calculate(turn, ISA_MULTIPLIES, clusters, value_known(size_along(cluster, axis)),
                     value_known(action == ACTION_GIVES_BLOCK_INDEX ? position : 0), NULL);
}

static WarpValue lane_value(const Turn *turn, unsigned argument, Lanes *buffer)
{
    WarpValue value = {.spread = SPREAD_NUMBERS, .is_by_thread = true, .lanes = buffer};
    Shape block = turn->run->launch->block;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        LaneMask own = lane_bit(lane), below = own - 1;
        if (turn->step->action == ACTION_GIVES_THREAD_INDEX)
            buffer->numbers[lane] =
                position_along(block, argument, turn->warp->index * WARP_SIZE + lane);
        else if (turn->step->action == ACTION_GIVES_LANE)
            buffer->numbers[lane] = lane;
        else
            buffer->numbers[lane] = (argument & ISA_IF_LESS ? below : 0) |
                                    (argument & ISA_IF_EQUAL ? own : 0) |
                                    (argument & ISA_IF_GREATER ? ~(below | own) : 0);
    }
    if (turn->run->detail == DETAIL_ORDER)
        turn->run->subject->thread_axes |= step_traits(turn->step);
    if (turn->step->action == ACTION_GIVES_THREAD_INDEX && size_along(block, argument) == 1)
        return value_known(0);
    turn->run->terms->work += 8;
    value_simplify(&value, ALL_LANES);
    return value;
}

static WarpValue dynamic_size(const Turn *turn)
{
    const Launch *launch = turn->run->launch;
    Input input = {INPUT_PARAMETER, 32, "the size of dynamic shared memory",
                   .span = turn->step->span, .value = 1 << 16};
    return launch->shared_origin
               ? value_known(launch->shared)
               : value_uniform((Sum){0, terms_input(turn->run->terms, UINT64_MAX, input)});
}

static WarpValue special_value(const Turn *turn, Lanes *buffer)
{
    const Launch *launch = turn->run->launch;
    unsigned axis = step_constant(turn->step, 0);
    switch (turn->step->action) {
    case ACTION_GIVES_THREAD_INDEX:
    case ACTION_GIVES_LANE:
    case ACTION_GIVES_LANE_MASK:
        return lane_value(turn, axis, buffer);
    case ACTION_GIVES_BLOCK_SHAPE:
        return value_known(size_along(launch->block, axis));
    case ACTION_GIVES_CLUSTER_POSITION:
        return value_known(position_along(launch->cluster, axis, turn->warp->block->rank));
    case ACTION_GIVES_CLUSTER_SHAPE:
        return value_known(size_along(launch->cluster, axis));
    case ACTION_GIVES_CLUSTER_RANK:
        return value_known(turn->warp->block->rank);
    case ACTION_GIVES_CLUSTER_SIZE:
        return value_known(turn->run->block_count);
    case ACTION_GIVES_DYNAMIC_SIZE:
        return dynamic_size(turn);
    case ACTION_GIVES_ACTIVE_LANES:
        return (WarpValue){turn->lanes, turn->is_doubtful ? TERM_DATA : 0, SPREAD_UNIFORM, true};
    default:
        return grid_value(turn, axis);
    }
}

void compute_special(const Turn *turn)
{
    Lanes buffer;
    if (!turn->step->args->kind)
        return;
    WarpValue value = special_value(turn, &buffer);
    turn_write(turn, turn->step->args, &value);
}
