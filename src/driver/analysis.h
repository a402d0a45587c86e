// The pipeline from a source to its diagnostics.
#ifndef PTXTIDY_DRIVER_ANALYSIS_H
#define PTXTIDY_DRIVER_ANALYSIS_H

#include "asm/results.h"
#include "diag/diagnostic.h"
#include "driver/module.h"

// The findings of the enabled rules for all targets, in the order of the text. They live in the
// source's arena. Every fix among them has been checked. A source that cannot be checked gets one
// error that says why.
Diagnostics analysis_run(const Options *options, Source *source);

typedef struct {
    AsmOutcome of_sources;
    KernelTallies kernels;
    uint32_t baselined; // findings that the baseline hid
} AnalysisCounts;

// Likewise, but leaves a `skip_cause` to the caller, and fills in `counts`, which must be zeroed.
Diagnostics analysis_run_counting(const Options *options, Source *source, AnalysisCounts *counts);
// Counts each asm statement and missing header once. `counted` remembers them from call to call.
void analysis_count_statements(Arena *arena, const AsmOutcome *outcome, Map *counted,
                               Summary *summary);
// Makes the error of a `skip_cause`, if there is one.
void analysis_report_skip(Diagnostics *diagnostics);

// The same findings sooner, for a caller that needs no fixes: some are missing, others unchecked.
Diagnostics analysis_run_verdict(const Options *options, Source *source);

// Whether a CUDA source has any finding of its own, even a suppressed one. Adds to `outcome`.
bool analysis_prepass(const Options *options, Source *source, AsmOutcome *outcome);

#endif
