// Follows the calls that are certain, to find what the assembler is sure to get.
#ifndef PTXTIDY_HOST_CUDA_INLINE_REACH_H
#define PTXTIDY_HOST_CUDA_INLINE_REACH_H

#include "host/cuda/inline/statement.h"

typedef struct {
    VECTOR(CFunction *) roots; // the functions that are compiled even if nothing calls them
    Map roots_by_function;
} Reach;

Reach reach_find(CUnit *unit, const CudaRequest *request);
// NULL unless the call is certain to be compiled with its caller.
CFunction *reach_callee(const CUnit *unit, const CCall *call);
// Whether none of its calls can lead to PTX that commits, waits, fences, sets up or frees.
bool reach_has_only_plain_calls(CUnit *unit, CFunction *function);

// The first root that certainly leads to the function, or NULL.
static inline const CFunction *reach_root(const Reach *reach, const CFunction *function)
{
    return map_find(&reach->roots_by_function, (uintptr_t)function);
}

#endif
