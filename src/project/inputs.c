#include "project/inputs.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

#include "project/files.h"

static void refuse(Inputs *inputs, const char *path, int error_number)
{
    const char *cause = file_error_cause(inputs->arena, error_number);
    VECTOR_PUSH(inputs->arena, &inputs->problems,
                string_format(inputs->arena, "cannot read %s: %s", path, cause));
}

static bool is_new(Inputs *inputs, const char *identity)
{
    inputs->seen.arena = inputs->arena;
    uint32_t count = inputs->seen.count;
    return names_intern(&inputs->seen, slice_of(identity))->id >= count;
}

static bool is_new_file(Inputs *inputs, const struct stat *status)
{
    return is_new(inputs, string_format(inputs->arena, "%jx:%jx;", (uintmax_t)status->st_dev,
                                        (uintmax_t)status->st_ino));
}

static bool has_checked_extension(const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension && strcasecmp(extension, ".ptx") == 0;
}

static int compare_paths(const void *first, const void *second)
{
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

static Strings list_folder(Inputs *inputs, const char *path)
{
    Strings entries = {0};
    DIR *folder = opendir(path);
    if (!folder) {
        refuse(inputs, path, errno);
        return entries;
    }
    const char *prefix = string_equals(path, ".") ? ""
                         : slice_ends_with(slice_of(path), "/")
                             ? path
                             : string_format(inputs->arena, "%s/", path);
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] != '.')
            VECTOR_PUSH(inputs->arena, &entries,
                        string_format(inputs->arena, "%s%s", prefix, entry->d_name));
    closedir(folder);
    if (entries.count)
        qsort(entries.items, entries.count, sizeof *entries.items, compare_paths);
    return entries;
}

static void search(Inputs *inputs, const char *folder)
{
    Strings entries = list_folder(inputs, folder);
    VECTOR_EACH (const char *const, path, &entries) {
        struct stat status;
        if (stat(*path, &status) != 0) {
            // A dangling link matters only if it is named like an input.
            if (has_checked_extension(*path) || (errno != ENOENT && errno != ELOOP))
                refuse(inputs, *path, errno);
        } else if (S_ISDIR(status.st_mode)) {
            if (is_new_file(inputs, &status))
                search(inputs, *path);
        } else if (S_ISREG(status.st_mode) && has_checked_extension(*path) &&
                   is_new_file(inputs, &status)) {
            VECTOR_PUSH(inputs->arena, &inputs->paths, *path);
        }
    }
}

void inputs_add(Inputs *inputs, const char *path)
{
    struct stat status;
    if (string_equals(path, "-")) {
        if (is_new(inputs, path))
            VECTOR_PUSH(inputs->arena, &inputs->paths, path);
    } else if (stat(path, &status) != 0) {
        refuse(inputs, path, errno);
    } else if (is_new_file(inputs, &status)) {
        if (S_ISDIR(status.st_mode))
            search(inputs, path);
        else
            VECTOR_PUSH(inputs->arena, &inputs->paths, path);
    }
}
