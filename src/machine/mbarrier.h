// Mbarriers: their counts, bytes and phases.
//
// A tensor map hides how many bytes its copies move, so the machine takes them to match what was
// expected. It then cannot know which copy is a phase's last. Such a phase is ripe once all have
// arrived, and completes when no thread can move otherwise.
#ifndef PTXTIDY_MACHINE_MBARRIER_H
#define PTXTIDY_MACHINE_MBARRIER_H

#include "machine/address.h"

typedef struct {
    Stamp stamp;
    const Step *step;
    uint32_t round;
} PhaseWait;

typedef struct Phase {
    struct Phase *previous;
    Event end;
    Tick *clock;
    VECTOR(PhaseWait) waits; // that it has ended
    uint32_t opaque_copies;
} Phase;

typedef struct {
    Place place;
    const Step *setup; // NULL until it is set up
    uint32_t count, pending;
    int64_t bytes;  // still to come
    bool is_opaque; // their number is not known
    bool is_ripe;
    uint32_t number; // of the open phase, from 0
    uint32_t changes;
    Phase *open, *done;
} Mbarrier;

void mbarrier_start(Run *run);
// Carries out a step whose first input is an mbarrier.
void mbarrier_run(const Turn *turn);
// Completes the oldest ripe phase. Returns false if there is none.
bool mbarrier_complete_ripe(Run *run);

// The mbarrier at a place, for a step that signals it. Returns NULL if the run has stopped, or if
// the mbarrier is not set up yet: the path then waits, so the step must have had no effect so far.
Mbarrier *mbarrier_at(const Turn *turn, unsigned lane, Place place);
void mbarrier_arrive(const Turn *turn, LaneMask lanes, Mbarrier *mbarrier, uint32_t count);
// `bytes` may be unknown.
void mbarrier_complete_bytes(const Turn *turn, unsigned lane, Mbarrier *mbarrier, Sum bytes);

#endif
