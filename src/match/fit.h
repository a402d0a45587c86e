// Checks one operand against what a form expects of it.
#ifndef PTXTIDY_MATCH_FIT_H
#define PTXTIDY_MATCH_FIT_H

#include "match/fault.h"
#include "match/match.h"
#include "match/signature.h"

// A fault of kind FAULT_NONE if it fits.
Fault operand_fit(const Dialect *dialect, const Operand *operand, const Parameter *parameter);

// FAULT_UNAVAILABLE if `operand` names a special register that the module lacks.
Fault operand_availability(const Dialect *dialect, const Operand *operand);

// The type of the scalar register that `operand` names, such as %r1 or %v.x, or else SCALAR_NONE.
Scalar operand_register_type(const Operand *operand);

// What stands in an address's brackets, or else the operand itself.
static inline const Operand *operand_base(const Operand *operand)
{
    return operand->kind == OPERAND_ADDRESS && operand->items ? operand->items : operand;
}

static inline bool operand_is_constant(const Operand *operand)
{
    return operand->kind == OPERAND_INTEGER || operand->kind == OPERAND_SINGLE ||
           operand->kind == OPERAND_DOUBLE;
}

#endif
