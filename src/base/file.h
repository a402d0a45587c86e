// Reads files. A function that fails returns the cause, and otherwise NULL.
#ifndef PTXTIDY_BASE_FILE_H
#define PTXTIDY_BASE_FILE_H

#include "base/source.h"

// Reads to the end, into an empty `contents`.
const char *file_read_descriptor(int descriptor, Text *contents);
const char *file_read(const char *path, Text *contents);

// The path with its links resolved, from the working directory if it lies below that.
const char *file_real_path(Arena *arena, const char *path);

const char *file_error_cause(Arena *arena, int error_number);

#endif
