// Order through flags in memory: a store that releases, or follows a fence, leaves a clock at its
// address, and any strong load from there takes it up.
#ifndef PTXTIDY_MACHINE_FLAG_H
#define PTXTIDY_MACHINE_FLAG_H

#include "machine/transfer.h"

// All of global memory counts as this one flag.
#define GLOBAL_FLAG UINT64_MAX

// What the transfer hands to later loads, or NULL.
const Tick *flag_message(const Transfer *transfer);
void flag_release(Run *run, uint64_t flag, const Tick *message);
void flag_acquire(const Turn *turn, LaneMask lanes, uint64_t flag);
void flag_fence(const Turn *turn);

// Makes the path wait, and returns true, if the transfer only polls again what has not changed.
bool flag_poll_waits(const Transfer *transfer, Space space);

#endif
