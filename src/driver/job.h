// The work on one file: reading, checking, fixing, and rendering what is to be printed.
#ifndef PTXTIDY_DRIVER_JOB_H
#define PTXTIDY_DRIVER_JOB_H

#include "driver/analysis.h"
#include "driver/plan.h"

typedef struct {
    const Request *request;
    const Plan *plan;
    const PlannedFile *file;
    Style style;
    unsigned threads; // that it may use

    // While it runs.
    Arena *arena;
    Options options;

    // The outcome.
    Slice report;
    Slice product;              // a patch, or the fixed text of standard input
    Slice accepted;             // its part of a new baseline
    PortFindings port_findings; // for a porting report
    Diagnostics traced;         // those that are to stand at their source lines
    const char *problem;
    const char *skip_cause;
    const char *protection; // why its fixes are withheld, if they are
    AnalysisCounts counts;
    Summary summary;
    uint32_t fix_budget; // what is left of it
    bool fails;          // it has findings that fail the run
} Job;

// The steps of a Batch. They print nothing, so any thread may run them.
void job_work(void *task, Arena *arena, HeaderCache *cache);
void job_keep(void *task, Arena *arena);

// For a job that only reports the findings that the run has moved to its file.
void job_render_moved(Job *job, const Diagnostics *moved);

#endif
