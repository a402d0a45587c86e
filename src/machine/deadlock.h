// Says who waits where, and what is lacking, when no thread can move.
#ifndef PTXTIDY_MACHINE_DEADLOCK_H
#define PTXTIDY_MACHINE_DEADLOCK_H

#include "machine/state.h"

// Also stops the run.
void deadlock_report(Run *run);

#endif
