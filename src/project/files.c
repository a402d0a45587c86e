#include "project/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_READ = 64 * 1024, PERMISSION_BITS = 07777 };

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

// Returns 0 or an error number, like the next.
static int fill(int descriptor, Slice contents, const struct stat *original)
{
    while (contents.length) {
        ssize_t count = write(descriptor, contents.bytes, contents.length);
        if (count < 0 && errno != EINTR)
            return errno;
        contents = slice_after(contents, (size_t)MAX(count, 0));
    }
    // Only root may give a file away; anyone else keeps the group where that is allowed.
    if (fchown(descriptor, original->st_uid, original->st_gid) != 0 &&
        fchown(descriptor, (uid_t)-1, original->st_gid) != 0 && errno != EPERM && errno != EINVAL)
        return errno;
    if (fchmod(descriptor, original->st_mode & PERMISSION_BITS) != 0 || fsync(descriptor) != 0)
        return errno;
    return 0;
}

static int swap_in(Arena *arena, const char *real_path, Slice contents, const struct stat *original)
{
    int folder_length = (int)(strrchr(real_path, '/') - real_path);
    char *temporary = string_format(arena, "%.*s/.ptx-tidy-XXXXXX", folder_length, real_path);
    int descriptor = mkstemp(temporary);
    if (descriptor < 0)
        return errno;
    int error = fill(descriptor, contents, original);
    if (close(descriptor) != 0 && !error)
        error = errno;
    if (!error && rename(temporary, real_path) != 0)
        error = errno;
    if (error)
        unlink(temporary);
    return error;
}

const char *file_replace(Arena *arena, const char *path, Slice expected, Slice contents)
{
    struct stat status;
    char real_path[PATH_MAX];
    if (stat(path, &status) != 0)
        return file_error_cause(arena, errno);
    if (!S_ISREG(status.st_mode))
        return "it is not a regular file";
    // Renaming would get round the protection, and so would being root.
    if (!(status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)))
        return "it is read-only";
    if (!realpath(path, real_path) || access(real_path, W_OK) != 0)
        return file_error_cause(arena, errno);

    Text present = {.arena = arena};
    const char *failure = file_read(real_path, &present);
    if (failure)
        return failure;
    if (!slice_equals(text_slice(&present), expected))
        return "it changed while it was being checked";
    int error = swap_in(arena, real_path, contents, &status);
    return error ? file_error_cause(arena, error) : NULL;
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
