// Applies fixes to a copy of a source, round after round, until none is left.
#ifndef PTXTIDY_DRIVER_REPAIR_H
#define PTXTIDY_DRIVER_REPAIR_H

#include "diag/patch.h"
#include "driver/options.h"

typedef struct {
    Diagnostics remaining; // its source is the repaired text
    Runs kept;             // from the original to that text
    size_t applied;        // the number of fixes
} RepairOutcome;

// Takes each diagnostic's best fix that is at least as safe as `safety`. `found` is what
// analysis_run() gave; the result lives in its arena. Edited texts get no run of the block machine.
RepairOutcome repair_source(const Options *options, const Diagnostics *found, FixSafety safety);

#endif
