// The source files that compiled PTX names in .file: where they are now, whether they are the
// user's own, and which bytes of them a .loc means.
#ifndef PTXTIDY_DRIVER_SOURCE_FILES_H
#define PTXTIDY_DRIVER_SOURCE_FILES_H

#include "diag/diagnostic.h"
#include "driver/provenance.h"
#include "driver/workspace.h"

typedef struct {
    const char *path;    // real
    Source *source;      // NULL until a place in it is asked for
    const char *problem; // why it could not be read, or NULL
    uint32_t lines;      // that it really has
} SourceFile;

// Start with the first two set.
typedef struct {
    Arena *arena;
    Workspace *workspace;
    Map by_path;  // SourceFiles
    Map mentions; // what a path in .file means, for each Provenance
} SourceFiles;

SourceFile *source_files_find(SourceFiles *files, const Provenance *from, const SourceFrame *frame);

// False for a header of the system, the toolkit or a library.
bool source_files_is_own(SourceFiles *files, const Provenance *from, const SourceFrame *frame);

// The token at the frame's column, or else the line. A line that the file lacks is made up, empty.
Location source_files_locate(SourceFiles *files, const Provenance *from, const SourceFrame *frame);

// Why the frame's place may not show what was compiled, or NULL.
const char *source_files_doubt(SourceFiles *files, const Provenance *from,
                               const SourceFrame *frame);

#endif
