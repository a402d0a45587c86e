// The type and availability of a register operand, and whether a form takes that type.
#include "match/operand.h"

#include "match/availability.h"

Scalar operand_register_type(const Operand *operand)
{
    if (!names_a(operand, SYMBOL_REGISTER) ||
        (operand->symbol->vector_length && !operand->selector))
        return SCALAR_NONE;
    return operand->symbol->type;
}

Fault operand_availability(const Dialect *dialect, const Operand *operand)
{
    if (!names_a(operand, SYMBOL_SPECIAL))
        return FITS;
    ISA_EACH (IsaNeed, need, needs, operand->symbol->special->needs)
        if (!need_is_met(need, dialect_feature_version(dialect), dialect->target))
            return (Fault){.kind = FAULT_UNAVAILABLE, .need = need, .operand = operand};
    return FITS;
}

Fault fit_register_type(const Operand *operand, Scalar type, const Expectation *expected)
{
    if (has_scalar(expected->registers, type))
        return FITS;
    bool width_is_taken = false;
    for (Scalar other = SCALAR_PRED; other < SCALAR_COUNT; other++)
        width_is_taken |=
            has_scalar(expected->registers, other) && scalar_bits(other) == scalar_bits(type);
    bool has_predicate = type == SCALAR_PRED || has_scalar(expected->registers, SCALAR_PRED);
    return misfit(width_is_taken || has_predicate ? FAULT_TYPE : FAULT_WIDTH, operand, expected);
}
