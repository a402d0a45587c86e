// Questions about one resolved operand, shared by fit.c and fit_vector.c.
#ifndef PTXTIDY_MATCH_OPERAND_H
#define PTXTIDY_MATCH_OPERAND_H

#include "match/fit.h"

static const Fault FITS = {FAULT_NONE};

static inline Fault misfit(FaultKind kind, const Operand *operand, const Expectation *expected)
{
    return (Fault){.kind = kind, .operand = operand, .expected = expected};
}

static inline bool has_scalar(ScalarSet set, Scalar scalar)
{
    return set >> scalar & 1;
}

// An undeclared or broken name has had its error already.
static inline bool is_unresolved(const Operand *operand)
{
    return operand->name && (!operand->symbol || operand->symbol->kind == SYMBOL_BROKEN);
}

static inline bool names_a(const Operand *operand, SymbolKind kind)
{
    return operand->name && operand->symbol && operand->symbol->kind == kind;
}

static inline bool is_negated(const Operand *operand)
{
    return operand->flags & (OPERAND_NEGATED | OPERAND_INVERTED);
}

static inline bool is_whole_vector(const Operand *operand)
{
    return operand->kind == OPERAND_NAME && operand->symbol && operand->symbol->vector_length &&
           !operand->selector &&
           (names_a(operand, SYMBOL_REGISTER) || names_a(operand, SYMBOL_SPECIAL));
}

// ptxas lets .z and .w stand on a .v2 too.
static inline bool selects_component(const Operand *operand)
{
    return operand->symbol->vector_length && operand->selector && operand->selector->length == 1 &&
           strchr("xyzwrgba", operand->selector->text[0]);
}

static inline bool holds_an_address(Scalar type)
{
    TypeKind kind = scalar_kind(type);
    return kind >= KIND_UNTYPED && kind <= KIND_SIGNED && type != SCALAR_B128;
}

Fault fit_register_type(const Operand *operand, Scalar type, const Expectation *expected);

#endif
