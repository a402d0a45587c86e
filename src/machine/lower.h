// Turns checked functions into routines, by the `computes` and `performs` lines of the tables.
#ifndef PTXTIDY_MACHINE_LOWER_H
#define PTXTIDY_MACHINE_LOWER_H

#include "check/check.h"
#include "machine/routine.h"

typedef struct Lowerer Lowerer;

// The routines go to `module`, and live in `arena`.
Lowerer *lowerer_create(Arena *arena, Module *module);
// The function's names must be in scope.
Routine *lower_function(Lowerer *lowerer, Checker *checker, const Function *function);

#endif
