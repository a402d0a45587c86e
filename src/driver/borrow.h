// A header has no compile command, so it borrows that of a source that includes it.
#ifndef PTXTIDY_DRIVER_BORROW_H
#define PTXTIDY_DRIVER_BORROW_H

#include "driver/workspace.h"

// Start with the first two set.
typedef struct {
    Workspace *workspace;
    const Database *database;
    Map included; // for each source that has been read: the set of its headers
} Lenders;

// The entry of the nearest source that includes the header with that real path, or NULL. Sources
// are read with the cache of `options`, and each with its own flags.
DatabaseEntry *lenders_find(Lenders *lenders, const Options *options, const char *header);

#endif
