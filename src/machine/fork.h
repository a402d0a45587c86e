// What lies on the two sides of a branch, up to where they meet again.
#ifndef PTXTIDY_MACHINE_FORK_H
#define PTXTIDY_MACHINE_FORK_H

#include "machine/state.h"

typedef struct {
    uint32_t new_sites; // that no earlier run has seen
    uint32_t sites, steps;
} Weight;

typedef struct Fork {
    Weight sides[2]; // where the guard holds, and where it does not
    unsigned traits;
    Indices written; // the registers that either side may write
} Fork;

const Fork *fork_at(Run *run, Visit *visit, uint32_t block);

// Names a block among those of all routines.
static inline uint64_t block_key(const Code *code, uint32_t block)
{
    return (uint64_t)code->routine->index << 32 | block;
}

// Negative, zero or positive.
int weight_compare(Weight a, Weight b);

#endif
