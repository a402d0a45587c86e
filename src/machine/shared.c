#include "machine/shared.h"

#include "machine/cost.h"
#include "machine/flag.h"

enum { WIDEST_PIECE = 16, WIDEST_NUMBER = 8 };

// The same for all who read these bytes before the next write.
static TermId unknown_content(Run *run, Place place)
{
    if (run->detail != DETAIL_DATA)
        return TERM_DATA;
    return term_of_fingerprint(key_with_number(shadow_version(run, place), place.block->lapses));
}

static Sum load(Run *run, Place place, unsigned size)
{
    Lanes buffer;
    WarpValue value =
        memory_load(&place.block->shared, place.offset, size, (Sum){0, TERM_DATA}, 1, &buffer);
    Sum sum = value_at(&value, 0);
    return sum.term == TERM_DATA && !sum.number ? (Sum){0, unknown_content(run, place)} : sum;
}

static void store(Place place, unsigned size, Sum sum)
{
    WarpValue value = value_uniform(sum);
    if (sum.term == TERM_DATA && !sum.number)
        memory_erase(&place.block->shared, place.offset, size);
    else
        memory_store(&place.block->shared, place.offset, size, &value, ALL_LANES);
}

bool shared_put_data(Run *run, Place place, uint32_t size, TermId data)
{
    run->stores++;
    if (data == TERM_DATA || size > WIDEST_PIECE) {
        memory_erase(&place.block->shared, place.offset, size);
        return false;
    }
    bool was_there = memory_holds(&place.block->shared, place.offset, size, (Sum){0, data});
    store(place, size, (Sum){0, data});
    return was_there;
}

TermId shared_fingerprint(Run *run, Place place, uint32_t size)
{
    uint64_t hash = 0;
    for (uint32_t end = place.offset + size; place.offset < end; place.offset += WIDEST_NUMBER) {
        Sum part = load(run, place, MIN(end - place.offset, WIDEST_NUMBER));
        hash = key_with_number(hash + part.term, part.number);
    }
    return term_of_fingerprint(hash);
}

static Sum unwritten(const Turn *turn, unsigned lane, Place place)
{
    Run *run = turn->run;
    if (run->may_be_written || turn->is_doubtful)
        return (Sum){0, unknown_content(run, place)};
    run->wants_data = true;
    if (run->detail != DETAIL_DATA)
        return (Sum){0, TERM_DATA};
    Finding *finding = run_report(run, RULE_UNINITIALIZED_READ, turn->step->span);
    if (finding) {
        finding->message = string_format(run->arena, "%s reads %s%s, which no thread has written",
                                         run_thread_name(run, turn->warp, lane),
                                         run_place_text(run, place.block, place.offset),
                                         run_round_text(run, turn_round(turn, lane)));
        finding->subject = layout_find(&run->subject->layout, place.offset)->start;
        finding->is_pending = true;
        finding_help(finding, "shared memory starts with whatever an earlier block left: write it "
                              "first, with a barrier after that, or do not read so far");
    }
    return (Sum){0, run_undefined(run, RULE_UNINITIALIZED_READ, turn->step->span)};
}

static Place element_place(const Transfer *transfer, Place place, unsigned element)
{
    return (Place){place.block, place.offset + element * transfer->size};
}

static Sum stored_sum(const Transfer *transfer, unsigned lane, unsigned element)
{
    Sum sum = value_at(&transfer->operands[element], lane);
    if (transfer->turn.is_doubtful || transfer->size > WIDEST_NUMBER)
        sum.term = transfer->turn.run->detail == DETAIL_DATA ? term_mix(0, sum) : TERM_DATA;
    return sum;
}

// Lanes that store the outcome of a shuffle to one address have mostly agreed on it.
static void store_lane(const Transfer *transfer, uint32_t access, unsigned lane, Place place)
{
    Run *run = transfer->turn.run;
    bool is_silent = run->detail == DETAIL_DATA;
    for (unsigned i = 0; run->follows_shared && i < transfer->count; i++) {
        Place element = element_place(transfer, place, i);
        Sum sum = stored_sum(transfer, lane, i);
        if (term_is_data(sum.term) && sum.term & TERM_EXCHANGED &&
            shadow_is_written_by(run, element, access))
            continue;
        is_silent =
            is_silent && memory_holds(&place.block->shared, element.offset, transfer->size, sum);
        store(element, transfer->size, sum);
    }
    shadow_touch(&transfer->turn, access, lane, place, transfer->size * transfer->count, is_silent);
    run->stores++;
}

static void load_lane(Transfer *transfer, uint32_t access, unsigned lane, Place place)
{
    const Turn *turn = &transfer->turn;
    bool was_written =
        shadow_touch(turn, access, lane, place, transfer->size * transfer->count, false);
    Sum undefined = was_written ? (Sum){0} : unwritten(turn, lane, place);
    for (unsigned i = 0; i < transfer->count; i++)
        if (transfer_wants(transfer, i))
            value_put(&transfer->results[i], lane,
                      was_written
                          ? load(turn->run, element_place(transfer, place, i), transfer->size)
                          : undefined);
}

static void update_lane(Transfer *transfer, uint32_t access, unsigned lane, Place place)
{
    const Turn *turn = &transfer->turn;
    Run *run = turn->run;
    IsaCalculation how = turn->step->calculation;
    how.input_bits = how.result_bits = (uint8_t)MIN(8 * transfer->size, 64);
    Sum old = load(run, place, transfer->size);
    if (!shadow_touch(turn, access, lane, place, transfer->size, false) &&
        how.operation != ISA_REPLACES)
        old = unwritten(turn, lane, place);
    Sum inputs[ISA_MAX_INPUTS] = {old, value_at(&transfer->operands[0], lane),
                                  value_at(&transfer->operands[1], lane)};
    Sum updated = {0, term_is_undefined(old.term) ? old.term : run_fresh_data(run)};
    if (how.operation == ISA_REPLACES && !turn->is_doubtful)
        updated = inputs[1];
    else if (how.operation && !turn->is_doubtful)
        updated = terms_calculate(run->terms, how, inputs);
    if (run->follows_shared)
        store(place, transfer->size, updated);
    run->stores += !sums_are_equal(old, updated);
    value_put(&transfer->results[0], lane, old);
}

static void miss_lane(Transfer *transfer, unsigned lane, AddressVerdict verdict)
{
    const Turn *turn = &transfer->turn;
    Run *run = turn->run;
    if (transfer->writes && verdict == ADDRESS_UNKNOWN)
        address_lose_track(turn);
    Sum address = value_at(&transfer->address, lane);
    for (unsigned i = 0; transfer->reads && i < transfer->count; i++) {
        TermId data = TERM_DATA;
        if (run->detail == DETAIL_DATA && verdict == ADDRESS_OUTSIDE)
            data = run_undefined(run, RULE_OUT_OF_BOUNDS, turn->step->span);
        else if (run->detail == DETAIL_DATA)
            data = transfer->writes ? run_fresh_data(run)
                                    : term_mix(0, (Sum){address.number + i, address.term});
        value_put(&transfer->results[i], lane, (Sum){0, data});
    }
}

// Data that the whole block reads from one place can be assumed, like a parameter.
static void assume_results(Transfer *transfer, Place place)
{
    const Turn *turn = &transfer->turn;
    for (unsigned i = 0; i < transfer->count; i++) {
        WarpValue *result = &transfer->results[i];
        Sum sum = value_at(result, first_lane(turn->lanes));
        if (!transfer_wants(transfer, i) || term_is_undefined(sum.term))
            continue;
        uint64_t version = shadow_version(turn->run, element_place(transfer, place, i));
        if (term_is_data(sum.term) && address_space(SPACE_NONE, sum) == SPACE_GLOBAL)
            sum = turn_input(turn, version + place.block->lapses, 8 * transfer->size);
        *result = value_uniform(sum);
    }
}

static Strength strength_of(const Transfer *transfer)
{
    if (transfer->turn.step->is_poll)
        return STRENGTH_POLL;
    return transfer->order > ORDER_VOLATILE ? STRENGTH_ATOMIC : (Strength)transfer->order;
}

void shared_transfer(Transfer *transfer)
{
    const Turn *turn = &transfer->turn;
    Lanes settled;
    bool is_common = transfer->address.spread == SPREAD_UNIFORM && !transfer->address.is_by_thread;
    address_settle(turn, &transfer->address, &settled);
    if (transfer->address.spread < SPREAD_SUMS && transfer->address.term &&
        turn->run->detail != DETAIL_DATA) {
        if (transfer->writes)
            address_lose_track(turn);
        return;
    }
    turn_touch(turn, value_at(&transfer->address, first_lane(turn->lanes)).number);
    uint32_t access = shadow_begin(turn, (Access){transfer->writes, strength_of(transfer)});
    const Tick *message = flag_message(transfer);
    turn->warp->makes_way |= message != NULL;
    uint32_t size = transfer->size * transfer->count;
    Extent extent = {size, size, transfer->writes};
    cost_of_shared(turn, &transfer->address, turn->lanes, size);
    for (unsigned i = 0; transfer->reads && i < transfer->count; i++)
        transfer->results[i] = value_in(&transfer->buffers[i]);

    Place place = {0};
    EACH_LANE (lane, turn->lanes) {
        AddressVerdict verdict =
            address_find(turn, lane, value_at(&transfer->address, lane), extent, &place);
        if (verdict != ADDRESS_FOUND) {
            miss_lane(transfer, lane, verdict);
            is_common = false;
            continue;
        }
        uint64_t flag = place.block->rank << RANK_SHIFT | place.offset;
        if (transfer->reads && transfer->order)
            flag_acquire(turn, lane_bit(lane), flag);
        if (!transfer->writes)
            load_lane(transfer, access, lane, place);
        else if (transfer->reads)
            update_lane(transfer, access, lane, place);
        else
            store_lane(transfer, access, lane, place);
        flag_release(turn->run, flag, message);
    }
    if (turn->step->is_poll &&
        term_is_data(value_at(transfer->results, first_lane(turn->lanes)).term))
        run_speculate(turn->run, turn->step->span,
                      "it waits for a flag whose value depends on data");
    if (is_common && !transfer->writes)
        assume_results(transfer, place);
}
