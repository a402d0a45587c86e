#include "project/save.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <linux/limits.h>
#include <sys/xattr.h>
#endif

#include "base/file.h"
#include "base/path.h"

enum { PERMISSION_BITS = 07777, NEW_FILE_BITS = 0666 };

// Access control lists and security labels are such attributes too. Returns 0 or an error number,
// like the next two.
static int copy_attributes(Arena *arena, const char *path, int descriptor)
{
#ifdef __linux__
    char *names = arena_allocate(arena, XATTR_LIST_MAX),
         *value = arena_allocate(arena, XATTR_SIZE_MAX);
    ssize_t length = listxattr(path, names, XATTR_LIST_MAX);
    if (length < 0)
        return errno == ENOTSUP || errno == ENOENT ? 0 : errno;
    // A new file inherits a list from its folder, which the old one may not have had.
    fremovexattr(descriptor, "system.posix_acl_access");
    for (const char *name = names; name < names + length; name += strlen(name) + 1) {
        ssize_t size = getxattr(path, name, value, XATTR_SIZE_MAX);
        // The system labels new files by itself, and may let no user do so.
        if ((size < 0 || fsetxattr(descriptor, name, value, (size_t)size, 0) != 0) &&
            !string_starts_with(name, "security."))
            return errno;
    }
#else
    (void)arena, (void)path, (void)descriptor;
#endif
    return 0;
}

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

static char *temporary_beside(Arena *arena, const char *path)
{
    return string_format(arena, "%.*s.ptx-tidy-XXXXXX", (int)(path_name(path) - path), path);
}

static int swap_in(Arena *arena, const char *real_path, Slice contents, const struct stat *original)
{
    char *temporary = temporary_beside(arena, real_path);
    int descriptor = mkstemp(temporary);
    if (descriptor < 0)
        return errno;
    int error = copy_attributes(arena, real_path, descriptor);
    if (!error)
        error = fill(descriptor, contents, original);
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

static const char *check_replaceable(Arena *arena, const char *path, Slice expected,
                                     struct stat *status)
{
    const char *failure = file_check_regular(arena, path);
    if (failure)
        return failure;
    if (stat(path, status) != 0)
        return file_error_cause(arena, errno);
    // Renaming would get round the protection, and so would being root.
    if (!(status->st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)))
        return "it is read-only";
    if (access(path, W_OK) != 0)
        return file_error_cause(arena, errno);
    Text present = {.arena = arena};
    failure = file_read(path, &present);
    if (failure || slice_equals(text_slice(&present), expected))
        return failure;
    return "it changed while it was being checked";
}

const char *file_replace(Arena *arena, const char *path, Slice expected, Slice contents)
{
    struct stat status;
    path = path_real(arena, path);
    const char *failure = check_replaceable(arena, path, expected, &status);
    int error = failure ? 0 : swap_in(arena, path, contents, &status);
    return error ? file_error_cause(arena, error) : failure;
}

const char *file_relink(Arena *arena, const char *path, const char *other, Slice expected)
{
    struct stat status;
    other = path_real(arena, other);
    const char *failure = check_replaceable(arena, other, expected, &status);
    if (failure)
        return failure;
    // link() refuses a name that exists, so mkstemp() only chooses one.
    char *temporary = temporary_beside(arena, other);
    int descriptor = mkstemp(temporary);
    if (descriptor < 0)
        return file_error_cause(arena, errno);
    close(descriptor);
    unlink(temporary);
    if (link(path_real(arena, path), temporary) != 0)
        return file_error_cause(arena, errno);
    if (rename(temporary, other) != 0) {
        failure = file_error_cause(arena, errno);
        unlink(temporary);
    }
    return failure;
}
