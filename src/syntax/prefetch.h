// A large function's tree does not fit the processor's cache. It lies in memory in the order of the
// text, though, so a walk can ask early for what it will come to.
#ifndef PTXTIDY_SYNTAX_PREFETCH_H
#define PTXTIDY_SYNTAX_PREFETCH_H

#include "base/common.h"

// Fetches about one statement's worth, several statements after `place`.
static inline void tree_prefetch_beyond(const void *place)
{
    enum { DISTANCE = 2048, CACHE_LINE = 64 };
    uintptr_t ahead = (uintptr_t)place + DISTANCE;
    // NOLINTBEGIN(performance-no-int-to-ptr): it may lie outside the block, as no pointer may
    __builtin_prefetch((const void *)ahead);
    __builtin_prefetch((const void *)(ahead += CACHE_LINE));
    __builtin_prefetch((const void *)(ahead += CACHE_LINE));
    __builtin_prefetch((const void *)(ahead + CACHE_LINE));
    // NOLINTEND(performance-no-int-to-ptr)
}

#endif
