// Chooses the values that a run assumes for the kernel's inputs.
//
// When a branch would miss its working side, the solver looks for another value of one input that
// takes it there and leaves all earlier branches as they went. It tries powers of two, since sizes
// like these meet the unwritten conditions of most kernels. It may overlook an earlier branch, so a
// run that finds something is repeated with the final values before anything is reported.
#ifndef PTXTIDY_MACHINE_SOLVER_H
#define PTXTIDY_MACHINE_SOLVER_H

#include "machine/term.h"

typedef struct {
    Sum condition;
    bool holds;
} Constraint;

typedef struct {
    Terms terms;
    VECTOR(Constraint) constraints;
    VECTOR(uint32_t) inputs; // of the last walk
    uint32_t threads;        // in a block; its multiples are tried too
} Solver;

// A condition is a predicate whose term is an expression.
bool solver_holds(Solver *solver, Sum condition);
// Records that a run has gone by the condition as it stands.
void solver_commit(Solver *solver, Sum condition);
// Tries to make it come out as `wanted`.
bool solver_steer(Solver *solver, Sum condition, bool wanted);
// Keeps the inputs of an expression as they are.
void solver_freeze(Solver *solver, TermId term);
// Likewise for all that have decided anything, before a run is repeated.
void solver_freeze_decisive(Solver *solver);

// Makes an expression known by fixing its inputs.
uint64_t solver_pin(Solver *solver, Sum sum);
// Whether any value of its inputs is as good as another, as for the parity of a size. A stride or
// a count is not: the assumed one may break what the kernel's author took for granted.
bool solver_may_pin(Solver *solver, TermId term);

#endif
