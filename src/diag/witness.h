// What a run of a kernel saw when it made a finding, as data that can be drawn.
#ifndef PTXTIDY_DIAG_WITNESS_H
#define PTXTIDY_DIAG_WITNESS_H

#include "base/text.h"

enum { WITNESS_LANES = 32 };

typedef struct {
    const char *thread; // "thread (3,1) of block 2"
    const char *deed;   // a constant, such as "writes it"
    uint32_t block, warp, lane;
    uint32_t round; // of the loop, from 1; 0 outside loops
    bool writes;
} RaceAccess;

// The later access stands at the finding's place, and the earlier at that of its first note.
typedef struct {
    RaceAccess earlier, later;
    uint32_t threads; // of a block
} RaceWitness;

typedef struct {
    bool is_active;
    uint8_t bank;      // of its first word
    uint8_t wavefront; // that serves it, from 0
    uint32_t offset;
} LaneAccess;

// The costliest time that a warp made the access.
typedef struct {
    LaneAccess lanes[WITNESS_LANES];
    uint32_t warp, size; // the size is of each lane's access, in bytes
    uint32_t wavefronts, fewest;
} BankWitness;

typedef struct {
    enum { WITNESS_RACE, WITNESS_CONFLICT } kind;
    const char *memory; // "tile+256" for a race, "tile" for a conflict
    union {
        RaceWitness race;
        BankWitness conflict;
    };
} Witness;

// With its strings. NULL gives NULL.
Witness *witness_copy(Arena *arena, const Witness *witness);

#endif
