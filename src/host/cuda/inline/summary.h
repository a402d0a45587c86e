// Sums up what functions do with all their calls inlined: which targets each rules out, and which
// PTX a call becomes.
#ifndef PTXTIDY_HOST_CUDA_INLINE_SUMMARY_H
#define PTXTIDY_HOST_CUDA_INLINE_SUMMARY_H

#include "host/cuda/inline/blocks.h"
#include "host/cuda/inline/needs.h"

// Adds the kernels of the request's source or, if it has none, its functions that lead to PTX.
void summary_add_needs(CudaUnit *unit, Needs *needs);
// The PTX of the call whose name is at that offset of the request's source, or NULL.
const char *summary_of_call(CudaUnit *unit, uint32_t offset, Arena *arena);

#endif
