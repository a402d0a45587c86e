#include "machine/proxy.h"

enum { LARGEST_TILE = 64 * 1024 };

void proxy_log_fence(ProxyLog *log, const Turn *turn, uint32_t next_access)
{
    const Timeline *timeline = &turn->warp->timeline;
    ProxyFence fence = {timeline_stamp(timeline, turn->lanes),
                        timeline->known[first_lane(turn->lanes)], timeline->synced, next_access};
    VECTOR_PUSH(turn->run->arena, &log->fences, fence);
}

// The lanes whose fence follows the store: all that were told of it, or else those that made it.
static LaneMask lanes_after(const ProxyFence *fence, Stamp store)
{
    bool is_same_warp = store.warp == fence->stamp.warp;
    if ((is_same_warp && store.time < fence->synced) || !clock_misses(fence->known, store))
        return fence->stamp.lanes;
    return is_same_warp ? fence->stamp.lanes & store.lanes : 0;
}

bool proxy_is_fenced(const ProxyLog *log, Clocks *clocks, uint32_t store, Stamp stamp,
                     const Timeline *reader, unsigned lane)
{
    for (uint32_t i = log->fences.count; i-- > 0 && log->fences.items[i].next_access > store;) {
        Stamp fenced = log->fences.items[i].stamp;
        fenced.lanes = lanes_after(&log->fences.items[i], stamp);
        ++*clocks->work;
        if (timeline_misses(clocks, reader, lane, fenced) != fenced.lanes)
            return true;
    }
    return false;
}

bool proxy_may_be_overwritten(const ProxyLog *log, uint32_t store, Place place)
{
    const OpaqueWrite *writes = log->opaque_writes.items;
    for (uint32_t i = log->opaque_writes.count; i-- > 0 && writes[i].access > store;)
        if (writes[i].place.block == place.block &&
            place.offset - writes[i].place.offset < LARGEST_TILE)
            return true;
    return false;
}
