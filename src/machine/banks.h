// What one access of a warp to shared memory costs, and which other layout would cost less.
//
// Shared memory has 32 banks of 4-byte words, and serves one word of each bank in a wavefront. An
// access of 8 or 16 bytes is served for each half or quarter of the warp apart.
#ifndef PTXTIDY_MACHINE_BANKS_H
#define PTXTIDY_MACHINE_BANKS_H

#include "diag/witness.h"
#include "machine/value.h"

typedef struct {
    uint32_t offsets[WARP_SIZE]; // into the variable
    LaneMask lanes;
    uint32_t size;
    bool can_pair;  // a plain load, whose groups are twice as large if its lanes pair up
    uint64_t count; // of the times that it was made
} BankPattern;

typedef VECTOR(BankPattern) BankPatterns;

typedef struct {
    uint32_t wavefronts, fewest;
    // In the fullest bank: one lane for each word.
    LaneMask crowd;
    uint32_t bank;
    uint8_t wavefront_of[WARP_SIZE]; // each lane, from 0
} BankCost;

BankCost banks_cost(const BankPattern *pattern);
BankWitness banks_witness(const BankPattern *pattern, uint32_t warp);

// Advice on a padding or swizzle under which the patterns together cost less. NULL if none does.
const char *banks_remedy(Arena *arena, const BankPatterns *patterns, const BankPattern *worst);

#endif
