#include "base/file.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_READ = 64 * 1024 };

static const char TOO_LARGE[] = "it has more than 2 GB";

static void grow(Text *contents, size_t capacity)
{
    contents->bytes = arena_grow(contents->arena, contents->bytes, contents->capacity, capacity);
    contents->capacity = capacity;
}

const char *file_read_descriptor(int descriptor, Text *contents)
{
    struct stat status;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
        if ((uintmax_t)status.st_size > SOURCE_MAX_SIZE)
            return TOO_LARGE;
        grow(contents, (size_t)status.st_size + SOURCE_PADDING);
    }
    for (;;) {
        if (contents->length == contents->capacity)
            grow(contents, MAX(FIRST_READ, 2 * contents->capacity));
        ssize_t count = read(descriptor, contents->bytes + contents->length,
                             MIN(contents->capacity - contents->length, INT32_MAX));
        if (count == 0)
            return NULL;
        if (count < 0 && errno != EINTR)
            return os_error_text(contents->arena, errno);
        contents->length += (size_t)MAX(count, 0);
        if (contents->length > SOURCE_MAX_SIZE)
            return TOO_LARGE;
    }
}

const char *file_read(const char *path, Text *contents)
{
    int descriptor = os_open(path);
    if (descriptor < 0)
        return os_error_text(contents->arena, errno);
    const char *failure = file_read_descriptor(descriptor, contents);
    close(descriptor);
    return failure;
}

static const char *check_regular(Arena *arena, FileInfo info)
{
    if (info.error)
        return os_error_text(arena, info.error);
    return info.is_regular ? NULL : "it is not a regular file";
}

const char *file_check_regular(Arena *arena, const char *path)
{
    return check_regular(arena, os_file_info(path));
}

// Files of the kernel claim to be empty, and some of them block.
const char *file_read_regular(const char *path, Text *contents)
{
    FileInfo info = os_file_info(path);
    const char *cause = check_regular(contents->arena, info);
    return cause || !info.size ? cause : file_read(path, contents);
}

const char *file_read_text(Arena *arena, const char *path, Slice *text)
{
    Text saved = {.arena = arena};
    const char *cause = file_read_regular(path, &saved);
    if (cause)
        return cause;
    const Source *source = source_from_saved(path, saved);
    if (!source->problem)
        *text = without_byte_order_mark(source_text(source));
    return source->problem;
}

const char *file_map(Arena *arena, const char *path, Slice *contents)
{
    FileInfo info = os_file_info(path);
    const char *cause = check_regular(arena, info);
    *contents = slice_of("");
    if (cause || !info.size)
        return cause;
    int descriptor = os_open(path);
    if (descriptor < 0)
        return os_error_text(arena, errno);
    Slice mapped = {NULL, (size_t)info.size};
    int error = os_map(descriptor, &mapped);
    close(descriptor);
    if (error)
        return os_error_text(arena, error);
    *contents = mapped;
    return NULL;
}

void file_unmap(Slice contents)
{
    if (contents.length)
        os_unmap(contents);
}

bool file_is_newer(const char *path, const char *other)
{
    FileInfo ours = os_file_info(path), theirs = os_file_info(other);
    return !ours.error && !theirs.error && ours.modified > theirs.modified;
}
