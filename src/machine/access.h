// Loads, stores and atomic operations, in whichever memory their addresses lead to.
#ifndef PTXTIDY_MACHINE_ACCESS_H
#define PTXTIDY_MACHINE_ACCESS_H

#include "machine/state.h"

void access_run(const Turn *turn);
void access_fence(const Turn *turn);

#endif
