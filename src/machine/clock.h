// Happens-before, as vector clocks. A clock has one entry for each warp, and spells out the lanes
// only where they differ. Clocks never change once threads hold them, so threads share them.
#ifndef PTXTIDY_MACHINE_CLOCK_H
#define PTXTIDY_MACHINE_CLOCK_H

#include "machine/value.h"

// How much of one warp's past is known: all that it did before these times.
typedef struct {
    uint32_t all, latest;  // the least and the greatest
    const uint32_t *lanes; // NULL if those are the same
} Tick;

// Something that lanes of one warp did.
typedef struct {
    uint32_t warp, time;
    LaneMask lanes;
} Stamp;

// One warp's time, and what each of its lanes knows.
typedef struct {
    uint32_t warp, now;
    uint32_t synced; // all its lanes know what any did before this time
    LaneMask live;
    const Tick *known[WARP_SIZE];
} Timeline;

// The end of asynchronous work. A thread knows of it if it knows of some thread that saw it, or
// that saw a later one which implies it.
typedef struct Event {
    VECTOR(Stamp) observers;
    VECTOR(struct Event *) implied_by;
    uint32_t visit;
} Event;

typedef struct {
    Arena *arena;
    uint32_t warp_count;
    bool is_lockstep;
    uint64_t *work;
    VECTOR(Event *) stack;
    uint32_t visit;
} Clocks;

// A clock that its maker may add to. `start` may be NULL.
Tick *clock_create(Clocks *clocks, const Tick *start);
void clock_join(Clocks *clocks, Tick *into, const Tick *other);
// Adds all that the lanes know and have done.
void clock_release(Clocks *clocks, Timeline *timeline, LaneMask lanes, Tick *into);
void clock_acquire(Clocks *clocks, Timeline *timeline, LaneMask lanes, const Tick *from);
// Whether the lane knows all that the clock does of other warps.
bool timeline_knows(Clocks *clocks, const Timeline *timeline, unsigned lane, const Tick *clock);
// A release and an acquire among lanes of one warp.
void clock_sync_lanes(Clocks *clocks, Timeline *timeline, LaneMask lanes);

// Those of the stamp's lanes whose deed the clock does not know.
static inline LaneMask clock_misses(const Tick *clock, Stamp stamp)
{
    Tick tick = clock[stamp.warp];
    if (stamp.time < tick.all)
        return 0;
    LaneMask missed = stamp.lanes;
    EACH_LANE (lane, tick.lanes ? missed : 0)
        if (stamp.time < tick.lanes[lane])
            missed &= ~lane_bit(lane);
    return missed;
}

// Likewise for what one lane knows.
static inline LaneMask timeline_misses(const Clocks *clocks, const Timeline *timeline,
                                       unsigned lane, Stamp stamp)
{
    if (stamp.warp == timeline->warp) {
        stamp.lanes &= ~lane_bit(lane);
        if (stamp.time < timeline->synced || clocks->is_lockstep)
            return 0;
    }
    return clock_misses(timeline->known[lane], stamp);
}

static inline Stamp timeline_stamp(const Timeline *timeline, LaneMask lanes)
{
    return (Stamp){timeline->warp, timeline->now, lanes};
}

void event_observe(Clocks *clocks, Event *event, const Timeline *timeline, LaneMask lanes);
void event_imply(Clocks *clocks, Event *event, Event *later);
// Only those of the event's own observers count that are among `observers`.
bool event_is_known(Clocks *clocks, Event *event, LaneMask observers, const Timeline *timeline,
                    unsigned lane);

#endif
