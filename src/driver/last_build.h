// The findings of the last build in one source, for an editor. They come from the PTX in the
// objects that its compile commands write, or from what `wrap --keep-ptx` left beside those.
#ifndef PTXTIDY_DRIVER_LAST_BUILD_H
#define PTXTIDY_DRIVER_LAST_BUILD_H

#include "diag/diagnostic.h"
#include "driver/workspace.h"

// What `wrap --keep-ptx` adds to the name of the object.
#define KEPT_PTX_SUFFIX ".ptx"

// `options` are the source's. The stamp changes with each build, and the workspace goes stale then.
uint64_t last_build_stamp(Arena *arena, Workspace *workspace, const Options *options);

// They have no fixes, and their source is the file as it is on the disk, or NULL.
Diagnostics last_build_findings(Arena *arena, Workspace *workspace, const Options *options,
                                const char *path);

// The line of the user's source that the PTX at `offset` comes from. Its source is NULL if unknown.
Location last_build_origin(Workspace *workspace, const Options *options, Source *ptx,
                           uint32_t offset);

#endif
