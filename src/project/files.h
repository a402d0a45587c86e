// Replaces files. A function that fails returns the cause, and otherwise NULL.
#ifndef PTXTIDY_PROJECT_FILES_H
#define PTXTIDY_PROJECT_FILES_H

#include "base/file.h"

// Atomically replaces the file, or the one that it links to, provided that it still holds
// `expected`. Keeps its mode and owner. After a failure the file is as it was.
const char *file_replace(Arena *arena, const char *path, Slice expected, Slice contents);

#endif
