#include "machine/term.h"

#include <assert.h>

// A deeper expression, as a loop builds one, becomes data. This bounds the recursion.
enum { DEEPEST_TERM = 200 };

void terms_start(Terms *terms, Arena *arena)
{
    *terms = (Terms){arena, .epoch = 1};
    VECTOR_PUSH(arena, &terms->terms, (Term){.is_pinned = true});
}

// The map holds indices where it expects pointers, which spares an allocation for each term.
static TermId add_term(Terms *terms, void **slot, Term term)
{
    TermId id = terms->terms.count;
    VECTOR_PUSH(terms->arena, &terms->terms, term);
    *slot = (void *)(uintptr_t)id; // NOLINT(performance-no-int-to-ptr)
    terms->work += 8;
    return id;
}

TermId terms_input(Terms *terms, uint64_t key, Input input)
{
    void **slot = map_slot(terms->arena, &terms->by_key, key_with_number(key, input.kind));
    if (*slot)
        return (TermId)(uintptr_t)*slot;
    uint32_t index = terms->inputs.count;
    VECTOR_PUSH(terms->arena, &terms->inputs, input);
    return add_term(terms, slot,
                    (Term){.input_kinds = (uint8_t)input.kind,
                           .input = index,
                           .support = UINT64_C(1) << index % 64,
                           .signature = key_with_number(key, 0) >> 44});
}

uint64_t terms_signature(const Terms *terms, Sum sum)
{
    if (term_is_data(sum.term))
        return key_with_number(sum.term, 0) + sum.number;
    return terms->terms.items[sum.term].signature + sum.number;
}

static uint64_t hash_of(IsaCalculation how, const Sum *inputs)
{
    const uint64_t odd = 0x9E3779B97F4A7C15U;
    uint32_t packed;
    memcpy(&packed, &how, sizeof packed);
    uint64_t parts[ISA_MAX_INPUTS];
    for (unsigned i = 0; i < ISA_MAX_INPUTS; i++) {
        parts[i] = ((inputs[i].number + 1) * odd + (inputs[i].term & ~TERM_EXCHANGED)) * odd;
        parts[i] ^= parts[i] >> 29;
    }
    bool commutes = how.operation == ISA_ADDS || how.operation == ISA_MULTIPLIES ||
                    how.operation == ISA_TAKES_MINIMUM || how.operation == ISA_TAKES_MAXIMUM ||
                    (how.operation >= ISA_ANDS && how.operation <= ISA_XORS);
    uint64_t hash = (parts[0] * (commutes ? 1 : 3) + parts[1] + packed) * odd;
    return (((hash ^ hash >> 32) + parts[2]) * odd + parts[3]) * odd;
}

// Operations on bits are how programs discard what is undefined.
static bool spreads_undefined(IsaOperation operation)
{
    return operation <= ISA_TAKES_REMAINDER || operation == ISA_XORS ||
           operation == ISA_TAKES_MINIMUM || operation == ISA_TAKES_MAXIMUM;
}

static TermId data_term(IsaCalculation how, const Sum *inputs)
{
    TermId marks = 0;
    for (unsigned i = 0; i < ISA_MAX_INPUTS; i++) {
        TermId term = inputs[i].term;
        if (term == TERM_DATA || (term_is_undefined(term) && spreads_undefined(how.operation)))
            return term;
        marks |= term & TERM_EXCHANGED;
    }
    return term_of_fingerprint(hash_of(how, inputs)) | marks;
}

TermId term_mix(TermId mixed, Sum input)
{
    if (term_is_undefined(mixed) || term_is_undefined(input.term))
        return term_is_undefined(mixed) ? mixed : input.term;
    // Sums of floats commute, so the order of the inputs must not count.
    uint64_t hash = key_with_number(input.term & ~TERM_EXCHANGED, input.number) >> 8;
    return TERM_DATA | ((mixed | input.term) & TERM_EXCHANGED) |
           ((mixed + ((uint32_t)hash << 1)) & TERM_FINGERPRINT) | 1;
}

static TermId term_of(Terms *terms, IsaCalculation how, const Sum *inputs)
{
    if (term_is_data(inputs[0].term | inputs[1].term | inputs[2].term | inputs[3].term))
        return data_term(how, inputs);
    uint64_t hash = hash_of(how, inputs);
    void **slot = map_slot(terms->arena, &terms->by_key, hash);
    terms->work += 2;
    if (*slot)
        return (TermId)(uintptr_t)*slot;
    Term term = {how, .is_pinned = true};
    uint64_t signatures[ISA_MAX_INPUTS];
    for (unsigned i = 0; i < ISA_MAX_INPUTS; i++) {
        const Term *operand = &terms->terms.items[inputs[i].term];
        term.operands[i] = inputs[i];
        term.is_pinned &= operand->is_pinned;
        term.support |= operand->support;
        term.input_kinds |= operand->input_kinds;
        term.depth = (uint8_t)MAX(term.depth, operand->depth + 1);
        signatures[i] = terms_signature(terms, inputs[i]);
    }
    term.signature = isa_calculate(how, signatures[0], signatures[1], signatures[2], signatures[3]);
    return term.depth > DEEPEST_TERM ? term_of_fingerprint(hash) : add_term(terms, slot, term);
}

bool terms_are_linear(IsaCalculation how, const Sum inputs[ISA_MAX_INPUTS])
{
    // An index is taken not to overflow, so its parts can be widened one by one.
    bool can_widen = how.result_bits <= how.input_bits || how.input_bits >= 32;
    switch (how.operation) {
    case ISA_COPIES:
    case ISA_ADDS:
    case ISA_SUBTRACTS:
        return true;
    case ISA_XORS:
        return how.result_bits == 1;
    case ISA_CONVERTS:
        return can_widen;
    case ISA_MULTIPLIES:
        return !(inputs[0].term || inputs[1].term) || (!inputs[1].term && can_widen);
    case ISA_SHIFTS_LEFT:
        return !inputs[1].term;
    default:
        return false;
    }
}

IsaCalculation terms_linear_part(IsaCalculation how, const Sum inputs[ISA_MAX_INPUTS])
{
    // The known part may be negative though the sum is not. A large factor must stay unsigned.
    if (inputs[0].term && !(inputs[1].number >> 31))
        how.kind = KIND_SIGNED;
    return how;
}

static TermId linear_term(Terms *terms, IsaCalculation how, const Sum *inputs)
{
    TermId a = inputs[0].term, b = inputs[1].term, c = inputs[2].term;
    switch (how.operation) {
    case ISA_COPIES:
        return a;
    case ISA_CONVERTS:
        if (how.result_bits <= how.input_bits || term_is_data(a))
            return a;
        return term_of(terms, how, (Sum[ISA_MAX_INPUTS]){{0, a}});
    case ISA_MULTIPLIES:
    case ISA_SHIFTS_LEFT:
        if (!a || (how.operation == ISA_MULTIPLIES && !inputs[1].number))
            return c;
        return term_of(terms, how, (Sum[ISA_MAX_INPUTS]){{0, a}, inputs[1], {0, c}});
    case ISA_SUBTRACTS:
        if (!b || (a == b && a != TERM_DATA))
            return b ? 0 : a;
        break;
    default:
        if (!a || !b)
            return a | b;
    }
    return term_of(terms, how, (Sum[ISA_MAX_INPUTS]){{0, a}, {0, b}});
}

// Keeps the known part of the first, so that a choice between pointers still shows their window.
static Sum select_between(Terms *terms, IsaCalculation how, const Sum *inputs)
{
    Sum a = inputs[0], b = inputs[1], condition = inputs[2];
    uint64_t mask = bits_mask(how.result_bits);
    if (!condition.term || sums_are_equal(a, b)) {
        Sum chosen = condition.number & 1 ? a : b;
        return (Sum){chosen.number & mask, chosen.term};
    }
    Sum rest[ISA_MAX_INPUTS] = {{0, a.term}, {b.number - a.number, b.term}, condition};
    return (Sum){a.number & mask, term_of(terms, how, rest)};
}

// Where one known input settles an and or an or, or leaves the other as it is.
static bool simplify_logic(IsaCalculation how, const Sum *inputs, Sum *result)
{
    if ((how.operation != ISA_ANDS && how.operation != ISA_ORS) ||
        (inputs[0].term && inputs[1].term))
        return false;
    uint64_t mask = bits_mask(how.result_bits);
    uint64_t known = inputs[inputs[0].term != 0].number & mask;
    uint64_t neutral = how.operation == ISA_ANDS ? mask : 0;
    *result = known == neutral ? inputs[!inputs[0].term] : (Sum){known};
    return known == 0 || known == mask;
}

Sum terms_calculate(Terms *terms, IsaCalculation how, const Sum inputs[ISA_MAX_INPUTS])
{
    Sum result = {0};
    bool is_known = !(inputs[0].term | inputs[1].term | inputs[2].term | inputs[3].term);
    if (!is_known && how.operation == ISA_SELECTS)
        return select_between(terms, how, inputs);
    if (!is_known && simplify_logic(how, inputs, &result))
        return result;
    if (!is_known && !terms_are_linear(how, inputs))
        return (Sum){0, term_of(terms, how, inputs)};
    if (!is_known) {
        how = terms_linear_part(how, inputs);
        result.term = linear_term(terms, how, inputs);
    }
    result.number =
        isa_calculate(how, inputs[0].number, inputs[1].number, inputs[2].number, inputs[3].number);
    return result;
}

uint64_t terms_evaluate(Terms *terms, Sum sum)
{
    assert(!term_is_data(sum.term));
    Term *term = &terms->terms.items[sum.term];
    if (sum.term && term->epoch != terms->epoch) {
        uint64_t values[ISA_MAX_INPUTS] = {0};
        for (unsigned i = 0; term->how.operation && i < ISA_MAX_INPUTS; i++)
            values[i] = terms_evaluate(terms, term->operands[i]);
        term->value = term->how.operation
                          ? isa_calculate(term->how, values[0], values[1], values[2], values[3])
                          : terms->inputs.items[term->input].value;
        term->epoch = terms->epoch;
        terms->work += 2;
    }
    return term->value + sum.number;
}

void terms_assume(Terms *terms, Input *input, uint64_t value)
{
    input->value = value;
    terms->epoch++;
}
