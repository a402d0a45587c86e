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
    Instances instances;
    Map first_uses; // among those of `instances`, by their keywords

    NewerGuards newer_guards;
    Map blocks;        // by their functions
    Map ordinals;      // of the statements that a macro gives at one place, by their keywords
    bool is_complete;  // it has the blocks of all its files
    bool lacks_macros; // a statement of the request's source was skipped for that
} CudaUnit;

// Findings will live in `arena`.
CudaUnit cuda_unit_create(const CudaRequest *request, CUnit *syntax, Arena *arena);
// Made at the first need, with the findings that take no target. NULL if the function has no PTX.
AsmBlock *cuda_unit_block(CudaUnit *unit, CFunction *function);
// Adds a statement to a block. `use` is NULL for the one as it was written.
void cuda_block_add(CudaUnit *unit, CudaBlock *block, const CAsm *syntax, const CAsmUse *use);
bool cuda_is_ptx(const CUnit *unit, const CFunction *function, const CAsm *syntax,
                 bool has_ptx_beside);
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
