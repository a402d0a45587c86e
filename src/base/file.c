#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/map.h"

enum { FIRST_READ = 64 * 1024 };

static const char TOO_LARGE[] = "it has more than 2 GB";

const char *file_error_cause(Arena *arena, int error_number)
{
    char cause[128];
    if (strerror_r(error_number, cause, sizeof cause) != 0)
        return string_format(arena, "error %d", error_number);
    return string_copy(arena, cause);
}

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

static const char *check_regular(Arena *arena, const char *path, struct stat *status)
{
    if (stat(path, status) != 0)
        return file_error_cause(arena, errno);
    return S_ISREG(status->st_mode) ? NULL : "it is not a regular file";
}

const char *file_check_regular(Arena *arena, const char *path)
{
    struct stat status;
    return check_regular(arena, path, &status);
}

// Files of the kernel claim to be empty, and some of them block.
const char *file_read_regular(const char *path, Text *contents)
{
    struct stat status;
    const char *cause = check_regular(contents->arena, path, &status);
    return cause || !status.st_size ? cause : file_read(path, contents);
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
    struct stat status;
    const char *cause = check_regular(arena, path, &status);
    *contents = slice_of("");
    if (cause || !status.st_size)
        return cause;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return file_error_cause(arena, errno);
    void *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    int error_number = errno;
    close(descriptor);
    if (bytes == MAP_FAILED)
        return file_error_cause(arena, error_number);
    *contents = (Slice){bytes, (size_t)status.st_size};
    return NULL;
}

void file_unmap(Slice contents)
{
    if (contents.length)
        munmap((void *)contents.bytes, contents.length);
}

bool file_is_newer(const char *path, const char *other)
{
    struct stat ours, theirs;
    if (stat(path, &ours) != 0 || stat(other, &theirs) != 0)
        return false;
    return ours.st_mtim.tv_sec != theirs.st_mtim.tv_sec
               ? ours.st_mtim.tv_sec > theirs.st_mtim.tv_sec
               : ours.st_mtim.tv_nsec > theirs.st_mtim.tv_nsec;
}

uint64_t file_stamp(const struct stat *status)
{
    uint64_t stamp = key_with_number(status->st_ino, (uint64_t)status->st_size);
    stamp = key_with_number(stamp, (uint64_t)status->st_ctim.tv_sec);
    return key_with_number(stamp, (uint64_t)status->st_ctim.tv_nsec) | 1;
}
