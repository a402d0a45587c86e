#include "machine/value.h"

void value_simplify(WarpValue *value, LaneMask lanes)
{
    if (value->spread <= SPREAD_UNIFORM)
        return;
    Sum first = value_at(value, first_lane(lanes));
    if (value->spread == SPREAD_SUMS) {
        EACH_LANE (lane, lanes)
            if (value->lanes->terms[lane] != first.term)
                return;
        value->term = first.term;
        value->spread = SPREAD_NUMBERS;
    }
    EACH_LANE (lane, first.term == TERM_DATA ? 0 : lanes)
        if (value->lanes->numbers[lane] != first.number)
            return;
    value->number = first.number;
    value->spread = SPREAD_UNIFORM;
}

LaneMask value_peers(const WarpValue *value, LaneMask lanes)
{
    Sum first = value_at(value, first_lane(lanes));
    EACH_LANE (lane, value->spread <= SPREAD_UNIFORM ? 0 : lanes) {
        Sum other = value_at(value, lane);
        if (other.number != first.number || other.term != first.term)
            lanes &= ~lane_bit(lane);
    }
    return lanes;
}

static void spread_out(Arena *arena, WarpValue *owner, Spread spread)
{
    if (!owner->lanes)
        owner->lanes = ARENA_NEW(arena, Lanes);
    if (owner->spread < SPREAD_NUMBERS)
        for (unsigned lane = 0; lane < WARP_SIZE; lane++)
            owner->lanes->numbers[lane] = owner->number;
    if (owner->spread < SPREAD_SUMS && spread == SPREAD_SUMS)
        for (unsigned lane = 0; lane < WARP_SIZE; lane++)
            owner->lanes->terms[lane] = owner->term;
    owner->spread = MAX(owner->spread, spread);
}

static void overwrite(Arena *arena, WarpValue *owner, const WarpValue *value)
{
    Lanes *own = owner->lanes;
    if (value->spread >= SPREAD_NUMBERS && own != value->lanes) {
        own = own ? own : ARENA_NEW(arena, Lanes);
        memcpy(own->numbers, value->lanes->numbers, sizeof own->numbers);
        if (value->spread == SPREAD_SUMS)
            memcpy(own->terms, value->lanes->terms, sizeof own->terms);
    }
    *owner = *value;
    owner->lanes = own;
}

void value_assign(Arena *arena, WarpValue *owner, const WarpValue *value, LaneMask lanes)
{
    if (lanes == ALL_LANES || owner->spread == SPREAD_UNSET) {
        overwrite(arena, owner, value);
        return;
    }
    owner->is_by_thread |= value->is_by_thread;
    bool has_one_term =
        MAX(owner->spread, value->spread) < SPREAD_SUMS && owner->term == value->term;
    if (has_one_term && MAX(owner->spread, value->spread) == SPREAD_UNIFORM &&
        owner->number == value->number)
        return;
    spread_out(arena, owner, has_one_term ? SPREAD_NUMBERS : SPREAD_SUMS);
    EACH_LANE (lane, lanes)
        value_put(owner, lane, value_at(value, lane));
}

static Sum forgotten(Sum sum, bool keeps_fingerprint)
{
    uint64_t hash = key_with_number(sum.term & ~TERM_EXCHANGED, 1);
    return (Sum){sum.number, keeps_fingerprint
                                 ? term_of_fingerprint(hash) | (sum.term & TERM_EXCHANGED)
                                 : TERM_DATA};
}

void value_forget(Arena *arena, WarpValue *owner, LaneMask lanes, bool keeps_fingerprints)
{
    Lanes buffer;
    WarpValue data = value_in(&buffer);
    if (owner->spread == SPREAD_UNSET)
        return;
    EACH_LANE (lane, lanes)
        value_put(&data, lane, forgotten(value_at(owner, lane), keeps_fingerprints));
    value_simplify(&data, lanes);
    value_assign(arena, owner, &data, lanes);
}

// One loop for each common operation, so that the compiler can unroll or vectorise it.
#define CALCULATE_LANES(fixed)                                                                     \
    case fixed:                                                                                    \
        how.operation = fixed;                                                                     \
        for (unsigned i = 0; i < WARP_SIZE; i++)                                                   \
            out[i] = isa_calculate(how, a[i], b[i], c[i], d[i]);                                   \
        break

INLINE_CALLEES static void calculate_numbers(IsaCalculation how, const WarpValue *inputs,
                                             uint64_t *restrict out)
{
    static const uint64_t zeros[WARP_SIZE];
    uint64_t copies[ISA_MAX_INPUTS][WARP_SIZE];
    const uint64_t *rows[ISA_MAX_INPUTS];
    for (unsigned i = 0; i < ISA_MAX_INPUTS; i++) {
        bool is_uniform = inputs[i].spread <= SPREAD_UNIFORM;
        rows[i] = !is_uniform ? inputs[i].lanes->numbers : inputs[i].number ? copies[i] : zeros;
        if (rows[i] == copies[i])
            for (unsigned lane = 0; lane < WARP_SIZE; lane++)
                copies[i][lane] = inputs[i].number;
    }
    const uint64_t *a = rows[0], *b = rows[1], *c = rows[2], *d = rows[3];
    switch (how.operation) {
        CALCULATE_LANES(ISA_CONVERTS);
        CALCULATE_LANES(ISA_ADDS);
        CALCULATE_LANES(ISA_SUBTRACTS);
        CALCULATE_LANES(ISA_MULTIPLIES);
        CALCULATE_LANES(ISA_SHIFTS_LEFT);
        CALCULATE_LANES(ISA_SHIFTS_RIGHT);
        CALCULATE_LANES(ISA_ANDS);
        CALCULATE_LANES(ISA_ORS);
        CALCULATE_LANES(ISA_XORS);
        CALCULATE_LANES(ISA_COMPARES);
    default:
        for (unsigned i = 0; i < WARP_SIZE; i++)
            out[i] = isa_calculate(how, a[i], b[i], c[i], d[i]);
    }
}

static void gather(const WarpValue *inputs, unsigned lane, Sum *sums)
{
    for (unsigned i = 0; i < ISA_MAX_INPUTS; i++)
        sums[i] = value_at(&inputs[i], lane);
}

// Whether all lanes of the result have the term that the first has.
static bool has_one_term(IsaCalculation how, const WarpValue *inputs, const Sum *first)
{
    bool is_scaled = how.operation == ISA_MULTIPLIES || how.operation == ISA_SHIFTS_LEFT;
    if (!(first[0].term | first[1].term | first[2].term | first[3].term))
        return true;
    return terms_are_linear(how, first) &&
           !(is_scaled && first[0].term && inputs[1].spread > SPREAD_UNIFORM);
}

// Data without a fingerprint swallows all else, unless some lanes' other input can settle it.
static bool is_swallowed(IsaCalculation how, const WarpValue *inputs)
{
    bool may_be_settled =
        how.operation == ISA_SELECTS || (how.result_bits == 1 && how.operation != ISA_COMPARES);
    for (unsigned i = 0; i < ISA_MAX_INPUTS; i++)
        if (inputs[i].spread < SPREAD_SUMS && inputs[i].term == TERM_DATA &&
            (!may_be_settled || (i == 2 && how.operation == ISA_SELECTS)))
            return true;
    return false;
}

WarpValue value_calculate(Terms *terms, IsaCalculation how, WarpValue inputs[ISA_MAX_INPUTS],
                          LaneMask lanes, Lanes *buffer)
{
    if (how.operation == ISA_MULTIPLIES && inputs[0].spread == SPREAD_UNIFORM && !inputs[0].term) {
        WarpValue factor = inputs[0];
        inputs[0] = inputs[1];
        inputs[1] = factor;
    }
    unsigned spread = SPREAD_UNIFORM;
    bool is_by_thread = false;
    for (unsigned i = 0; i < ISA_MAX_INPUTS; i++) {
        if (inputs[i].spread == SPREAD_SUMS || lanes != ALL_LANES)
            value_simplify(&inputs[i], lanes);
        spread = MAX(spread, inputs[i].spread);
        is_by_thread |= inputs[i].is_by_thread;
    }
    Sum sums[ISA_MAX_INPUTS];
    gather(inputs, first_lane(lanes), sums);
    WarpValue result = value_uniform(terms_calculate(terms, how, sums));
    if (spread == SPREAD_UNIFORM || is_swallowed(how, inputs)) {
        result.term = spread == SPREAD_UNIFORM ? result.term : TERM_DATA;
    } else if (spread == SPREAD_NUMBERS && has_one_term(how, inputs, sums)) {
        result.spread = SPREAD_NUMBERS;
        result.lanes = buffer;
        calculate_numbers(terms_linear_part(how, sums), inputs, buffer->numbers);
        terms->work += 3;
    } else {
        result = value_in(buffer);
        EACH_LANE (lane, lanes) {
            gather(inputs, lane, sums);
            value_put(&result, lane, terms_calculate(terms, how, sums));
        }
        terms->work += count_lanes(lanes);
    }
    value_simplify(&result, lanes);
    result.is_by_thread = is_by_thread;
    return result;
}
