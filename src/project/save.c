#include "project/save.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"

enum { PERMISSION_BITS = 07777, NEW_FILE_BITS = 0666 };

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
    int folder_length = (int)(path_name(real_path) - real_path);
    char *temporary = string_format(arena, "%.*s.ptx-tidy-XXXXXX", folder_length, real_path);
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

const char *file_create(Arena *arena, const char *path, Slice contents)
{
    mode_t mask = umask(0);
    umask(mask);
    struct stat fresh = {
        .st_mode = NEW_FILE_BITS & ~mask, .st_uid = (uid_t)-1, .st_gid = (gid_t)-1};
    int error = swap_in(arena, path, contents, &fresh);
    return error ? file_error_cause(arena, error) : NULL;
}

const char *file_replace(Arena *arena, const char *path, Slice expected, Slice contents)
{
    struct stat status;
    char real_path[PATH_MAX];
    const char *failure = file_check_regular(arena, path);
    if (failure)
        return failure;
    if (stat(path, &status) != 0)
        return file_error_cause(arena, errno);
    // Renaming would get round the protection, and so would being root.
    if (!(status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)))
        return "it is read-only";
    if (!realpath(path, real_path) || access(real_path, W_OK) != 0)
        return file_error_cause(arena, errno);

    Text present = {.arena = arena};
    failure = file_read(real_path, &present);
    if (failure)
        return failure;
    if (!slice_equals(text_slice(&present), expected))
        return "it changed while it was being checked";
    int error = swap_in(arena, real_path, contents, &status);
    return error ? file_error_cause(arena, error) : NULL;
}
