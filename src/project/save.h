// Writes files so that no failure costs a byte. A function that fails returns the cause, and
// otherwise NULL.
#ifndef PTXTIDY_PROJECT_SAVE_H
#define PTXTIDY_PROJECT_SAVE_H

#include "base/text.h"

// The file appears whole or not at all. For one thread at a time.
const char *file_create(Arena *arena, const char *path, Slice contents);
// Atomically replaces the file, or the one that it links to, provided that it still holds
// `expected`. Keeps its mode, owner and extended attributes. After a failure the file is as it was.
const char *file_replace(Arena *arena, const char *path, Slice expected, Slice contents);
// Replacing a file parts it from its other hard links. This makes `other` a name of the new file
// again, provided that it still holds `expected`.
const char *file_relink(Arena *arena, const char *path, const char *other, Slice expected);

#endif
