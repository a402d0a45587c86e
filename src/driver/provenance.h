// Where some compiled PTX was taken from, which says how to read the paths in its .file.
#ifndef PTXTIDY_DRIVER_PROVENANCE_H
#define PTXTIDY_DRIVER_PROVENANCE_H

#include "target/toolchain.h"

typedef struct {
    const char *path; // of a binary or a PTX file, or of the source that was just compiled
    bool is_fresh;    // it is the last of these, or standard input: no source is newer
    const Toolchain *toolchain; // that compiled it, or NULL
} Provenance;

// The real path of a file that .file names.
const char *provenance_resolve(Arena *arena, const Provenance *from, const char *path);
// Whether that file has changed since the PTX was made.
bool provenance_is_outdated(const Provenance *from, const char *path);

#endif
