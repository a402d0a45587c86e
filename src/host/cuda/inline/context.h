// Answers what asm/ asks about the C++ around a statement.
#ifndef PTXTIDY_HOST_CUDA_INLINE_CONTEXT_H
#define PTXTIDY_HOST_CUDA_INLINE_CONTEXT_H

#include "host/cuda/inline/statement.h"

// Whether it may be a function, a variable in device memory, a parameter or the includer's
// register.
bool context_may_declare(const CudaStatement *statement, const Name *name);
// Whether the output is a local variable, or a part of one, that nothing has given a value yet.
bool context_is_uninitialized(const AsmStatement *statement, uint32_t output);
// A loop that waits, a volatile statement at the same address, or a kernel in sight leaves room for
// a store.
bool context_may_see_stores(const AsmStatement *load);

#endif
