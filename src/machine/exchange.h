// Steps at which lanes of a warp meet: shuffles, votes and the warp's barrier. Only the barrier
// orders memory.
#ifndef PTXTIDY_MACHINE_EXCHANGE_H
#define PTXTIDY_MACHINE_EXCHANGE_H

#include "machine/state.h"

void exchange_run(const Turn *turn);

#endif
