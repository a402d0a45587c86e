// Decides which files a run checks, with which options, and which of them it may change.
#ifndef PTXTIDY_CLI_PLAN_H
#define PTXTIDY_CLI_PLAN_H

#include "binary/binary.h"
#include "cli/command.h"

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
    bool is_clean;      // a survey has found nothing in it
    bool leads_to_excluded;    // through a link; known only in a run that fixes
    const Binary *binary;      // that it is a module of, or NULL
    const FatbinEntry *module; // with that
} PlannedFile;

typedef struct {
    const Request *request;
    Workspace *workspace;
    VECTOR(PlannedFile *) files;
    Strings folders; // the real paths of those that were given, with the project's
    bool leaves_some_out;
    size_t files_skipped; // so far
    size_t binaries;      // that have modules
    ModuleSet modules;
    Strings barren; // the named folders that have given nothing to check
    Map said;       // the problems and notes so far
    ExitStatus status;
} Plan;

// Prints what stands in the way of a file, which is then left out.
Plan plan_create(const Request *request);
// Notes that a file was checked, or was left out on purpose, which does for the folders above it.
void plan_cover(Plan *plan, const char *path);
// Complains of the named folders that nothing has covered.
void plan_conclude(Plan *plan);
// For a header that a survey has reached. NULL if it is left out.
PlannedFile *plan_add_header(Plan *plan, const char *path);

// Any thread may use these. The first returns NULL after setting `*problem`.
Source *plan_read(const Plan *plan, const PlannedFile *file, Arena *arena, const char **problem);
Language plan_language(const PlannedFile *file, const Source *source);
// Why the file must stay as it is, or NULL.
const char *plan_protection(const Plan *plan, const PlannedFile *file, Arena *arena);

#endif
