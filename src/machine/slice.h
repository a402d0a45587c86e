// Finds the steps of a routine that a run must carry out, and the branches that it must decide.
// The rest is work on data, which is most of a kernel and decides nothing between threads.
#ifndef PTXTIDY_MACHINE_SLICE_H
#define PTXTIDY_MACHINE_SLICE_H

#include "machine/graph.h"

typedef enum {
    // What feeds an address in shared memory, a guard or a synchronisation.
    DETAIL_ORDER,
    // Also the addresses in global and local memory, for what accesses cost.
    DETAIL_COST,
    // Also every value that is stored, to tell equal stores and to follow undefined values.
    DETAIL_DATA,
    DETAIL_COUNT,
} Detail;

typedef struct {
    bool *keeps_step;
    bool *decides_block; // if not, the run goes straight on to the block's join
    bool *needs_register;
    bool follows_shared; // the values that are stored to shared memory matter
} Selection;

Selection slice_find(Arena *arena, const Routine *routine, const Graph *graph, Detail detail);

// Whether a step may touch shared memory or synchronise. Coverage is counted in these.
bool step_is_site(const Step *step);

#endif
