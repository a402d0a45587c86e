// A header may be compiled by many sources, in many ways, and is still to be reported once. So the
// sources are first surveyed with all that they include. Then each file with findings is checked in
// full, in just the builds that gave them.
#ifndef PTXTIDY_CLI_SURVEY_H
#define PTXTIDY_CLI_SURVEY_H

#include "asm/results.h"
#include "cli/plan.h"
#include "cli/pool.h"

// Counts each asm statement and missing header once, however often it is reached.
typedef struct {
    Map kinds;
    size_t counts[TALLY_CHECKED + 1];
} Census;

void census_add(Census *census, Arena *arena, const AsmOutcome *outcome);

// Moves it to `arena`.
void survey_keep_outcome(AsmOutcome *outcome, Arena *arena);

// Trying out a header's fixes would read each includer again and again. So the includers are taken
// out of `options` if the header gives the same findings without them.
void survey_spare_includers(const PlannedFile *file, Source *source, Options *options);

// Adds headers to the plan, gives them their builds, and marks the files that are clean.
void survey_run(Plan *plan, Pool *pool, Census *census);

#endif
