// Checks a brace list or a vector register against the vector that a form expects.
#ifndef PTXTIDY_MATCH_FIT_VECTOR_H
#define PTXTIDY_MATCH_FIT_VECTOR_H

#include "match/operand.h"

// Leaves the elements of a list that has no type to the caller.
Fault fit_vector(const Dialect *dialect, const Operand *operand, const Expectation *expected,
                 bool is_written);
// Whether it is a list of constants and sinks, where the form cares about types.
bool vector_lacks_type(const Operand *operand, const Expectation *expected);

#endif
