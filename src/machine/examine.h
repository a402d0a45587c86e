// Examines a kernel under one launch, in as many runs as that takes.
//
// A quick run follows only what decides the order of things, and settles the values to assume. If
// it sees anything, a second run with those values and with all data confirms it. Further quick
// runs then try the sides of branches that have not been seen.
#ifndef PTXTIDY_MACHINE_EXAMINE_H
#define PTXTIDY_MACHINE_EXAMINE_H

#include "machine/state.h"

typedef enum {
    EFFORT_GLANCE, // at an inferred launch: what the quick runs find is left unconfirmed
    EFFORT_FULL,
} Effort;

typedef struct {
    Launch launch;
    Outcome outcome;
    const char *cause; // of a misfit or of giving up
    Span cause_span;
    Findings findings;
    bool is_confirmed;
    bool reads_outside;                // of its arrays, though perhaps to no effect
    uint32_t coverage, first_coverage; // the sites that all its runs reached, and the first
    uint32_t footprint;                // in shared memory
} Examination;

// The result lives in `arena`.
Examination examine(Arena *arena, Subject *subject, const Launch *launch, Effort effort);
// What the accesses cost under a launch. The findings live in `arena`.
Examination examine_costs(Arena *arena, Subject *subject, const Launch *launch);
// Whether the finding is what a launch of the wrong size would show.
bool finding_suggests_misfit(const Finding *finding);

#endif
