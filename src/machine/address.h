// Finds the place that an address in shared memory means, and checks its bounds and alignment.
#ifndef PTXTIDY_MACHINE_ADDRESS_H
#define PTXTIDY_MACHINE_ADDRESS_H

#include "machine/shadow.h"

typedef enum {
    ADDRESS_FOUND,
    ADDRESS_UNKNOWN,
    ADDRESS_OUTSIDE, // of every variable
} AddressVerdict;

typedef struct {
    uint32_t size, alignment;
    bool writes;
} Extent;

// The space that an address of `space` leads to. For a generic one that follows from its window.
static inline Space address_space(Space space, Sum address)
{
    if (space != SPACE_NONE && space != SPACE_PARAM)
        return space;
    switch (address.number / WINDOW_SIZE) {
    case SHARED_WINDOW / WINDOW_SIZE:
    case (SHARED_WINDOW + MAPPED_ADDRESS) / WINDOW_SIZE:
        return SPACE_SHARED;
    case LOCAL_WINDOW / WINDOW_SIZE:
        return SPACE_LOCAL;
    case PARAMETER_WINDOW / WINDOW_SIZE:
        return SPACE_PARAM;
    default:
        return SPACE_GLOBAL;
    }
}

// Makes the address known where that is fair to the kernel, in all lanes or none.
void address_settle(const Turn *turn, WarpValue *address, Lanes *buffer);
// Checks nothing but the block's rank, for which it may stop the run. The block is then NULL.
Place address_place(const Turn *turn, uint64_t address);
// A read outside is reported only if its value is used, so that finding is left pending.
AddressVerdict address_search(const Turn *turn, unsigned lane, Sum address, Extent extent,
                              Place *place);

// The same, but quick for the variable that was found last, in the warp's own block.
static inline AddressVerdict address_find(const Turn *turn, unsigned lane, Sum address,
                                          Extent extent, Place *place)
{
    const Placement *recent = turn->run->recent_placement;
    uint64_t offset =
        (address.number & ~(uint64_t)SHARED_WINDOW) - (turn->warp->block->rank << RANK_SHIFT);
    if (address.term || !recent || offset < recent->start || offset + extent.size > recent->end ||
        offset > recent->end || offset & (extent.alignment - 1))
        return address_search(turn, lane, address, extent, place);
    *place = (Place){turn->warp->block, (uint32_t)offset};
    return ADDRESS_FOUND;
}

// For a store to shared memory that the run cannot follow.
void address_lose_track(const Turn *turn);
// Likewise for one of unknown length. It is taken to spare the few words that threads have stored
// for their own bookkeeping.
void address_lose_part(const Turn *turn, ThreadBlock *block, Sum address);

#endif
