// Holds a statement against every form of its op and ranks how near each came.
#ifndef PTXTIDY_CHECK_MATCH_MISS_H
#define PTXTIDY_CHECK_MATCH_MISS_H

#include "check/match/availability.h"
#include "check/match/context.h"
#include "check/match/fit.h"
#include "check/match/opcode.h"

typedef struct {
    const IsaForm *form;
    Filling filling;
    Signatures signatures;      // all of the form's
    const Signature *signature; // the nearest
    Faults faults;              // those of modifiers first, availability last
    unsigned modifier_cost, cost;
} Miss;

typedef struct Diagnosis {
    Arena *arena;
    const Dialect *dialect;
    const Instruction *instruction;
    bool in_kernel;
    Opcode opcode;
    VECTOR(Miss *) misses; // nearest first; none if the op is unknown
} Diagnosis;

Diagnosis *diagnose(Arena *arena, const Dialect *dialect, const Instruction *instruction,
                    bool in_kernel);

// What the expressions of the miss's form are evaluated in.
IsaContext miss_context(const Diagnosis *diagnosis, const Miss *miss);
// The needs that apply to the statement in this form, with those of its special registers.
Needs miss_needs(const Diagnosis *diagnosis, const Miss *miss);

#endif
