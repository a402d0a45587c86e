// The records of why a form does not take a statement. Messages and fixes are built from them.
#ifndef PTXTIDY_MATCH_FAULT_H
#define PTXTIDY_MATCH_FAULT_H

#include "isa/isa.h"
#include "syntax/instruction.h"

typedef enum {
    FAULT_NONE,

    FAULT_SURPLUS_MODIFIER, // modifier
    FAULT_RIVAL_MODIFIER,   // modifier, and the slot that another has filled
    FAULT_WRONG_MODIFIER,   // modifier, and the slot that it stands in for
    FAULT_MISSING_MODIFIER, // slot
    FAULT_BROKEN_RULE,      // rule
    FAULT_OPERAND_COUNT,    //
    FAULT_UNAVAILABLE,      // need, and the operand if it is a special register

    // These have an operand, its position and what was expected of it.
    FAULT_KIND,
    FAULT_PIPE,
    FAULT_WIDTH,
    FAULT_TYPE,
    FAULT_CONSTANT_TYPE,
    FAULT_RANGE,
    FAULT_VECTOR_LENGTH,
    FAULT_MIXED_VECTOR,
    FAULT_SELECTOR,
    FAULT_NEGATION,
    FAULT_SPACE,
    FAULT_ADDRESS_TYPE,
    FAULT_NARROW_ADDRESS,
    FAULT_ABSOLUTE_ADDRESS,
} FaultKind;

typedef struct {
    FaultKind kind;
    uint8_t modifier, slot, position;
    const IsaRule *rule;
    const IsaNeed *need;
    const Operand *operand; // may be an item of the operand at `position`
    const struct Expectation *expected;
} Fault;

enum { MAX_FAULTS = 12 };

// Keeps the first few and counts them all.
typedef struct {
    Fault items[MAX_FAULTS];
    unsigned count, total;
} Faults;

static inline void faults_add(Faults *faults, Fault fault)
{
    if (faults->count < MAX_FAULTS)
        faults->items[faults->count++] = fault;
    faults->total++;
}

static inline bool fault_is_in_modifiers(const Fault *fault)
{
    return fault->kind < FAULT_BROKEN_RULE ||
           (fault->kind == FAULT_BROKEN_RULE && !isa_expr(fault->rule->test)->operands);
}

#endif
