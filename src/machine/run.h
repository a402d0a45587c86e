// Runs all threads of one block, or of one cluster, over a kernel. A warp runs until it must wait,
// and then the next one does.
#ifndef PTXTIDY_MACHINE_RUN_H
#define PTXTIDY_MACHINE_RUN_H

#include "machine/state.h"

// The caller sets the fields up to `purpose`. The work comes out of the subject's budget.
void run_kernel(Run *run);

#endif
