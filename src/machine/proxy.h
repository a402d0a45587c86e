// Proxy fences. An ordinary store reaches the async proxy only through such a fence, which may be
// the writer's own or that of any thread between it and the reader.
#ifndef PTXTIDY_MACHINE_PROXY_H
#define PTXTIDY_MACHINE_PROXY_H

#include "machine/race.h"

// Accesses are known by their numbers, which count up through the run.
typedef struct {
    Stamp stamp;
    const Tick *known;
    uint32_t synced;
    uint32_t next_access;
} ProxyFence;

// It writes from there on, but nobody knows how far.
typedef struct {
    uint32_t access;
    Place place;
} OpaqueWrite;

typedef struct {
    VECTOR(ProxyFence) fences;
    VECTOR(OpaqueWrite) opaque_writes;
} ProxyLog;

void proxy_log_fence(ProxyLog *log, const Turn *turn, uint32_t next_access);
// Whether the lane knows of a fence that follows the store with that number and stamp.
bool proxy_is_fenced(const ProxyLog *log, Clocks *clocks, uint32_t store, Stamp stamp,
                     const Timeline *reader, unsigned lane);
// Whether a copy of unknown length may have replaced what the store left there.
bool proxy_may_be_overwritten(const ProxyLog *log, uint32_t store, Place place);

#endif
