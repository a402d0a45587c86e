// Turns the paths that a user gives into the list of files to check.
#ifndef PTXTIDY_PROJECT_INPUTS_H
#define PTXTIDY_PROJECT_INPUTS_H

#include "base/map.h"

typedef struct {
    const char *path; // "-" is standard input
    bool is_named;    // rather than found in a folder
    Strings aliases;  // the other ways that led to it, through links of either kind
} Input;

// Start with the first five set.
typedef struct {
    Arena *arena;
    bool (*is_excluded)(void *context, const char *path); // a search stays out of such a folder
    void *context;
    unsigned threads;    // that may be used
    bool takes_binaries; // from folders

    VECTOR(Input *) files;
    Strings folders;    // that were named
    Strings problems;   // one for each path that could not be read
    Map seen, searched; // the identities of files and folders, so that each counts once
} Inputs;

// A file counts whatever its name. A folder is searched for PTX, sources and headers in the order
// of its names, through links but not into hidden entries.
void inputs_add(Inputs *inputs, const Strings *paths);

#endif
