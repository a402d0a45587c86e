#include "machine/clock.h"

static void charge(Clocks *clocks)
{
    *clocks->work += 1 + clocks->warp_count / 6;
}

Tick *clock_create(Clocks *clocks, const Tick *start)
{
    *clocks->work += 1 + clocks->warp_count * sizeof(Tick) / BYTES_OF_WORK;
    return start ? arena_copy(clocks->arena, start, clocks->warp_count * sizeof *start)
                 : ARENA_NEW_ARRAY(clocks->arena, Tick, clocks->warp_count);
}

static bool tick_covers(Tick a, Tick b)
{
    if (a.all >= b.latest || (a.lanes == b.lanes && a.lanes))
        return true;
    if (a.all < b.all || a.latest < b.latest)
        return false;
    bool is_behind = false;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        is_behind |= a.lanes[lane] < b.lanes[lane];
    return !is_behind;
}

static Tick tick_of(const uint32_t *lanes)
{
    Tick tick = {UINT32_MAX, 0};
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        tick.all = MIN(tick.all, lanes[lane]);
        tick.latest = MAX(tick.latest, lanes[lane]);
    }
    tick.lanes = tick.all < tick.latest ? lanes : NULL;
    return tick;
}

static Tick tick_join(Clocks *clocks, Tick a, Tick b)
{
    if (tick_covers(a, b))
        return a;
    if (tick_covers(b, a))
        return b;
    uint32_t *lanes = arena_allocate(clocks->arena, WARP_SIZE * sizeof *lanes);
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        lanes[lane] = MAX(a.lanes ? a.lanes[lane] : a.all, b.lanes ? b.lanes[lane] : b.all);
    *clocks->work += 4;
    return tick_of(lanes);
}

INLINE_CALLEES void clock_join(Clocks *clocks, Tick *into, const Tick *other)
{
    charge(clocks);
    for (uint32_t warp = 0; warp < clocks->warp_count; warp++)
        into[warp] = tick_join(clocks, into[warp], other[warp]);
}

INLINE_CALLEES static bool clock_covers(Clocks *clocks, const Tick *a, const Tick *b)
{
    charge(clocks);
    for (uint32_t warp = 0; a != b && warp < clocks->warp_count; warp++)
        if (!tick_covers(a[warp], b[warp]))
            return false;
    return true;
}

INLINE_CALLEES bool timeline_knows(Clocks *clocks, const Timeline *timeline, unsigned lane,
                                   const Tick *clock)
{
    charge(clocks);
    for (uint32_t warp = 0; warp < clocks->warp_count; warp++)
        if (warp != timeline->warp && !tick_covers(timeline->known[lane][warp], clock[warp]))
            return false;
    return true;
}

// Takes the lanes that have the same clock as the first out of `rest`.
static LaneMask take_sharers(const Timeline *timeline, LaneMask *rest)
{
    const Tick *clock = timeline->known[first_lane(*rest)];
    LaneMask sharers = 0;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        sharers |= (LaneMask)(timeline->known[lane] == clock) << lane;
    sharers &= *rest;
    *rest &= ~sharers;
    return sharers;
}

void clock_release(Clocks *clocks, Timeline *timeline, LaneMask lanes, Tick *into)
{
    for (LaneMask rest = lanes; rest;)
        clock_join(clocks, into, timeline->known[first_lane(take_sharers(timeline, &rest))]);
    timeline->now++;
    Tick own = {timeline->now, timeline->now};
    if (timeline->live & ~lanes && !clocks->is_lockstep) {
        uint32_t *times = arena_allocate(clocks->arena, WARP_SIZE * sizeof *times);
        for (unsigned lane = 0; lane < WARP_SIZE; lane++)
            times[lane] = (lanes | ~timeline->live) >> lane & 1 ? timeline->now : timeline->synced;
        own = tick_of(times);
        *clocks->work += 4;
    }
    into[timeline->warp] = tick_join(clocks, into[timeline->warp], own);
}

void clock_acquire(Clocks *clocks, Timeline *timeline, LaneMask lanes, const Tick *from)
{
    for (LaneMask rest = clocks->is_lockstep ? ALL_LANES : lanes; rest;) {
        LaneMask sharers = take_sharers(timeline, &rest);
        const Tick *old = timeline->known[first_lane(sharers)];
        const Tick *joined = from;
        if (!clock_covers(clocks, from, old)) {
            if (clock_covers(clocks, old, from))
                continue;
            Tick *both = clock_create(clocks, old);
            clock_join(clocks, both, from);
            joined = both;
        }
        EACH_LANE (lane, sharers)
            timeline->known[lane] = joined;
    }
}

void clock_sync_lanes(Clocks *clocks, Timeline *timeline, LaneMask lanes)
{
    LaneMask rest = lanes;
    take_sharers(timeline, &rest);
    if (!rest && !(timeline->live & ~lanes)) {
        timeline->synced = ++timeline->now;
        return;
    }
    Tick *joined = clock_create(clocks, NULL);
    clock_release(clocks, timeline, lanes, joined);
    EACH_LANE (lane, lanes)
        timeline->known[lane] = joined;
}

void event_observe(Clocks *clocks, Event *event, const Timeline *timeline, LaneMask lanes)
{
    VECTOR_EACH (const Stamp, earlier, &event->observers)
        if (earlier->warp == timeline->warp)
            lanes &= ~earlier->lanes;
    if (lanes)
        VECTOR_PUSH(clocks->arena, &event->observers, timeline_stamp(timeline, lanes));
}

void event_imply(Clocks *clocks, Event *event, Event *later)
{
    if (!event->implied_by.count || *VECTOR_LAST(&event->implied_by) != later)
        VECTOR_PUSH(clocks->arena, &event->implied_by, later);
}

bool event_is_known(Clocks *clocks, Event *event, LaneMask observers, const Timeline *timeline,
                    unsigned lane)
{
    clocks->stack.count = 0;
    clocks->visit++;
    for (;; event = clocks->stack.items[--clocks->stack.count], observers = ALL_LANES) {
        ++*clocks->work;
        VECTOR_EACH (const Stamp, each, &event->observers) {
            Stamp stamp = {each->warp, each->time, each->lanes & observers};
            if (timeline_misses(clocks, timeline, lane, stamp) != stamp.lanes)
                return true;
        }
        for (uint32_t i = event->implied_by.count; i-- > 0;) {
            Event *later = event->implied_by.items[i];
            if (later->visit != clocks->visit)
                VECTOR_PUSH(clocks->arena, &clocks->stack, later);
            later->visit = clocks->visit;
        }
        if (!clocks->stack.count)
            return false;
    }
}
