// Declarations and definitions of kernels and functions, apart from their bodies.
#ifndef PTXTIDY_CHECK_FUNCTION_H
#define PTXTIDY_CHECK_FUNCTION_H

#include "check/program.h"

// Checks the signature and declares the name in the module's scope. Never returns NULL: a
// declaration that is refused gets a record of its own, so that its body can be checked.
Global *function_declare(Checker *checker, const Function *function);

#endif
