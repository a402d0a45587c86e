// A routine cut down to its slice, ready to run: each block ends in a step that leaves it, and the
// registers are renumbered so that a warp needs few.
#ifndef PTXTIDY_MACHINE_CODE_H
#define PTXTIDY_MACHINE_CODE_H

#include "base/map.h"
#include "machine/slice.h"

typedef struct {
    const Step *first, *last;
    Indices successors; // the graph's, or only the join if the branch decides nothing
    uint32_t sites;     // steps that touch shared memory or synchronise
    unsigned traits;
} CodeBlock;

typedef struct {
    const Routine *routine;
    const Graph *graph;
    CodeBlock *blocks;    // as the graph numbers them
    bool *nests_pipeline; // for each loop: one within it has counted synchronisation besides waits
    // The first ones hold values only between two neighbouring steps of a block where no other
    // lanes can run, so writing one need not preserve the lanes that are not active.
    uint32_t temporary_count, register_count;
    Args results, parameters;
    bool follows_shared;
} Code;

// Whether a warp may turn to other lanes at this step.
bool step_may_wait(const Step *step);

// Holds the code of each routine once it has been asked for. It belongs to one thread.
typedef struct {
    Arena *arena;
    const Module *module;
    Map graphs, codes;
} CodeCache;

// NULL if the routine's control flow is too tangled.
const Code *code_of(CodeCache *cache, const Routine *routine, Detail detail);

#endif
