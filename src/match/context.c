// The expressions in the tables ask about the module and about operands. This file answers them.
#include "match/context.h"

#include "match/operand.h"

IsaContext dialect_context(const Dialect *dialect)
{
    return (IsaContext){.facts = {
                            [ISA_FACT_PTX] = dialect->version,
                            [ISA_FACT_SM] = dialect->target->architecture.number,
                            [ISA_FACT_CUDA] = dialect->release ? dialect->release->number : 0,
                            [ISA_FACT_GPU] = dialect->gpu->architecture.number,
                            [ISA_FACT_LANE_MASK_BITS] = dialect->gpu->lane_mask_width,
                            [ISA_FACT_ADDRESS_SIZE] = dialect->address_size,
                            [ISA_FACT_INDEPENDENT_TEXTURES] = dialect->independent_textures,
                        }};
}

static int64_t word_named(const char *name)
{
    return isa_find_word(slice_of(name));
}

static bool has_predicate(const Operand *operand)
{
    LIST_EACH (const Operand, item, operand->kind == OPERAND_VECTOR ? operand->items : NULL)
        if (operand_register_type(item) == SCALAR_PRED)
            return true;
    return operand_register_type(operand) == SCALAR_PRED;
}

// Rounded up, so that comparing it with 0 and 100 is exact.
static int64_t percent_of(const Operand *operand)
{
    if (operand->kind != OPERAND_SINGLE && operand->kind != OPERAND_DOUBLE)
        return 0;
    double percent = operand->real * 100;
    if (!(percent > INT32_MIN)) // or not a number
        return INT32_MIN;
    int64_t truncated = percent < INT32_MAX ? (int64_t)percent : INT32_MAX;
    return truncated + (percent > (double)truncated);
}

static int64_t operand_property(const void *operands, unsigned id, IsaProperty property)
{
    const Operand *operand = ((const Operand *const *)operands)[id];
    if (!operand)
        return 0;
    const Operand *base = operand_base(operand);
    const Operand *first =
        operand->kind == OPERAND_VECTOR && operand->items ? operand->items : base;
    bool is_typed = names_a(first, SYMBOL_REGISTER) || names_a(first, SYMBOL_SPECIAL);
    switch (property) {
    case ISA_IS_CONSTANT:
        return operand_is_constant(base);
    case ISA_IS_REGISTER:
        return names_a(base, SYMBOL_REGISTER);
    case ISA_IS_VARIABLE:
        return names_a(base, SYMBOL_VARIABLE);
    case ISA_IS_OPAQUE:
        return names_a(base, SYMBOL_VARIABLE) && scalar_kind(base->symbol->type) == KIND_OPAQUE;
    case ISA_IS_SINK:
        return operand->kind == OPERAND_SINK;
    case ISA_IS_VECTOR:
        return operand->kind == OPERAND_VECTOR || is_whole_vector(operand);
    case ISA_IS_NEGATED:
        return is_negated(operand);
    case ISA_HAS_SELECTOR:
        return operand->selector != NULL;
    case ISA_HAS_OFFSET:
        return base->kind == OPERAND_OFFSET;
    case ISA_HAS_PREDICATE:
        return has_predicate(operand);
    case ISA_VALUE:
        return base->kind == OPERAND_INTEGER || base->kind == OPERAND_OFFSET ? base->integer : 0;
    case ISA_PERCENT:
        return percent_of(operand);
    case ISA_BITS:
        return is_typed ? scalar_bits(first->symbol->type) : 0;
    case ISA_TYPE:
        return is_typed ? word_named(scalar_name(first->symbol->type)) : 0;
    case ISA_COUNT:
        return is_whole_vector(operand) ? operand->symbol->vector_length : operand->item_count;
    case ISA_SPACE:
        return names_a(base, SYMBOL_VARIABLE) ? word_named(space_name(base->symbol->space)) : 0;
    default:
        return 1;
    }
}

void operands_index(OperandIndex *index, IsaContext *context, const Instruction *instruction,
                    const Signature *signature)
{
    *index = (OperandIndex){0};
    const Operand *operand = instruction->operands;
    for (uint32_t i = 0; i < signature->count && operand; i++, operand = operand->next) {
        unsigned id = signature->parameters[i].operand->id;
        const Operand *base = operand_base(operand);
        index->by_id[id] = operand;
        if (base->flags & OPERAND_UNKNOWN || is_unresolved(base))
            index->uncertain |= 1U << id;
    }
    context->operand_property = operand_property;
    context->operands = index->by_id;
}
