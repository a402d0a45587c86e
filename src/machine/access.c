#include "machine/access.h"

#include "machine/cost.h"
#include "machine/flag.h"
#include "machine/shared.h"

// How far a store at an unknown index is taken to reach.
enum { LONGEST_ARRAY = 1024 };

static WarpValue convert(const Turn *turn, WarpValue value, IsaCalculation how, Lanes *buffer)
{
    WarpValue inputs[ISA_MAX_INPUTS] = {value};
    return value_calculate(turn->run->terms, how, inputs, turn->lanes, buffer);
}

static void read_data(Transfer *transfer)
{
    const Turn *turn = &transfer->turn;
    bool has_fingerprints = turn->run->detail == DETAIL_DATA;
    for (unsigned i = 0; i < transfer->count; i++) {
        WarpValue *result = &transfer->results[i];
        *result = (WarpValue){0, TERM_DATA, SPREAD_UNIFORM, true};
        if (!has_fingerprints || !transfer_wants(transfer, i))
            continue;
        *result = value_in(&transfer->buffers[i]);
        EACH_LANE (lane, turn->lanes) {
            uint64_t place = terms_signature(turn->run->terms, value_at(&transfer->address, lane));
            TermId data =
                term_of_fingerprint(key_with_number(place + (uint64_t)i * transfer->size, 0));
            value_put(result, lane, (Sum){0, transfer->writes ? run_fresh_data(turn->run) : data});
        }
        turn->run->terms->work += count_lanes(turn->lanes) / 2;
    }
}

static bool is_common(const Transfer *transfer)
{
    return transfer->address.spread == SPREAD_UNIFORM && !transfer->address.is_by_thread &&
           !term_is_data(transfer->address.term);
}

// What all threads load from one address is an input. An atomic operation or a poll gives a new
// one each time.
static void global_transfer(Transfer *transfer)
{
    const Turn *turn = &transfer->turn;
    Run *run = turn->run;
    if (transfer->order && transfer->reads)
        flag_acquire(turn, turn->lanes, GLOBAL_FLAG);
    flag_release(run, GLOBAL_FLAG, flag_message(transfer));
    for (unsigned i = 0; transfer->writes && i < transfer->count; i++)
        turn_use(turn, &transfer->operands[i]);
    // A generic address that came from data may have led to shared memory.
    if (transfer->writes && step_input(turn->step, ACCESS_ADDRESS)->space == SPACE_NONE)
        run->may_be_written |=
            term_is_data(value_at(&transfer->address, first_lane(turn->lanes)).term);
    if (!transfer->reads)
        return;
    if (!is_common(transfer) || (transfer->writes && !is_single_lane(turn->lanes))) {
        read_data(transfer);
        return;
    }
    uint64_t key = terms_signature(run->terms, value_at(&transfer->address, 0));
    if (transfer->writes || turn->step->is_poll)
        key = key_with_number(key + turn_occurrence(turn), turn->step->span.start) +
              (transfer->writes ? turn->warp->timeline.warp : 0);
    for (unsigned i = 0; i < transfer->count; i++)
        if (transfer_wants(transfer, i))
            transfer->results[i] = value_uniform(
                turn_input(turn, key + (uint64_t)i * transfer->size, 8 * transfer->size));
}

static Sum parameter_at(const Turn *turn, uint32_t offset, unsigned size)
{
    const Subject *subject = turn->run->subject;
    const uint64_t *given = map_find(&subject->parameters, offset);
    unsigned bits = MIN(8 * size, 64);
    if (given)
        return (Sum){*given & bits_mask(bits)};
    const KernelParameter *parameters = subject->kernel->kernel_parameters.items;
    uint32_t before;
    BISECT(before, subject->kernel->kernel_parameters.count, i, parameters[i].offset <= offset);
    if (!before)
        return (Sum){0, TERM_DATA};
    const KernelParameter *parameter = &parameters[before - 1];
    given = map_find(&subject->parameters, parameter->offset);
    if (given && parameter->size <= sizeof *given && offset - parameter->offset < parameter->size)
        return (Sum){*given >> 8 * (offset - parameter->offset) & bits_mask(bits)};
    Input input = {INPUT_PARAMETER,  (uint8_t)bits, NULL, before - 1, offset - parameter->offset,
                   turn->step->span, .value = 1};
    return (Sum){0, terms_input(turn->run->terms, (uint64_t)offset << 8 | size, input)};
}

static void parameter_transfer(Transfer *transfer)
{
    if (transfer->address.spread != SPREAD_UNIFORM || transfer->address.term) {
        global_transfer(transfer);
        return;
    }
    uint32_t offset = (uint32_t)transfer->address.number - PARAMETER_WINDOW;
    for (unsigned i = 0; transfer->reads && i < transfer->count; i++)
        if (transfer_wants(transfer, i))
            transfer->results[i] = value_uniform(
                parameter_at(&transfer->turn, offset + i * transfer->size, transfer->size));
}

static void forget_array(const Turn *turn, uint32_t address, LaneMask lanes)
{
    const Frame *frame = turn->path->frame;
    while (frame && frame->base > address)
        frame = frame->caller;
    if (frame && address < frame->end)
        memory_forget(&turn->warp->local, address, MIN(frame->end - address, LONGEST_ARRAY), lanes,
                      true);
}

static void local_store(const Transfer *transfer, uint32_t address, LaneMask lanes)
{
    const Turn *turn = &transfer->turn;
    Guess *guess = turn->path->guess;
    uint32_t size = transfer->count * transfer->size;
    bool is_whole = lanes == turn->warp->timeline.live ||
                    (lanes == turn->path->frame->lanes && address >= turn->path->frame->base &&
                     turn->warp->path_count == 1);
    for (unsigned i = 0; i < transfer->count; i++)
        memory_store(&turn->warp->local, address + i * transfer->size, transfer->size,
                     &transfer->operands[i], is_whole ? ALL_LANES : lanes);
    if (turn->is_doubtful && !guess)
        memory_forget(&turn->warp->local, address, size, lanes, false);
    else if (guess && address < guess->frame->end)
        VECTOR_PUSH(turn->run->arena, &guess->stores, (Span){address, address + size});
}

static void local_load(Transfer *transfer, uint32_t address, LaneMask lanes)
{
    const Turn *turn = &transfer->turn;
    for (unsigned i = 0; i < transfer->count; i++) {
        if (!transfer_wants(transfer, i))
            continue;
        Lanes buffer;
        WarpValue value =
            memory_load(&turn->warp->local, address + i * transfer->size, transfer->size, (Sum){0},
                        lanes, lanes == turn->lanes ? &transfer->buffers[i] : &buffer);
        if (lanes == turn->lanes) {
            transfer->results[i] = value;
            continue;
        }
        transfer->results[i].lanes = &transfer->buffers[i];
        value_assign(turn->run->arena, &transfer->results[i], &value, lanes);
    }
}

static void local_transfer(Transfer *transfer)
{
    const Turn *turn = &transfer->turn;
    bool is_known = transfer->address.spread < SPREAD_SUMS && !transfer->address.term;
    if (transfer->reads && (!is_known || transfer->address.spread != SPREAD_UNIFORM))
        read_data(transfer);
    for (LaneMask rest = turn->lanes, peers; rest; rest &= ~peers) {
        peers = value_peers(&transfer->address, rest);
        Sum address = value_at(&transfer->address, first_lane(rest));
        uint64_t offset = address.number - LOCAL_WINDOW;
        if (offset >= turn->path->frame->end)
            continue;
        if (transfer->writes && (address.term || transfer->reads))
            forget_array(turn, (uint32_t)offset, peers);
        else if (transfer->writes)
            local_store(transfer, (uint32_t)offset, peers);
        else if (!address.term)
            local_load(transfer, (uint32_t)offset, peers);
        turn->run->terms->work += transfer->count;
    }
}

static void write_results(const Transfer *transfer)
{
    const Turn *turn = &transfer->turn;
    unsigned bits = MIN(8 * transfer->size, 64);
    bool is_signed = !transfer->writes && step_constant(turn->step, ACCESS_IS_SIGNED);
    for (unsigned i = 0; i < transfer->count; i++) {
        if (!transfer_wants(transfer, i))
            continue;
        const Arg *result = &turn->step->args[i];
        WarpValue value = transfer->results[i];
        Lanes buffer;
        value_simplify(&value, turn->lanes);
        if (result->bits != bits)
            value = convert(turn, value,
                            (IsaCalculation){ISA_CONVERTS, is_signed ? KIND_SIGNED : KIND_UNSIGNED,
                                             (uint8_t)bits, result->bits},
                            &buffer);
        turn_write(turn, result, &value);
    }
}

static void read_operands(Transfer *transfer, Lanes *buffers)
{
    const Turn *turn = &transfer->turn;
    uint8_t bits = (uint8_t)MIN(8 * transfer->size, 64);
    for (unsigned i = 0; i < (transfer->reads ? MAX(transfer->count, 2) : transfer->count); i++) {
        const Arg *arg = step_input(turn->step, ACCESS_VALUES + i);
        WarpValue value = turn_read(turn, arg, &buffers[i]);
        if (!arg->kind)
            value.term = transfer->reads && i ? 0 : TERM_DATA;
        else if (arg->bits != bits)
            value = convert(turn, value, (IsaCalculation){ISA_CONVERTS, KIND_UNSIGNED, bits, bits},
                            &buffers[i]);
        transfer->operands[i] = value;
    }
}

// Those of the lanes whose address leads to the same memory as the first's.
static LaneMask lanes_in_space(const WarpValue *address, Space named, Space space, LaneMask lanes)
{
    EACH_LANE (lane, address->spread > SPREAD_UNIFORM && named == SPACE_NONE ? lanes : 0)
        if (address_space(named, value_at(address, lane)) != space)
            lanes &= ~lane_bit(lane);
    return lanes;
}

static void transfer_in(Transfer *transfer, Space space)
{
    value_simplify(&transfer->address, transfer->turn.lanes);
    for (unsigned i = 0; i < transfer->count; i++)
        transfer->results[i] = (WarpValue){0, TERM_DATA, SPREAD_UNIFORM, true};
    if (space == SPACE_GLOBAL)
        cost_of_global(&transfer->turn, &transfer->address, transfer->size * transfer->count);
    else if (space == SPACE_LOCAL)
        cost_of_local(&transfer->turn, &transfer->address);
    if (space == SPACE_SHARED)
        shared_transfer(transfer);
    else if (space == SPACE_LOCAL)
        local_transfer(transfer);
    else if (space == SPACE_PARAM)
        parameter_transfer(transfer);
    else
        global_transfer(transfer);
    write_results(transfer);
}

void access_run(const Turn *turn)
{
    const Step *step = turn->step;
    Lanes address_buffer, operand_buffers[MAX_ELEMENTS], result_buffers[MAX_ELEMENTS];
    const Arg *arg = step_input(step, ACCESS_ADDRESS);
    Transfer transfer;
    transfer.turn = *turn;
    transfer.size = MAX(step_constant(step, ACCESS_BITS) / 8, 1);
    transfer.order = step_constant(step, ACCESS_ORDER);
    transfer.reads = step->action != ACTION_STORES;
    transfer.writes = step->action != ACTION_LOADS;
    transfer.count = transfer.reads ? step->result_count : step->input_count - ACCESS_VALUES;
    transfer.count = MIN(MAX(transfer.count, 1), MAX_ELEMENTS);
    transfer.buffers = result_buffers;
    if (transfer.writes)
        read_operands(&transfer, operand_buffers);

    WarpValue address = turn_read(turn, arg, &address_buffer);
    if (!arg->kind)
        address.term = TERM_DATA;
    turn_use(turn, &address);
    for (LaneMask rest = turn->lanes; rest; rest &= ~transfer.turn.lanes) {
        Space space = address_space(arg->space, value_at(&address, first_lane(rest)));
        transfer.turn.lanes = lanes_in_space(&address, arg->space, space, rest);
        transfer.address = address;
        if (transfer.order && flag_poll_waits(&transfer, space))
            return;
        transfer_in(&transfer, space);
    }
}

void access_fence(const Turn *turn)
{
    if (turn->step->effects & EFFECT(FENCES_PROXY))
        shadow_fence_proxy(turn);
    else
        flag_fence(turn);
}
