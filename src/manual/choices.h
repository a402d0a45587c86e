// What is still open in a form once some of its modifiers are chosen.
#ifndef PTXTIDY_MANUAL_CHOICES_H
#define PTXTIDY_MANUAL_CHOICES_H

#include "isa/isa.h"

typedef struct {
    Arena *arena;
    const IsaForm *form;
    IsaBinding binding;
    uint32_t chosen; // a bit for each slot whose word in `binding` stands
} Choices;

typedef VECTOR(IsaBinding) Bindings;
typedef VECTOR(int64_t) Outcomes;

// Every way to fill `slots`, whether or not the form's rules allow it.
Bindings choices_all(const Choices *choices, uint32_t slots);
// Only those that are part of a valid spelling.
Bindings choices_valid(const Choices *choices, uint32_t slots);
// The different values that an expression about modifiers can have.
Outcomes choices_outcomes(const Choices *choices, IsaExprId expression);

// Undecided where it depends on open slots, the operands or the module.
IsaVerdict choices_decide(const Choices *choices, IsaExprId condition);
// An undecided condition, to follow "with": ".cc and .s64 or .u64".
const char *choices_describe(const Choices *choices, IsaExprId condition);

#endif
