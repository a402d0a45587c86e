// What the files for Windows share.
#ifndef PTXTIDY_BASE_WINDOWS_SYSTEM_H
#define PTXTIDY_BASE_WINDOWS_SYSTEM_H

#include <errno.h>
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

enum { LONGEST_PATH = 32 * 1024 };

// GetLastError() as an error number of C.
static inline int last_error(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
        return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT:
        return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_USER_MAPPED_FILE:
        return EBUSY;
    case ERROR_DISK_FULL:
        return ENOSPC;
    case ERROR_BAD_EXE_FORMAT:
        return ENOEXEC;
    case ERROR_FILENAME_EXCED_RANGE:
        return ENAMETOOLONG;
    default:
        return EIO;
    }
}

#endif
