// Computes the result of an integer operation, exactly if its inputs are constants and otherwise as
// far as their low bits and address spaces decide it.
#include "flow/arithmetic.h"

#include "isa/calculate.h"
#include "match/signature.h"

unsigned trailing_zeros(uint64_t number)
{
    unsigned count = 0;
    for (; number && !(number & 1); number >>= 1)
        count++;
    return number ? count : ALL_BITS;
}

// A predicate stays 0 or 1.
static uint64_t extend(uint64_t number, unsigned bits)
{
    return bits_extend(number, bits, bits > 1);
}

static const IsaWord *type_of(const Parameter *parameter)
{
    const Expectation *expected = &parameter->expected;
    return isa_word(expected->shape == ISA_SHAPE_CHOICE ? expected->items[0].word : expected->word);
}

Calculation calculation_of(const Definition *definition)
{
    const Instruction *instruction = definition->step->instruction;
    const Operand *result = definition->operand;
    const Match *match = instruction->match;
    bool is_complement = result->flags & OPERAND_PIPED;
    if (!match || !match->operation || result->symbol->vector_length ||
        (result != instruction->operands && !is_complement))
        return (Calculation){0};

    Calculation calculation = {match->operation, match, .is_complement = is_complement};
    const Parameter *parameter = match->signature->parameters;
    calculation.result_bits = scalar_bits(result->symbol->type);
    // cvt may fill a register that is wider than its type.
    if (match->operation == ISA_CONVERTS && type_of(parameter)->bits != calculation.result_bits)
        return (Calculation){0};
    for (const Operand *operand = instruction->operands; operand; operand = operand->next) {
        if (parameter->flags & OPERAND_READ) {
            if (calculation.input_count == MAX_INPUTS)
                return (Calculation){0};
            if (!calculation.input_count) {
                calculation.input_bits = type_of(parameter)->bits;
                calculation.is_signed = type_of(parameter)->kind == KIND_SIGNED;
            }
            calculation.inputs[calculation.input_count++] = operand;
        }
        parameter++;
    }
    return calculation.result_bits && calculation.result_bits <= ALL_BITS ? calculation
                                                                          : (Calculation){0};
}

static uint64_t true_for(Calculation *calculation)
{
    if (!calculation->true_for) {
        IsaWordId word = isa_find_word(slice_of(match_modifier(calculation->match, "comparison")));
        calculation->true_for = (uint8_t)isa_word_attribute(word, "true_for");
    }
    return calculation->true_for ^ (calculation->is_complement ? ISA_ANY_ORDER : 0);
}

bool calculate(Calculation *calculation, const uint64_t inputs[MAX_INPUTS], uint64_t *result)
{
    IsaOperation operation = calculation->operation;
    unsigned bits = MIN(calculation->input_bits ? calculation->input_bits : ALL_BITS, ALL_BITS);
    uint64_t a = bits == 1 ? inputs[0] != 0 : bits_extend(inputs[0], bits, calculation->is_signed);
    uint64_t b = bits == 1 ? inputs[1] != 0 : inputs[1];
    uint64_t c = operation == ISA_COMPARES  ? true_for(calculation)
                 : operation == ISA_SELECTS ? inputs[2] != 0
                                            : inputs[2];
    // The sign of a remainder of negative numbers depends on the machine.
    uint64_t divisor = bits_extend(b, bits, calculation->is_signed);
    if ((operation == ISA_DIVIDES || operation == ISA_TAKES_REMAINDER) &&
        (!divisor || (calculation->is_signed && (int64_t)(a | divisor) < 0)))
        return false;
    IsaCalculation how = {(uint8_t)operation, calculation->is_signed ? KIND_SIGNED : KIND_UNSIGNED,
                          (uint8_t)bits, (uint8_t)calculation->result_bits};
    *result = extend(isa_calculate(how, a, b, c, 0), calculation->result_bits);
    return true;
}

// An address as a plain number, of which only the alignment of its variable is known.
static Value as_number(Value value)
{
    if (value.space && value.variable)
        value.known_bits = MIN(value.known_bits, trailing_zeros(value.variable->alignment));
    value.space = SPACE_NONE;
    value.is_generic = false;
    return value;
}

static unsigned known_zeros(const Value *value)
{
    return MIN(value->known_bits, trailing_zeros(value->number));
}

// The low bits of a sum or product follow from the low bits of its operands.
static unsigned known_bits_of(const Calculation *calculation, const Value *inputs)
{
    const Value *a = &inputs[0];
    const Value *b = &inputs[1];
    unsigned common = MIN(a->known_bits, b->known_bits);
    switch (calculation->operation) {
    case ISA_ADDS:
    case ISA_SUBTRACTS:
    case ISA_ORS:
    case ISA_XORS:
        return common;
    case ISA_MULTIPLIES: {
        unsigned known = MIN(a->known_bits + known_zeros(b), b->known_bits + known_zeros(a));
        return calculation->input_count > 2 ? MIN(known, inputs[2].known_bits) : known;
    }
    case ISA_SHIFTS_LEFT:
        return value_is_constant(b) && b->number < ALL_BITS ? a->known_bits + (unsigned)b->number
                                                            : 0;
    case ISA_ANDS:
        return MAX(common, MAX(known_zeros(a), known_zeros(b)));
    case ISA_CONVERTS:
        return a->known_bits;
    default:
        return 0;
    }
}

static Value calculate_number(Calculation *calculation, const Value *inputs)
{
    Value plain[MAX_INPUTS] = {{0}};
    uint64_t numbers[MAX_INPUTS] = {0};
    Value result = {0};
    bool is_constant = true;
    bool is_by_lane = true;
    for (unsigned i = 0; i < calculation->input_count; i++) {
        plain[i] = as_number(inputs[i]);
        numbers[i] = plain[i].number;
        is_constant &= plain[i].known_bits == ALL_BITS;
        is_by_lane &= plain[i].known_bits == ALL_BITS || plain[i].is_by_lane;
        if (plain[i].variable && calculation->result_bits > 1)
            result.variable = plain[i].variable;
    }
    unsigned known = is_constant ? ALL_BITS : known_bits_of(calculation, plain);
    if (known && calculate(calculation, numbers, &result.number))
        result.known_bits =
            (uint8_t)(is_constant ? known : MIN(known, calculation->input_bits - 1));
    result.is_by_lane = is_by_lane && !is_constant;
    return result;
}

// The sum wraps around at the width of its register, where adding 0xfffffffc goes back by 4.
static Value displace(const Calculation *calculation, Value address, Value offset)
{
    uint64_t sum = calculation->operation == ISA_SUBTRACTS ? address.number - offset.number
                                                           : address.number + offset.number;
    address.number = extend(sum, calculation->result_bits);
    address.known_bits = MIN(address.known_bits, offset.known_bits);
    return address;
}

static Value convert_address(const Calculation *calculation, Value address)
{
    Space space = match_space(calculation->match);
    bool makes_generic = calculation->operation == ISA_MAKES_GENERIC;
    bool is_followed = address.variable && address.space == space;
    Value result = is_followed ? address : (Value){.space = space};
    result.is_generic = makes_generic;
    result.origin = NULL;
    return result;
}

static Value calculate_sum(Calculation *calculation, const Value *inputs)
{
    if (!inputs[0].space == !inputs[1].space)
        return calculate_number(calculation, inputs);
    unsigned base = inputs[0].space ? 0 : 1;
    return displace(calculation, inputs[base], inputs[1 - base]);
}

static Value calculate_product(Calculation *calculation, const Value *inputs)
{
    if (calculation->input_count < MAX_INPUTS || !inputs[2].space)
        return calculate_number(calculation, inputs);
    Value factors[MAX_INPUTS] = {inputs[0], inputs[1], {.known_bits = ALL_BITS}};
    return displace(calculation, inputs[2], calculate_number(calculation, factors));
}

Value calculate_value(Calculation *calculation, const Value inputs[MAX_INPUTS])
{
    Value copy = inputs[0];
    switch (calculation->operation) {
    case ISA_COPIES:
        if (value_is_constant(&copy))
            calculate(calculation, (uint64_t[MAX_INPUTS]){copy.number}, &copy.number);
        return copy;
    case ISA_CONVERTS:
        return copy.space && calculation->result_bits >= 32 ? copy
                                                            : calculate_number(calculation, inputs);
    case ISA_MAKES_GENERIC:
    case ISA_LEAVES_GENERIC:
        return convert_address(calculation, copy);
    case ISA_ADDS:
        return calculate_sum(calculation, inputs);
    case ISA_SUBTRACTS:
        // An unknown operand may be a second address, and a difference of addresses is no address.
        return copy.space && value_is_constant(&inputs[1]) ? displace(calculation, copy, inputs[1])
                                                           : calculate_number(calculation, inputs);
    case ISA_MULTIPLIES:
        return calculate_product(calculation, inputs);
    default:
        return calculate_number(calculation, inputs);
    }
}
