// Checks a statement against every form of its op and ranks how near each came.
#ifndef PTXTIDY_MATCH_MISS_H
#define PTXTIDY_MATCH_MISS_H

#include "match/availability.h"
#include "match/context.h"
#include "match/fit.h"
#include "match/opcode.h"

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
// Whether the statement rests on an entry of the tables that no ptxas has confirmed.
bool diagnosis_is_unconfirmed(const Diagnosis *diagnosis);

#endif
