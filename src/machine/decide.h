// Answers a condition for each lane, by the assumed inputs or, for data, by a guess.
#ifndef PTXTIDY_MACHINE_DECIDE_H
#define PTXTIDY_MACHINE_DECIDE_H

#include "machine/state.h"

typedef struct {
    bool answer;    // the one that lets the run see more
    bool matters;   // enough to change an input for it
    bool is_needed; // even with small sizes, since the other answer shows nothing
    bool is_final;  // the inputs must then stay, as at the end of a loop
} Wish;

typedef struct {
    LaneMask holds;
    LaneMask assumed, guessed;
} Answer;

Answer decide(const Turn *turn, const WarpValue *condition, Wish wish);

// The answer if the condition is known in all lanes, which is by far the most common.
static inline bool decide_known(const WarpValue *condition, LaneMask lanes, LaneMask *holds)
{
    if (condition->spread == SPREAD_SUMS || condition->term)
        return false;
    *holds = condition->number & 1 ? lanes : 0;
    if (condition->spread == SPREAD_NUMBERS) {
        *holds = 0;
        for (unsigned lane = 0; lane < WARP_SIZE; lane++)
            *holds |= (LaneMask)(condition->lanes->numbers[lane] & 1) << lane;
        *holds &= lanes;
    }
    return true;
}

#endif
