// The barriers of a block and of a cluster, and the pool of registers that warps wait for.
#ifndef PTXTIDY_MACHINE_BARRIER_H
#define PTXTIDY_MACHINE_BARRIER_H

#include "machine/state.h"

void barrier_use(const Turn *turn);
void barrier_arrive_in_cluster(const Turn *turn);
void barrier_await_cluster(const Turn *turn);
// Returns the round once the four warps of the turn's warpgroup have all come, and else NULL.
BarrierRound *barrier_meet_warpgroup(const Turn *turn);
// An exited warp counts as arrived at every barrier that waits for all.
void barrier_note_exit(Run *run, Warp *warp);

// Gives each warp the registers that it starts with.
void barrier_start_registers(Run *run);
void barrier_change_registers(const Turn *turn);

#endif
