// A routine's control-flow graph, with its loops and the points where branches meet again.
//
// The blocks stand in the order in which the machine runs them: each after all that lead to it,
// and the blocks of a loop side by side. A warp whose lanes have parted always runs the earliest
// block first, so they come together again without a stack of divergence points.
#ifndef PTXTIDY_MACHINE_GRAPH_H
#define PTXTIDY_MACHINE_GRAPH_H

#include "machine/routine.h"

// Stands for the routine's end, or for no loop.
#define NO_BLOCK UINT32_MAX

typedef struct {
    uint32_t first, end; // its steps in the routine
    // With a guarded last step, the first is where its guard holds and the last where it does not.
    Indices successors;
    uint32_t join;   // its nearest post-dominator, leaving aside paths that trap
    uint32_t loop;   // the innermost one
    bool is_latch;   // an empty block that is the only way back to its loop's header
    bool is_doomed;  // every path from it traps
    bool is_endless; // no path from it ends
} BasicBlock;

typedef struct {
    uint32_t header, latch; // its blocks are those from the one to the other
    uint32_t parent;
    bool has_inner_loops;
} Loop;

typedef struct {
    VECTOR(BasicBlock) blocks; // the entry first
    VECTOR(Loop) loops;
    bool is_too_tangled; // then nothing else is set
} Graph;

Graph graph_build(Arena *arena, const Module *module, const Routine *routine);

static inline bool loop_holds(const Loop *loop, uint32_t block)
{
    return loop->header <= block && block <= loop->latch;
}

// The routine that a call names, or NULL if it calls through a pointer.
const Routine *step_callee(const Module *module, const Step *call);

#endif
