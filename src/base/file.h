// Reads files. A function that fails returns the cause, and otherwise NULL.
#ifndef PTXTIDY_BASE_FILE_H
#define PTXTIDY_BASE_FILE_H

#include "base/os.h"
#include "base/source.h"

// Reads to the end, into an empty `contents`.
const char *file_read_descriptor(int descriptor, Text *contents);
const char *file_read(const char *path, Text *contents);

// These are for a file that another file names. They refuse a pipe or a device, which might block
// or never end.
const char *file_check_regular(Arena *arena, const char *path);
const char *file_read_regular(const char *path, Text *contents);
// As UTF-8 with no byte-order mark, however it was saved.
const char *file_read_text(Arena *arena, const char *path, Slice *text);

// For a file that may be huge, and of which little is read. It must be regular too.
const char *file_map(Arena *arena, const char *path, Slice *contents);
void file_unmap(Slice contents);

// False if either is missing.
bool file_is_newer(const char *path, const char *other);

#endif
