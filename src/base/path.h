// Works on paths as text. Except where it says so, it does not look at the disk.
#ifndef PTXTIDY_BASE_PATH_H
#define PTXTIDY_BASE_PATH_H

#include "base/text.h"

// On Windows, makes slashes of its backslashes and a capital of its drive. The next three do so
// too, and the others expect it.
const char *path_with_slashes(Arena *arena, const char *path);
// `path` as it is if that is absolute.
const char *path_join(Arena *arena, const char *folder, const char *path);
// From the working directory, with no "." or "..", and no slash to spare.
const char *path_absolute(Arena *arena, const char *path);
// Absolute, with its links resolved if it exists.
const char *path_real(Arena *arena, const char *path);
// For messages: from the working directory, if it lies below that.
const char *path_shown(Arena *arena, const char *absolute);
// Both at once. What does not exist keeps its name, as <stdin> must.
const char *path_real_shown(Arena *arena, const char *path);
// A file: URI if `path` is absolute, and otherwise a relative reference.
const char *path_uri(Arena *arena, const char *path);
bool path_is_absolute(const char *path);
// What follows the last slash.
const char *path_name(const char *path);

// The rest take absolute paths. The root has no folder, so that gives NULL.
const char *path_folder(Arena *arena, const char *path);
// The part of `path` below `folder`, or NULL if it lies elsewhere.
const char *path_below(const char *folder, const char *path);
bool path_exists(const char *path);
// Whether `folder` has an entry of that name on the disk.
bool path_holds(Arena *arena, const char *folder, const char *name);
// The way from `folder` to `path`, with ".." where needed.
const char *path_from(Arena *arena, const char *folder, const char *path);

#endif
