// Reads the files that other files name, and writes files. A function that fails returns the cause,
// and otherwise NULL.
#ifndef PTXTIDY_PROJECT_FILES_H
#define PTXTIDY_PROJECT_FILES_H

#include "base/file.h"

// These refuse a pipe or a device, which might block or never end.
const char *file_check_regular(Arena *arena, const char *path);
const char *file_read_regular(const char *path, Text *contents);
// As UTF-8 with no byte-order mark, however it was saved.
const char *file_read_text(Arena *arena, const char *path, Slice *text);

// The file appears whole or not at all. For one thread at a time.
const char *file_create(Arena *arena, const char *path, Slice contents);
// Atomically replaces the file, or the one that it links to, provided that it still holds
// `expected`. Keeps its mode and owner. After a failure the file is as it was.
const char *file_replace(Arena *arena, const char *path, Slice expected, Slice contents);

#endif
