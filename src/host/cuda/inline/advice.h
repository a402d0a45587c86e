// Completes the findings of asm/ with the notes and fixes that are in terms of C++.
#ifndef PTXTIDY_HOST_CUDA_INLINE_ADVICE_H
#define PTXTIDY_HOST_CUDA_INLINE_ADVICE_H

#include "host/cuda/inline/statement.h"

// For the AsmHost.
void advice_add(const AsmFinding *finding);
// Allows for the guesses that the unit was read with.
void advice_qualify(const CUnit *unit, Diagnostic *diagnostic);
// For a statement that is shown at a call, where no fix can apply.
void advice_add_at_call(const AsmFinding *finding);
// Notes the calls that lead to the statement's instance, from the innermost on.
void advice_add_chain(const CudaStatement *statement, Diagnostic *diagnostic);

#endif
