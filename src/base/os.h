// All that differs between operating systems. posix/ and windows/ each implement it, and the
// rest of the code is C11 with threads, dirent and getopt. Paths are UTF-8 on Windows. A
// function that returns an int gives 0 or an error number, unless it says otherwise.
#ifndef PTXTIDY_BASE_OS_H
#define PTXTIDY_BASE_OS_H

#include <stdio.h>

#include "base/text.h"

// For what is a matter of syntax: drive letters, backslashes and the quoting of commands.
#ifdef _WIN32
enum { OS_IS_WINDOWS = true };
#else
enum { OS_IS_WINDOWS = false };
#endif

// Of what a path leads to, through links. All zero after an error, apart from that.
typedef struct {
    int error;
    bool is_regular, is_folder, is_read_only;
    uint64_t size;
    uint64_t identity; // the same for all its names
    uint64_t stamp;    // changes when the file does
    uint64_t modified; // rises with time
} FileInfo;

FileInfo os_file_info(const char *path);
// These two return NULL if there is none.
const char *os_real_path(Arena *arena, const char *path);
const char *os_working_folder(Arena *arena);
// Returns a descriptor for reading, or -1 with errno set.
int os_open(const char *path);
// Maps the first `contents->length` bytes.
int os_map(int descriptor, Slice *contents);
void os_unmap(Slice contents);

// Each changes what the real path `path` names in one step, or not at all. The first keeps the
// mode, owner and attributes of the file that is there; the second makes it a hard link.
int os_save(Arena *arena, const char *path, Slice contents);
int os_link(Arena *arena, const char *path, const char *existing);

const char *os_error_text(Arena *arena, int error_number);
// Converts between UTF-8 and UTF-16 or UTF-32, by their names in iconv, into the room that `out`
// has. Returns false if the text is not valid.
bool os_convert(const char *from, Slice text, const char *to, Text *out);
// As fnmatch() does with no flags.
bool os_matches(const char *pattern, const char *text);
// As strtod() does in the C locale. Returns ERANGE or ENOMEM if it fails.
int os_read_double(const char *text, double *value);
// Those that this process may run on, which in a container can be few of the machine's.
unsigned os_count_cores(void);
bool os_process_is_alive(int64_t process);

// For a program, and never the library: sets up the streams, the signals and the allocator.
void os_start_program(void);
// Whether it is a terminal that takes ANSI codes.
bool os_is_terminal(FILE *stream);
// Whether standard input has bytes, or has ended, within that time.
bool os_wait_for_input(int milliseconds);
// Writes all of it, even where the descriptor does not block.
int os_write(int descriptor, Slice bytes);

#endif
