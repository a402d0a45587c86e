#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_READ = 64 * 1024 };

static const char TOO_LARGE[] = "it has more than 2 GB";

const char *file_error_cause(Arena *arena, int error_number)
{
    char cause[128];
    if (strerror_r(error_number, cause, sizeof cause) != 0)
        return string_format(arena, "error %d", error_number);
    return slice_copy(arena, slice_of(cause));
}

const char *file_read_descriptor(int descriptor, Text *contents)
{
    struct stat status;
    size_t wanted = FIRST_READ;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
        if ((uintmax_t)status.st_size > SOURCE_MAX_SIZE)
            return TOO_LARGE;
        wanted = (size_t)status.st_size + SOURCE_PADDING;
    }
    for (;;) {
        if (contents->length == contents->capacity) {
            wanted = MAX(wanted, 2 * contents->capacity);
            contents->bytes =
                arena_grow(contents->arena, contents->bytes, contents->capacity, wanted);
            contents->capacity = wanted;
        }
        ssize_t count = read(descriptor, contents->bytes + contents->length,
                             contents->capacity - contents->length);
        if (count == 0)
            return NULL;
        if (count < 0 && errno != EINTR)
            return file_error_cause(contents->arena, errno);
        contents->length += (size_t)MAX(count, 0);
        if (contents->length > SOURCE_MAX_SIZE)
            return TOO_LARGE;
    }
}

const char *file_read(const char *path, Text *contents)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return file_error_cause(contents->arena, errno);
    const char *failure = file_read_descriptor(descriptor, contents);
    close(descriptor);
    return failure;
}

const char *file_real_path(Arena *arena, const char *path)
{
    char real_path[PATH_MAX];
    char here[PATH_MAX];
    if (!realpath(path, real_path))
        return path;
    Slice result = slice_of(real_path);
    if (getcwd(here, sizeof here) && slice_starts_with(result, here) &&
        real_path[strlen(here)] == '/')
        result = slice_after(result, strlen(here) + 1);
    return slice_copy(arena, result);
}
