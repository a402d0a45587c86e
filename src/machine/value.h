// What a register holds in all lanes of a warp, and arithmetic on that.
#ifndef PTXTIDY_MACHINE_VALUE_H
#define PTXTIDY_MACHINE_VALUE_H

#include "machine/term.h"

enum { WARP_SIZE = 32 };

typedef uint32_t LaneMask;

#define ALL_LANES UINT32_MAX

static inline LaneMask lane_bit(unsigned lane)
{
    return 1U << lane;
}

// The mask must not be empty.
static inline unsigned first_lane(LaneMask lanes)
{
    return (unsigned)__builtin_ctz(lanes);
}

static inline unsigned last_lane(LaneMask lanes)
{
    return WARP_SIZE - 1 - (unsigned)__builtin_clz(lanes);
}

static inline unsigned count_lanes(LaneMask lanes)
{
    return (unsigned)__builtin_popcount(lanes);
}

static inline bool is_single_lane(LaneMask lanes)
{
    return !(lanes & (lanes - 1));
}

#define EACH_LANE(lane, mask)                                                                      \
    for (LaneMask lane##_rest = (mask), lane = 0;                                                  \
         lane##_rest && (lane = first_lane(lane##_rest), true); lane##_rest &= lane##_rest - 1)

typedef struct {
    uint64_t numbers[WARP_SIZE];
    TermId terms[WARP_SIZE];
} Lanes;

typedef enum {
    SPREAD_UNSET,   // nothing was ever written
    SPREAD_UNIFORM, // `number` and `term`
    SPREAD_NUMBERS, // `term`, and a number for each lane
    SPREAD_SUMS,    // both for each lane
} Spread;

// A register owns its lanes. Any other value borrows them, from a register or from a buffer.
typedef struct {
    uint64_t number;
    TermId term;
    uint8_t spread;
    bool is_by_thread; // it follows from the thread's index, so it may differ between warps
    Lanes *lanes;
} WarpValue;

static inline WarpValue value_uniform(Sum sum)
{
    return (WarpValue){sum.number, sum.term, SPREAD_UNIFORM};
}

static inline WarpValue value_known(uint64_t number)
{
    return value_uniform((Sum){number});
}

// For the caller to fill with value_put(). The other lanes hold 0.
static inline WarpValue value_in(Lanes *buffer)
{
    memset(buffer, 0, sizeof *buffer);
    return (WarpValue){.spread = SPREAD_SUMS, .is_by_thread = true, .lanes = buffer};
}

static inline void value_put(WarpValue *value, unsigned lane, Sum sum)
{
    value->lanes->numbers[lane] = sum.number;
    value->lanes->terms[lane] = sum.term;
}

static inline Sum value_at(const WarpValue *value, unsigned lane)
{
    if (value->spread <= SPREAD_UNIFORM)
        return (Sum){value->number, value->term};
    return (Sum){value->lanes->numbers[lane],
                 value->spread == SPREAD_SUMS ? value->lanes->terms[lane] : value->term};
}

// Finds the simplest spread that is right for these lanes.
void value_simplify(WarpValue *value, LaneMask lanes);
// Those of `lanes` that hold the same as the first of them.
LaneMask value_peers(const WarpValue *value, LaneMask lanes);
// Changes only these lanes of `owner`, which gets its own from `arena` when it needs them.
void value_assign(Arena *arena, WarpValue *owner, const WarpValue *value, LaneMask lanes);
// Makes these lanes data, but keeps their known parts, which tell where a pointer points.
void value_forget(Arena *arena, WarpValue *owner, LaneMask lanes, bool keeps_fingerprints);

// The result is right only in `lanes`. It may borrow `buffer`, or the lanes of an input.
WarpValue value_calculate(Terms *terms, IsaCalculation how, WarpValue inputs[ISA_MAX_INPUTS],
                          LaneMask lanes, Lanes *buffer);

#endif
