// The initial values of variables.
#ifndef PTXTIDY_CHECK_INITIALIZER_H
#define PTXTIDY_CHECK_INITIALIZER_H

#include "check/interface.h"

uint64_t initializer_count(const Initializer *list);
// Returns the functions in it if it is a table that a call can name, else NULL.
const Callees *initializer_check(Checker *checker, const Variable *variable);

#endif
