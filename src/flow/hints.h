// A few bits that say what a value might be. They are gathered as the graph is built, and spare the
// rules from working out the great majority of values, with which nothing can be wrong.
#ifndef PTXTIDY_FLOW_HINTS_H
#define PTXTIDY_FLOW_HINTS_H

#include "isa/isa.h"

typedef uint32_t Hints;

enum {
    // No bit below the lowest of these is known to be set.
    HINT_LOW_BITS = 0xff,
    HINT_FIXED = 1 << 8,    // a constant, or a constant offset into a variable
    HINT_EXACT = 1 << 9,    // fixed, or decided by the lane
    HINT_BY_LANE = 1 << 10, // also a combination of predicates, of which the lane decides one
    HINT_GENERIC = 1 << 11, // a generic address
    HINT_SPACE_SHIFT = 12,  // a bit for each Space that it might be an address in
    HINT_ADDRESS = ((1 << SPACE_COUNT) - 1) << HINT_SPACE_SHIFT | HINT_GENERIC,

    // A result has these only if all its inputs do.
    HINTS_OF_ALL = HINT_FIXED | HINT_EXACT,
    HINTS_UNLIMITED = HINT_LOW_BITS | HINTS_OF_ALL | HINT_BY_LANE | HINT_ADDRESS,
};

static inline Hints hint_of_space(Space space)
{
    return (Hints)1 << (HINT_SPACE_SHIFT + space);
}

static inline Hints hints_of_number(int64_t number)
{
    return ((Hints)number & HINT_LOW_BITS) | HINTS_OF_ALL;
}

#endif
