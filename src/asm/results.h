// Collects the findings and the counts of one source. Its code may be read several times, for
// different targets or macros, and each thing is kept once.
#ifndef PTXTIDY_ASM_RESULTS_H
#define PTXTIDY_ASM_RESULTS_H

#include "asm/request.h"
#include "base/map.h"
#include "target/set.h"

// In rising order: of two tallies with one key, the greater counts.
typedef enum { TALLY_MISSING_INCLUDE, TALLY_SKIPPED, TALLY_CHECKED } TallyKind;

// Something that the summary counts. It has the same key from whichever source it is reached.
typedef struct {
    uint64_t key;
    TallyKind kind;
} Tally;

// A finding in another file. Checking that file with this source as its includer gives it in full.
typedef struct {
    const char *path;
    uint64_t key;
} ForeignFinding;

// What a check gives besides its diagnostics.
typedef struct {
    VECTOR(Tally) tallies;
    VECTOR(ForeignFinding) elsewhere;
    VECTOR(uint64_t) own_keys; // what its own findings would have as foreign ones
    bool is_partial;           // some of the source's own statements are left to a later check
} AsmOutcome;

// Copies what a run needs of it to `arena`.
void asm_outcome_move(AsmOutcome *outcome, Arena *arena);

typedef struct {
    const AsmRequest *request;
    Diagnostics *diagnostics;
    AsmOutcome *outcome;

    const char *real_path; // of the source, spelt as a header's is
    Map keys;              // of the findings so far
    Map copied_sources;
    Map counted_by_key;
    VECTOR(struct Counted *) counted;
} AsmResults;

// Adds to `diagnostics` and `outcome`, in the diagnostics' arena.
AsmResults results_create(const AsmRequest *request, Diagnostics *diagnostics, AsmOutcome *outcome);
uint64_t results_key(const AsmResults *results, Location location);
// For a diagnostic in the same arena. Either it or the target may be NULL.
void results_add(AsmResults *results, const Diagnostic *diagnostic, const Target *target);
// Adds each for those of the request's targets or, when it explores, for none in particular.
void results_add_all(AsmResults *results, const Diagnostics *diagnostics, TargetSet targets);
// `cause` says why it was not checked, or else is NULL.
void results_count(AsmResults *results, Tally tally, Location location, const char *cause);
// Hands over the counts.
void results_finish(AsmResults *results);

#endif
