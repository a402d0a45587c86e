// One access to shared or tensor memory, and the words for two that collide.
#ifndef PTXTIDY_MACHINE_RACE_H
#define PTXTIDY_MACHINE_RACE_H

#include "machine/state.h"

typedef struct {
    ThreadBlock *block;
    uint32_t offset;
} Place;

typedef enum {
    STRENGTH_WEAK,
    STRENGTH_VOLATILE, // races like a weak one, except with a poll
    STRENGTH_ATOMIC,   // never races with its like
    STRENGTH_POLL,
} Strength;

// What the lanes of one warp do in one step.
typedef struct {
    bool writes;
    uint8_t strength;
    bool uses_proxy;   // the async proxy makes it
    bool is_pipelined; // it comes after earlier work of its kind without a wait
    bool is_per_lane;  // only the lane that started it can await it
    Event *end;        // of asynchronous work; NULL for a thread's own access

    // Filled in by the shadow.
    bool is_doubtful, is_fenced, was_read;
    uint32_t warp, time, round;
    const Step *step;
} Access;

typedef struct {
    const Access *earlier, *later;
    unsigned earlier_lane, later_lane;
    const ThreadBlock *block;
    uint32_t offset;
} Collision;

// These return NULL where run_report() does.
Finding *race_report(Run *run, const Collision *collision);
Finding *race_report_unfenced(Run *run, const Collision *collision);
// The later access is one to a block whose threads may all have exited.
Finding *race_report_exited(Run *run, const Collision *collision);

#endif
