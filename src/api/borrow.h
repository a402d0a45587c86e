// A header has no compile command, so it borrows that of a source that includes it.
#ifndef PTXTIDY_API_BORROW_H
#define PTXTIDY_API_BORROW_H

#include "api/options.h"
#include "project/database.h"

// Start with the database set.
typedef struct {
    const Database *database;
    Map included; // for each source that has been read: the set of its headers
} Lenders;

// The entry of the nearest source that includes the header with that real path, or NULL. Sources
// are read with `options` and their commands.
DatabaseEntry *lenders_find(Lenders *lenders, const Options *options, const char *header);

#endif
