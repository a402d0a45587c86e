// What a function or a .callprototype takes and returns.
#ifndef PTXTIDY_CHECK_INTERFACE_H
#define PTXTIDY_CHECK_INTERFACE_H

#include "check/check.h"

typedef VECTOR(Symbol) Formals;

typedef struct {
    Identifier name;
    Formals results, parameters;
    bool is_broken; // an error was reported in it, so it is compared with nothing
    bool is_noreturn;
    Number preserved, preserved_control; // .abi_preserve and .abi_preserve_control
} Interface;

// The functions that a call may reach. Only a few distinct ones are kept, to bound the work.
typedef struct Callees {
    const Interface *first;
    VECTOR(const Interface *) others; // each differs from the rest
    bool is_uncertain;                // an error was reported about one of them
} Callees;

// How `interface` differs from `other`, as "it has 2 parameters, not 1". NULL if it does not.
const char *interface_difference(Arena *arena, const Interface *interface, const Interface *other);
// A parameter or result that the calling convention cannot pass, or NULL.
const Symbol *interface_narrow_formal(const Interface *interface);

void callees_add(Checker *checker, Callees *callees, const Symbol *function);

#endif
