// Decides which files a run checks, with which options, and which of them it may change. It also
// keeps the account of what has been checked and what has been skipped.
#ifndef PTXTIDY_DRIVER_PLAN_H
#define PTXTIDY_DRIVER_PLAN_H

#include "asm/results.h"
#include "binary/binary.h"
#include "driver/request.h"

// From ORIGIN_NAMED on, a file is on the disk.
typedef enum {
    ORIGIN_ARGUMENT, // the text of --asm
    ORIGIN_STDIN,
    ORIGIN_NAMED,
    ORIGIN_FOLDER,
    ORIGIN_DATABASE,
    ORIGIN_INCLUDE,
} Origin;

typedef struct {
    const char *path; // as it is shown
    Origin origin;
    Options options;
    Strings hard_links; // the real paths of its other names that may be fixed
    uint64_t digest;    // if only its includers check it: the sum of the keys of what they found
    bool is_clean;      // the prepass has found nothing in it
    bool leads_to_excluded;    // through a link; known only in a run that fixes
    const Binary *binary;      // that it is a module of, or NULL
    const FatbinEntry *module; // with that
} PlannedFile;

typedef struct {
    const Request *request;
    Workspace *workspace;
    VECTOR(PlannedFile *) files;
    Strings folders; // the real paths of those that were given, with the project's
    ModuleSet modules;
    size_t binaries; // that have modules

    Summary summary;
    Map tallies;           // the kind of each that the summary has counted
    bool leaves_some_out;  // on purpose
    Strings empty_folders; // the named ones that have given nothing to check so far
    Map messages;          // so that none is given twice
    ExitStatus status;
} Plan;

// Says what stands in the way of a file, which is then left out.
Plan plan_create(const Request *request);
// For a header that the prepass has reached. NULL if it is left out.
PlannedFile *plan_add_header(Plan *plan, const char *path);

void plan_note(Plan *plan, const char *format, ...) PRINTF_LIKE(2);
// Likewise for what makes the run end with EXIT_TROUBLE.
void plan_fail(Plan *plan, const char *format, ...) PRINTF_LIKE(2);
// Counts a file that could not be checked. That fails the run if the user asked for it by name.
void plan_skip(Plan *plan, const char *path, Origin origin, const char *cause);
// Notes that a file was checked, or was left out on purpose, which does for the folders above it.
void plan_cover(Plan *plan, const char *path);
// Counts each asm statement and missing header once, however often it is reached.
void plan_count(Plan *plan, const AsmOutcome *outcome);
// Fails the run for each named folder that nothing has covered.
void plan_conclude(Plan *plan);

// Any thread may use these. The first returns NULL after setting `*problem`.
Source *plan_read(const Plan *plan, const PlannedFile *file, Arena *arena, const char **problem);
Language plan_language(const PlannedFile *file, const Source *source);
// Why the file must stay as it is, or NULL.
const char *plan_protection(const Plan *plan, const PlannedFile *file, Arena *arena);

#endif
