// Watches what accesses cost, for the rules of the group performance. It never steers the run, and
// does nothing unless the run has DETAIL_COST.
#ifndef PTXTIDY_MACHINE_COST_H
#define PTXTIDY_MACHINE_COST_H

#include "machine/state.h"

void cost_start(Run *run);
// Each of `lanes` accesses `size` bytes at its address.
void cost_of_shared(const Turn *turn, const WarpValue *address, LaneMask lanes, uint32_t size);
void cost_of_global(const Turn *turn, const WarpValue *address, uint32_t size);
void cost_of_local(const Turn *turn, const WarpValue *address);
// The turn passes this to a function.
void cost_of_argument(const Turn *turn, const WarpValue *value);
// Replaces the run's findings with those about costs.
void cost_report(Run *run);

#endif
