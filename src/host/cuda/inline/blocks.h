// Makes a block for asm/ of each function that has PTX.
#ifndef PTXTIDY_HOST_CUDA_INLINE_BLOCKS_H
#define PTXTIDY_HOST_CUDA_INLINE_BLOCKS_H

#include "host/cuda/inline/reach.h"

// One reading of a source, with the blocks that have been made of it so far.
typedef struct {
    AsmUnit base;
    const CudaRequest *request;
    CUnit *syntax;
    Reach reach;

    NewerGuards newer_guards;
    Map blocks;        // by their functions
    Map ordinals;      // how many statements each place has had
    bool is_complete;  // it has the blocks of all its files
    bool lacks_macros; // a statement of the request's source was skipped for that
} CudaUnit;

// Findings will live in `arena`.
CudaUnit cuda_unit_create(const CudaRequest *request, CUnit *syntax, Arena *arena);
// Made at the first need, with the findings that take no target. NULL if the function has no PTX.
AsmBlock *cuda_unit_block(CudaUnit *unit, CFunction *function);
// Makes the blocks of the other files too, which are seldom needed.
void cuda_unit_complete(CudaUnit *unit);
// Whether anybody is to hear of what is wrong in the function.
bool cuda_unit_reports_on(const CudaUnit *unit, const CFunction *function);

// NULL unless it has been made.
static inline AsmBlock *cuda_unit_find_block(const CudaUnit *unit, const CFunction *function)
{
    AsmBlock **block = map_find(&unit->blocks, (uintptr_t)function);
    return block ? *block : NULL;
}

#endif
