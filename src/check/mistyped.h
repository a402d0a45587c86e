// Traces many errors in one function back to a register that is declared with the wrong type.
#ifndef PTXTIDY_CHECK_MISTYPED_H
#define PTXTIDY_CHECK_MISTYPED_H

#include "check/check.h"

// An instruction that is refused for the type of one register.
typedef struct {
    const Symbol *symbol;
    ScalarSet wanted;
    bool is_result;
    Diagnostic *diagnostic;
} TypeFault;

typedef VECTOR(TypeFault) TypeFaults;

// For the diagnostic that matcher_check() has just returned.
void mistyped_note(Checker *checker, Diagnostic *mismatch);
// Gives the errors that one declaration explains a common cause, and a fix for the declaration.
void mistyped_end_function(Checker *checker);

#endif
