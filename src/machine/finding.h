// What a run shows. Findings become diagnostics only once all runs of the kernel agree on them.
#ifndef PTXTIDY_MACHINE_FINDING_H
#define PTXTIDY_MACHINE_FINDING_H

#include "base/source.h"
#include "diag/rule.h"
#include "diag/witness.h"

typedef struct {
    Span span; // empty if it has no place
    const char *text;
    bool is_help;
} FindingNote;

typedef struct {
    Arena *arena;
    RuleId rule;
    Span span;
    const char *message;
    VECTOR(FindingNote) notes;
    // Findings of one rule that agree in either of these have one cause. 0 agrees with nothing.
    uint64_t subject, occasion;
    bool is_pending;          // it counts only once its undefined or doubtful value is used
    uint32_t only_user;       // of the racing load, as in Step
    bool depends_on_sizes;    // an assumed one may be more than the kernel was written for
    bool needs_data;          // only a run that follows all values can confirm it
    bool is_about_async_work; // that nothing has awaited
    uint8_t warps;            // 1 or 2 in a race of two plain accesses, else 0
    double factor;            // of a cost
    uint64_t weight;          // likewise: what the run spent on it
    const Witness *witness;   // or NULL
} Finding;

typedef VECTOR(Finding *) Findings;

void finding_note(Finding *finding, Span span, const char *format, ...) PRINTF_LIKE(3);
void finding_help(Finding *finding, const char *format, ...) PRINTF_LIKE(2);
Finding *finding_copy(Arena *arena, const Finding *finding);

// Leaves out those that are pending, and those that are only the result of another.
void findings_reduce(Findings *findings);
// One that is about the same fault as `finding`, or NULL.
const Finding *findings_find_like(const Findings *findings, const Finding *finding);

#endif
