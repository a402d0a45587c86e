// Where the machine puts a kernel's shared variables. It leaves room between them, so that an
// access which leaves one variable does not land in the next.
#ifndef PTXTIDY_MACHINE_LAYOUT_H
#define PTXTIDY_MACHINE_LAYOUT_H

#include "base/map.h"
#include "machine/routine.h"

// An address in shared memory is an offset, the rank of its block above that, as on the hardware,
// and a mark if it was mapped to that block. Matrix descriptors hold 18 bits of the offset.
enum { SHARED_SIZE = 1 << 18, RANK_SHIFT = 24, MAPPED_ADDRESS = 1 << 28 };

// Tensor memory follows, as 8 groups of 16 lanes, with one byte standing for each column.
enum { TENSOR_COLUMNS = 512, SHADOW_SIZE = SHARED_SIZE + 8 * TENSOR_COLUMNS };

typedef struct {
    const Storage *storage;
    uint32_t start, end;
    uint32_t reach; // the addresses from here to the next one's are taken to mean this variable
} Placement;

typedef struct {
    VECTOR(Placement) placements; // by address
    Map starts;                   // from the index of a Storage to its uint32_t
    bool is_too_large;
} Layout;

// All dynamic arrays are one. If their size is not known they get all the room that is left.
Layout layout_create(Arena *arena, const Module *module, const Indices *storage,
                     const Launch *launch);
// NULL if there is no shared variable.
const Placement *layout_find(const Layout *layout, uint32_t offset);
// "tile+128", or the column and lanes of tensor memory.
const char *layout_describe(Arena *arena, const Layout *layout, uint32_t offset);

#endif
