// base/os.h for Linux, macOS and the other Unix systems.
#define _GNU_SOURCE      // for sched_getaffinity()
#define _DARWIN_C_SOURCE // for the count of cores

#include "base/os.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <iconv.h>
#include <limits.h>
#include <locale.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif
#ifdef __linux__
#include <sys/xattr.h>
#endif
#ifdef __APPLE__
#include <copyfile.h>
#include <xlocale.h>
#define st_ctim st_ctimespec
#define st_mtim st_mtimespec
#endif

#include "base/map.h"

static uint64_t nanoseconds(struct timespec time)
{
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

FileInfo os_file_info(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return (FileInfo){errno};
    uint64_t identity = key_with_number((uint64_t)status.st_dev, status.st_ino);
    uint64_t size = (uint64_t)status.st_size;
    return (FileInfo){
        .is_regular = S_ISREG(status.st_mode),
        .is_folder = S_ISDIR(status.st_mode),
        .is_read_only = !(status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)),
        .size = size,
        .identity = identity,
        .stamp = key_with_number(key_with_number(identity, size), nanoseconds(status.st_ctim)) | 1,
        .modified = nanoseconds(status.st_mtim),
    };
}

const char *os_real_path(Arena *arena, const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) ? string_copy(arena, real) : NULL;
}

const char *os_working_folder(Arena *arena)
{
    char here[PATH_MAX];
    return getcwd(here, sizeof here) ? string_copy(arena, here) : NULL;
}

int os_open(const char *path)
{
    return open(path, O_RDONLY | O_CLOEXEC);
}

int os_map(int descriptor, Slice *contents)
{
    contents->bytes = mmap(NULL, contents->length, PROT_READ, MAP_PRIVATE, descriptor, 0);
    return contents->bytes == MAP_FAILED ? errno : 0;
}

void os_unmap(Slice contents)
{
    munmap((void *)contents.bytes, contents.length);
}

// Access control lists and security labels are such attributes too.
static int copy_attributes(Arena *arena, const char *path, int descriptor)
{
#if defined __linux__
    enum { LARGEST = 64 * 1024 }; // the kernel's limit on the list and on a value
    char *names = arena_allocate(arena, LARGEST), *value = arena_allocate(arena, LARGEST);
    ssize_t length = listxattr(path, names, LARGEST);
    if (length < 0)
        return errno == ENOTSUP ? 0 : errno;
    // A new file inherits a list from its folder, which the old one may not have had.
    fremovexattr(descriptor, "system.posix_acl_access");
    for (const char *name = names; name < names + length; name += strlen(name) + 1) {
        ssize_t size = getxattr(path, name, value, LARGEST);
        // The system labels new files by itself, and may let no user do so.
        if ((size < 0 || fsetxattr(descriptor, name, value, (size_t)size, 0) != 0) &&
            !string_starts_with(name, "security."))
            return errno;
    }
    return 0;
#elif defined __APPLE__
    (void)arena;
    int original = os_open(path);
    int error = fcopyfile(original, descriptor, NULL, COPYFILE_ACL | COPYFILE_XATTR) ? errno : 0;
    close(original);
    return error;
#else
    (void)arena, (void)path, (void)descriptor;
    return 0;
#endif
}

static int copy_metadata(Arena *arena, const char *path, int descriptor)
{
    enum { PERMISSION_BITS = 07777, NEW_FILE_BITS = 0666 };
    struct stat status;
    if (stat(path, &status) != 0) {
        mode_t mask = umask(0);
        umask(mask);
        return fchmod(descriptor, NEW_FILE_BITS & ~mask) ? errno : 0;
    }
    int error = copy_attributes(arena, path, descriptor);
    if (error)
        return error;
    // Only root may give a file away; anyone else keeps the group where that is allowed.
    if (fchown(descriptor, status.st_uid, status.st_gid) != 0 &&
        fchown(descriptor, (uid_t)-1, status.st_gid) != 0 && errno != EPERM && errno != EINVAL)
        return errno;
    return fchmod(descriptor, status.st_mode & PERMISSION_BITS) ? errno : 0;
}

// Returns a descriptor, like os_open().
static int create_beside(Arena *arena, const char *path, char **temporary)
{
    const char *slash = strrchr(path, '/');
    assert(slash);
    *temporary = string_format(arena, "%.*s/.ptx-tidy-XXXXXX", (int)(slash - path), path);
    return mkstemp(*temporary);
}

static int move_into_place(const char *temporary, const char *path, int error)
{
    if (!error && rename(temporary, path) != 0)
        error = errno;
    if (error)
        unlink(temporary);
    return error;
}

int os_save(Arena *arena, const char *path, Slice contents)
{
    // Renaming would get round the file's own permissions.
    if (access(path, W_OK) != 0 && errno != ENOENT)
        return errno;
    char *temporary;
    int descriptor = create_beside(arena, path, &temporary);
    if (descriptor < 0)
        return errno;
    int error = os_write(descriptor, contents);
    if (!error)
        error = copy_metadata(arena, path, descriptor);
    if (!error && fsync(descriptor) != 0)
        error = errno;
    if (close(descriptor) != 0 && !error)
        error = errno;
    return move_into_place(temporary, path, error);
}

// link() refuses a name that exists, so the temporary file only serves to choose one.
int os_link(Arena *arena, const char *path, const char *existing)
{
    char *temporary;
    int descriptor = create_beside(arena, path, &temporary);
    if (descriptor < 0)
        return errno;
    close(descriptor);
    unlink(temporary);
    return link(existing, temporary) ? errno : move_into_place(temporary, path, 0);
}

const char *os_error_text(Arena *arena, int error_number)
{
    char buffer[128] = "unknown error";
#ifdef __GLIBC__
    return string_copy(arena, strerror_r(error_number, buffer, sizeof buffer));
#else
    strerror_r(error_number, buffer, sizeof buffer);
    return string_copy(arena, buffer);
#endif
}

bool os_convert(const char *from, Slice text, const char *to, Text *out)
{
    iconv_t converter = iconv_open(to, from);
    if ((intptr_t)converter == -1)
        return false;
    char *input = (char *)text.bytes, *output = out->bytes;
    size_t room = out->capacity;
    bool is_valid = iconv(converter, &input, &text.length, &output, &room) == 0;
    iconv_close(converter);
    out->length = out->capacity - room;
    return is_valid;
}

bool os_matches(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, 0) == 0;
}

// A program that uses the library may have chosen a locale with a decimal comma.
int os_read_double(const char *text, double *value)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return ENOMEM;
    locale_t chosen = uselocale(plain);
    errno = 0;
    *value = strtod(text, NULL);
    int error = errno == ERANGE ? ERANGE : 0;
    uselocale(chosen);
    freelocale(plain);
    return error;
}

unsigned os_count_cores(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 1 ? (unsigned)online : 1;
}

bool os_process_is_alive(int64_t process)
{
    return process > 0 && process <= INT32_MAX && (kill((pid_t)process, 0) == 0 || errno == EPERM);
}

void os_start_program(void)
{
    // Either would end the run in the middle of replacing a file.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
#ifdef __GLIBC__
    // glibc would hand memory back after each small file and fault it in again for the next, which
    // also interrupts the other threads. Only blocks of huge pages are worth returning at once.
    mallopt(M_MMAP_THRESHOLD, HUGE_PAGE_SIZE);
    mallopt(M_TRIM_THRESHOLD, 16 * HUGE_PAGE_SIZE);
#endif
}

bool os_is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}

bool os_wait_for_input(int milliseconds)
{
    return poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, milliseconds) > 0;
}

int os_write(int descriptor, Slice bytes)
{
    while (bytes.length) {
        ssize_t count = write(descriptor, bytes.bytes, bytes.length);
        if (count >= 0)
            bytes = slice_after(bytes, (size_t)count);
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}
