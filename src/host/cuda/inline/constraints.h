// Checks the constraints of an asm statement, the C types of its operands, and its clobbers.
#ifndef PTXTIDY_HOST_CUDA_INLINE_CONSTRAINTS_H
#define PTXTIDY_HOST_CUDA_INLINE_CONSTRAINTS_H

#include "host/cuda/inline/statement.h"

// Gives the statement its operands. One that is wrong fits anything, so that no more is said of it.
void constraints_read(CudaStatement *statement);
// For the outputs with neither = nor +, once the check has shown what the template does with them.
void constraints_offer_directions(const CudaStatement *statement);

#endif
