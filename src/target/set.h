// A subset of a short list of targets, with a bit for each.
#ifndef PTXTIDY_TARGET_SET_H
#define PTXTIDY_TARGET_SET_H

#include "base/common.h"

typedef uint64_t TargetSet;

enum { MOST_TARGETS = 64 };

static inline TargetSet target_bit(uint32_t index)
{
    return (TargetSet)1 << index;
}

static inline TargetSet all_targets(uint32_t count)
{
    return count < MOST_TARGETS ? target_bit(count) - 1 : ~(TargetSet)0;
}

#endif
