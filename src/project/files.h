// Reads and replaces files. A function that fails returns the cause, and otherwise NULL.
#ifndef PTXTIDY_PROJECT_FILES_H
#define PTXTIDY_PROJECT_FILES_H

#include "base/source.h"

// Reads to the end, into an empty `contents`.
const char *file_read_descriptor(int descriptor, Text *contents);
const char *file_read(const char *path, Text *contents);

// Atomically replaces the file, or the one that it links to, provided that it still holds
// `expected`. Keeps its mode and owner. After a failure the file is as it was.
const char *file_replace(Arena *arena, const char *path, Slice expected, Slice contents);

// The path with its links resolved, from the working directory if it lies below that.
const char *file_real_path(Arena *arena, const char *path);

const char *file_error_cause(Arena *arena, int error_number);

#endif
