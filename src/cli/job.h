// The work on one file: reading, checking, fixing, and rendering what is to be printed.
#ifndef PTXTIDY_CLI_JOB_H
#define PTXTIDY_CLI_JOB_H

#include "cli/command.h"

typedef struct {
    const Request *request;
    Style style;
    const char *path; // "-" is standard input

    // The outcome lives in `arena`, which is NULL if memory ran out.
    Arena *arena;
    Slice report;
    Slice product; // a patch, or the fixed text of standard input
    const char *problem;
    Summary summary;
    bool fails; // it has findings that fail the run
} Job;

// Prints nothing, so any thread may run it.
void job_run(Job *job);

#endif
