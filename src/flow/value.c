// Works back from a use to its definitions, and remembers the value of each.
#include "flow/arithmetic.h"

// Rules ask in the order of the text, so a long chain is mostly known before its end is asked for.
enum { DEEPEST_EVALUATION = 100 };

typedef struct Evaluator {
    unsigned depth;
    unsigned assumptions;
    VECTOR(Value *) tentative; // addresses that were worked out under an assumption
} Evaluator;

static const Value UNKNOWN = {0};

static const Value *keep(Flow *flow, Value value)
{
    if (!value.known_bits && !value.space && !value.is_by_lane && !value.variable)
        return &UNKNOWN;
    Value *kept = arena_allocate(flow->arena, sizeof *kept);
    *kept = value;
    if (flow->evaluator->assumptions && (value.space || value.variable))
        VECTOR_PUSH(flow->arena, &flow->evaluator->tentative, kept);
    return kept;
}

// Each lane may get either value, so the result no longer depends on the lane alone.
static Value meet(Value a, Value b)
{
    if (a.space != b.space || a.is_generic != b.is_generic)
        return UNKNOWN;
    unsigned known = MIN(MIN(a.known_bits, b.known_bits), trailing_zeros(a.number ^ b.number));
    if (a.variable != b.variable)
        return (Value){.space = a.space, .is_generic = a.is_generic, .origin = a.origin};
    a.known_bits = (uint8_t)known;
    a.is_by_lane = false;
    return a;
}

static Value meet_definitions(Flow *flow, const Register *reg, Value value)
{
    for (Definition *other = reg->last; other != reg->first; other = other->previous) {
        if (!value.known_bits && !value.space && !value.variable)
            return UNKNOWN;
        value = meet(value, flow_defined_value(flow, other));
    }
    return value;
}

// A pointer that a loop advances is defined in terms of itself. It is assumed to stay in the space
// where it starts, and whatever followed from that is forgotten if it does not.
static Value follow_pointer(Flow *flow, Register *reg, Value start)
{
    Evaluator *evaluator = flow->evaluator;
    uint32_t earlier = evaluator->tentative.count;
    Value assumed = start;
    assumed.known_bits = 0;
    evaluator->assumptions++;
    reg->any_value = keep(flow, assumed);
    Value found = meet_definitions(flow, reg, start);
    evaluator->assumptions--;
    if (found.space != start.space || found.variable != start.variable)
        while (evaluator->tentative.count > earlier)
            *evaluator->tentative.items[--evaluator->tentative.count] = UNKNOWN;
    if (!evaluator->assumptions)
        evaluator->tentative.count = 0;
    return found;
}

static Value any_value(Flow *flow, Register *reg)
{
    if (!reg->any_value) {
        reg->any_value = &UNKNOWN;
        if (reg->first && !reg->is_given) {
            Value start = flow_defined_value(flow, reg->first);
            reg->any_value = keep(flow, start.space ? follow_pointer(flow, reg, start)
                                                    : meet_definitions(flow, reg, start));
        }
    }
    return *reg->any_value;
}

static Value register_value(Flow *flow, const Step *step, const Operand *operand)
{
    Register *reg = flow_register(flow, operand);
    // A statement with a syntax error has no operands in the tree, and might write any register.
    if (!reg || operand->selector || operand->flags & OPERAND_NEGATED ||
        flow->function->is_body_broken)
        return UNKNOWN;
    Definition *only = flow_only_definition(flow, reg, step);
    return only ? flow_defined_value(flow, only) : any_value(flow, reg);
}

static Value named_value(Flow *flow, const Step *step, const Operand *operand)
{
    const Symbol *symbol = operand->symbol;
    switch (symbol ? symbol->kind : SYMBOL_BROKEN) {
    case SYMBOL_REGISTER:
        return register_value(flow, step, operand);
    case SYMBOL_SPECIAL:
        return (Value){.is_by_lane = step_does(step, EFFECT(READS_LANE)), .origin = operand};
    case SYMBOL_VARIABLE:
        return (Value){0, ALL_BITS, symbol->space, .variable = symbol, .origin = operand};
    default:
        return UNKNOWN;
    }
}

static Value offset_by(Value base, int64_t offset, bool is_known)
{
    base.number += (uint64_t)offset;
    base.known_bits = is_known ? base.known_bits : 0;
    base.is_by_lane = false;
    return base;
}

static Value element_address(Flow *flow, const Step *step, const Operand *operand)
{
    Value array = named_value(flow, step, operand);
    const Operand *index = operand->items;
    if (!array.space || !index)
        return UNKNOWN;
    uint64_t offset = (uint64_t)index->integer * array.variable->element_size;
    return offset_by(array, (int64_t)offset,
                     index->kind == OPERAND_INTEGER && !(index->flags & OPERAND_UNKNOWN));
}

Value flow_value(Flow *flow, const Step *step, const Operand *operand)
{
    if (!flow->evaluator)
        flow->evaluator = ARENA_NEW(flow->arena, Evaluator);
    bool is_known = !(operand->flags & OPERAND_UNKNOWN);
    switch (operand->kind) {
    case OPERAND_INTEGER:
        return is_known ? (Value){(uint64_t)operand->integer, ALL_BITS, .origin = operand}
                        : UNKNOWN;
    case OPERAND_NAME: {
        Value value = named_value(flow, step, operand);
        if (operand->flags & OPERAND_INVERTED)
            value.number = !value.number;
        return value;
    }
    case OPERAND_OFFSET: {
        Value value = offset_by(named_value(flow, step, operand), operand->integer, is_known);
        if (flow_register(flow, operand) && scalar_bits(operand->symbol->type) == 32)
            value.number = (uint64_t)(int32_t)value.number; // the sum wraps around
        return value;
    }
    case OPERAND_ELEMENT:
        return element_address(flow, step, operand);
    case OPERAND_ADDRESS:
        return operand->item_count == 1 ? flow_value(flow, step, operand->items) : UNKNOWN;
    default:
        return UNKNOWN;
    }
}

static Value evaluate(Flow *flow, const Definition *definition)
{
    Calculation calculation = calculation_of(definition);
    if (!calculation.operation)
        return UNKNOWN;
    Value inputs[MAX_INPUTS] = {{0}};
    for (unsigned i = 0; i < calculation.input_count; i++) {
        inputs[i] = flow_value(flow, definition->step, calculation.inputs[i]);
        bool is_needed_whole = calculation.result_bits == 1;
        if (is_needed_whole && !inputs[i].is_by_lane && !value_is_constant(&inputs[i]))
            return UNKNOWN;
    }
    if (calculation.operation == ISA_ELECTS)
        return (Value){.is_by_lane = calculation.is_complement, .origin = definition->operand};
    if (calculation.operation == ISA_SELECTS && inputs[0].space)
        return meet(inputs[0], inputs[1]);
    Value result = calculate_value(&calculation, inputs);
    if (!result.origin)
        result.origin = definition->operand;
    return result;
}

Value flow_defined_value(Flow *flow, Definition *definition)
{
    if (!flow->evaluator)
        flow->evaluator = ARENA_NEW(flow->arena, Evaluator);
    Evaluator *evaluator = flow->evaluator;
    if (definition->value)
        return *definition->value;
    if (evaluator->depth == DEEPEST_EVALUATION)
        return UNKNOWN;
    definition->value = &UNKNOWN;
    evaluator->depth++;
    definition->value = keep(flow, evaluate(flow, definition));
    evaluator->depth--;
    return *definition->value;
}
