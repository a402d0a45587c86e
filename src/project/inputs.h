// Turns the paths that a user gives into the list of files to check.
#ifndef PTXTIDY_PROJECT_INPUTS_H
#define PTXTIDY_PROJECT_INPUTS_H

#include "base/names.h"

// Start with `Inputs inputs = {.arena = arena}`.
typedef struct {
    Arena *arena;
    Strings paths;    // "-" is standard input
    Strings problems; // one for each path that could not be read
    Names seen;       // the identities of files and folders, so that each counts once
} Inputs;

// A file counts whatever its name. A folder is searched in the order of its names, through links
// but not into hidden entries.
void inputs_add(Inputs *inputs, const char *path);

#endif
