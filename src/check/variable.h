// Declarations of registers, variables and parameters.
#ifndef PTXTIDY_CHECK_VARIABLE_H
#define PTXTIDY_CHECK_VARIABLE_H

#include "check/check.h"

// Where a declaration stands.
typedef enum {
    PLACE_MODULE,
    PLACE_BODY,
    PLACE_KERNEL_PARAMETER,
    PLACE_PARAMETER,      // or a result
    PLACE_CALL_PROTOTYPE, // which ptxas hardly checks
} Place;

// What `variable` declares. Reports nothing.
Symbol variable_symbol(const Variable *variable);
// Reports the first fault of a declaration, and returns false if it has one. Leaves out the
// initializer.
bool variable_check(Checker *checker, const Variable *variable, Place place);
// Checks and declares those of one statement, in the open scope.
void variables_check(Checker *checker, const Variable *variables);

#endif
