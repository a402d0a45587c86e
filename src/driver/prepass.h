// A header may be compiled by many sources, in many ways, and is still to be reported once. So a
// first pass checks each source with all that it includes, and only notes where the findings lie.
// Then each file that has some is checked in full, in just the builds that gave them.
#ifndef PTXTIDY_DRIVER_PREPASS_H
#define PTXTIDY_DRIVER_PREPASS_H

#include "driver/plan.h"
#include "driver/pool.h"

// Trying out a header's fixes would read each includer again and again. So the includers are taken
// out of `options` if the header gives the same findings without them.
void prepass_drop_includers(const PlannedFile *file, Source *source, Options *options);

// Adds headers to the plan, gives them their builds, and marks the files that are clean.
void prepass_run(Plan *plan, Pool *pool);

#endif
