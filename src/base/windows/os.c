// base/os.h for Windows 10 and later. The program's manifest makes UTF-8 its code page, so the
// functions that take plain strings serve for any path.
#include "base/os.h"

#include <fcntl.h>
#include <io.h>

#include "base/map.h"
#include "base/windows/system.h"

// Opens a file or a folder only to ask about it.
static HANDLE open_for_query(const char *path)
{
    return CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                       OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

static uint64_t joined(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

FileInfo os_file_info(const char *path)
{
    HANDLE file = open_for_query(path);
    if (file == INVALID_HANDLE_VALUE)
        return (FileInfo){last_error()};
    BY_HANDLE_FILE_INFORMATION about = {0};
    bool is_on_disk =
        GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &about);
    CloseHandle(file);
    bool is_folder = about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    FileInfo info = {
        .is_regular = is_on_disk && !is_folder,
        .is_folder = is_folder,
        .is_read_only = about.dwFileAttributes & FILE_ATTRIBUTE_READONLY,
        .size = joined(about.nFileSizeHigh, about.nFileSizeLow),
        .identity = key_with_number(about.dwVolumeSerialNumber,
                                    joined(about.nFileIndexHigh, about.nFileIndexLow)),
        .modified =
            joined(about.ftLastWriteTime.dwHighDateTime, about.ftLastWriteTime.dwLowDateTime),
    };
    info.stamp = key_with_number(key_with_number(info.identity, info.size), info.modified) | 1;
    return info;
}

// The system answers \\?\C:\a or \\?\UNC\server\a, for C:/a and //server/a.
const char *os_real_path(Arena *arena, const char *path)
{
    HANDLE file = open_for_query(path);
    if (file == INVALID_HANDLE_VALUE)
        return NULL;
    char real[LONGEST_PATH];
    DWORD length = GetFinalPathNameByHandleA(file, real, sizeof real, VOLUME_NAME_DOS);
    CloseHandle(file);
    if (!length || length >= sizeof real)
        return NULL;
    for (char *at = real; (at = strchr(at, '\\'));)
        *at = '/';
    return string_starts_with(real, "//?/UNC/")
               ? string_format(arena, "/%s", real + strlen("//?/UNC"))
               : string_copy(arena, real + strlen("//?/"));
}

// In the spelling of real paths, which may differ in case from the one that the user typed.
const char *os_working_folder(Arena *arena)
{
    return os_real_path(arena, ".");
}

int os_open(const char *path)
{
    return _open(path, _O_RDONLY | _O_BINARY | _O_NOINHERIT);
}

int os_map(int descriptor, Slice *contents)
{
    HANDLE mapping =
        CreateFileMappingA((HANDLE)_get_osfhandle(descriptor), NULL, PAGE_READONLY, 0, 0, NULL);
    if (!mapping)
        return last_error();
    contents->bytes = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, contents->length);
    int error = contents->bytes ? 0 : last_error();
    CloseHandle(mapping);
    return error;
}

void os_unmap(Slice contents)
{
    UnmapViewOfFile(contents.bytes);
}

// A thread saves one file at a time.
static const char *temporary_beside(Arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    assert(slash);
    return string_format(arena, "%.*s/.ptx-tidy-%lx-%lx", (int)(slash - path), path,
                         GetCurrentProcessId(), GetCurrentThreadId());
}

static int move_into_place(const char *temporary, const char *path, int error)
{
    if (!error && !MoveFileExA(temporary, path, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
        error = last_error();
    if (error)
        DeleteFileA(temporary);
    return error;
}

// A copy has the attributes and the other streams, but its access list comes from the folder.
static int copy_metadata(Arena *arena, const char *path, const char *temporary)
{
    DWORD size = 0;
    if (!CopyFileA(path, temporary, FALSE))
        return last_error();
    GetFileSecurityA(path, DACL_SECURITY_INFORMATION, NULL, 0, &size);
    void *list = arena_allocate(arena, size);
    if (size && GetFileSecurityA(path, DACL_SECURITY_INFORMATION, list, size, &size) &&
        !SetFileSecurityA(temporary, DACL_SECURITY_INFORMATION, list))
        return last_error();
    return 0;
}

static int fill(const char *path, Slice contents)
{
    int descriptor = _open(path, _O_WRONLY | _O_CREAT | _O_BINARY | _O_NOINHERIT, 0600);
    if (descriptor < 0)
        return errno;
    int error = os_write(descriptor, contents);
    if (!error)
        error = _chsize_s(descriptor, (int64_t)contents.length);
    if (!error && _commit(descriptor) != 0)
        error = errno;
    _close(descriptor);
    return error;
}

// ReplaceFile() would keep the metadata too, but it takes two steps, between which there is no
// file.
int os_save(Arena *arena, const char *path, Slice contents)
{
    const char *temporary = temporary_beside(arena, path);
    DeleteFileA(temporary);
    int error = os_file_info(path).error ? 0 : copy_metadata(arena, path, temporary);
    return move_into_place(temporary, path, error ? error : fill(temporary, contents));
}

int os_link(Arena *arena, const char *path, const char *existing)
{
    const char *temporary = temporary_beside(arena, path);
    return CreateHardLinkA(temporary, existing, NULL) ? move_into_place(temporary, path, 0)
                                                      : last_error();
}

// Each thread has a buffer of its own for this.
const char *os_error_text(Arena *arena, int error_number)
{
    return string_copy(arena, strerror(error_number));
}

// Only the command is built for Windows, and it sets no locale.
int os_read_double(const char *text, double *value)
{
    errno = 0;
    *value = strtod(text, NULL);
    return errno == ERANGE ? ERANGE : 0;
}

unsigned os_count_cores(void)
{
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwNumberOfProcessors;
}

bool os_process_is_alive(int64_t process)
{
    HANDLE handle = process > 0 ? OpenProcess(SYNCHRONIZE, FALSE, (DWORD)process) : NULL;
    bool is_alive = handle && WaitForSingleObject(handle, 0) == WAIT_TIMEOUT;
    if (handle)
        CloseHandle(handle);
    return is_alive;
}

// The shells of Windows leave *.ptx to the program. This has the C runtime expand it.
int _dowildcard = -1;

static UINT shells_code_page;

static void restore_code_page(void)
{
    SetConsoleOutputCP(shells_code_page);
}

void os_start_program(void)
{
    // Patches, fixed texts and the server's frames must come through byte for byte.
    for (int descriptor = 0; descriptor <= 2; descriptor++)
        _setmode(descriptor, _O_BINARY);
    shells_code_page = GetConsoleOutputCP();
    if (SetConsoleOutputCP(CP_UTF8))
        atexit(restore_code_page);
}

// A console takes the codes only once it has been told to.
bool os_is_terminal(FILE *stream)
{
    HANDLE console = (HANDLE)_get_osfhandle(_fileno(stream));
    DWORD mode;
    return GetConsoleMode(console, &mode) &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

// There is no waiting on a pipe, only looking. That fails for a file and at the end, where reading
// does not block.
bool os_wait_for_input(int milliseconds)
{
    enum { STEP = 5 };
    for (DWORD waiting;; milliseconds -= STEP) {
        if (!PeekNamedPipe(GetStdHandle(STD_INPUT_HANDLE), NULL, 0, NULL, &waiting, NULL) ||
            waiting)
            return true;
        if (milliseconds <= 0)
            return false;
        Sleep(STEP);
    }
}

int os_write(int descriptor, Slice bytes)
{
    while (bytes.length) {
        int count = _write(descriptor, bytes.bytes, (unsigned)MIN(bytes.length, INT32_MAX));
        if (count < 0) // the C runtime has no number of its own for a reader that has left
            return GetFileType((HANDLE)_get_osfhandle(descriptor)) == FILE_TYPE_PIPE ? EPIPE
                                                                                     : errno;
        bytes = slice_after(bytes, (size_t)count);
    }
    return 0;
}
