#include "machine/flag.h"

enum { IDLE_POLLS = 2 };

const Tick *flag_message(const Transfer *transfer)
{
    const Turn *turn = &transfer->turn;
    if (!transfer->writes || transfer->order < ORDER_SYNCHRONISING)
        return transfer->writes && transfer->order ? turn->warp->fenced : NULL;
    Tick *message = clock_create(&turn->run->clocks, NULL);
    clock_release(&turn->run->clocks, &turn->warp->timeline, turn->lanes, message);
    return message;
}

void flag_release(Run *run, uint64_t flag, const Tick *message)
{
    if (!message)
        return;
    void **slot = map_slot(run->arena, &run->flags, flag);
    Tick *joined = clock_create(&run->clocks, *slot);
    clock_join(&run->clocks, joined, message);
    *slot = joined;
}

void flag_acquire(const Turn *turn, LaneMask lanes, uint64_t flag)
{
    const Tick *message = map_find(&turn->run->flags, flag);
    if (message)
        clock_acquire(&turn->run->clocks, &turn->warp->timeline, lanes, message);
}

void flag_fence(const Turn *turn)
{
    Tick *fenced = clock_create(&turn->run->clocks, turn->warp->fenced);
    clock_release(&turn->run->clocks, &turn->warp->timeline, turn->lanes, fenced);
    turn->warp->fenced = fenced;
}

// A poll of global memory always succeeds, so it waits until all others have had their turn.
bool flag_poll_waits(const Transfer *transfer, Space space)
{
    const Turn *turn = &transfer->turn;
    Path *path = turn->path;
    if (!transfer->reads || !transfer->order || !step_may_wait(turn->step) ||
        turn->lanes != path->lanes || path->is_nudged)
        return false;
    if (space == SPACE_GLOBAL && turn->step->is_poll) {
        turn_wait(turn, WAIT_GLOBAL, NULL, NULL);
        return true;
    }
    if (space != SPACE_SHARED)
        return false;
    uint64_t poll = key_with_number((uint64_t)turn->run->stores << 32 | turn->step->span.start,
                                    value_at(&transfer->address, first_lane(turn->lanes)).number);
    path->idle_polls = poll == path->last_poll ? path->idle_polls + 1 : 0;
    path->last_poll = poll;
    if (path->idle_polls < IDLE_POLLS || !(turn->step->is_poll || transfer->order > ORDER_VOLATILE))
        return false;
    turn_wait(turn, WAIT_FLAG, &turn->run->stores, NULL);
    return true;
}
