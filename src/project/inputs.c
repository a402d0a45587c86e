#include "project/inputs.h"

#include <dirent.h>
#include <errno.h>

#include <sys/stat.h>

#include "base/file.h"
#include "project/language.h"

static void refuse(Inputs *inputs, const char *path, int error_number)
{
    const char *cause = file_error_cause(inputs->arena, error_number);
    VECTOR_PUSH(inputs->arena, &inputs->problems,
                string_format(inputs->arena, "cannot read %s: %s", path, cause));
}

static uint64_t identity_of(const struct stat *status)
{
    return key_with_number(status->st_dev, status->st_ino);
}

static void add_file(Inputs *inputs, const char *path, uint64_t identity, bool is_named)
{
    void **slot = map_slot(inputs->arena, &inputs->seen, identity);
    Input *input = *slot;
    if (!input) {
        *slot = input = arena_copy(inputs->arena, &(Input){path}, sizeof *input);
        VECTOR_PUSH(inputs->arena, &inputs->files, input);
    }
    if (is_named && !input->is_named)
        *input = (Input){path, true};
}

static bool is_new_folder(Inputs *inputs, const struct stat *status)
{
    return map_add(inputs->arena, &inputs->searched, identity_of(status));
}

static Strings list_folder(Inputs *inputs, const char *path)
{
    Strings entries = {0};
    DIR *folder = opendir(path);
    if (!folder) {
        refuse(inputs, path, errno);
        return entries;
    }
    const char *prefix = string_equals(path, ".")      ? ""
                         : string_ends_with(path, "/") ? path
                                                       : string_format(inputs->arena, "%s/", path);
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] != '.')
            VECTOR_PUSH(inputs->arena, &entries,
                        string_format(inputs->arena, "%s%s", prefix, entry->d_name));
    closedir(folder);
    strings_sort(&entries);
    return entries;
}

static void search(Inputs *inputs, const char *folder)
{
    Strings entries = list_folder(inputs, folder);
    VECTOR_EACH (const char *const, path, &entries) {
        struct stat status;
        if (stat(*path, &status) != 0) {
            // A dangling link matters only if it is named like an input.
            int error = errno;
            if ((language_of_name(*path) || (error != ENOENT && error != ELOOP)) &&
                !inputs->prunes(inputs->context, *path))
                refuse(inputs, *path, error);
        } else if (S_ISDIR(status.st_mode)) {
            if (!inputs->prunes(inputs->context, *path) && is_new_folder(inputs, &status))
                search(inputs, *path);
        } else if (S_ISREG(status.st_mode) && language_of_name(*path)) {
            add_file(inputs, *path, identity_of(&status), false);
        }
    }
}

void inputs_add(Inputs *inputs, const char *path)
{
    struct stat status;
    if (string_equals(path, "-")) {
        add_file(inputs, path, 0, true);
    } else if (stat(path, &status) != 0) {
        refuse(inputs, path, errno);
    } else if (S_ISDIR(status.st_mode)) {
        VECTOR_PUSH(inputs->arena, &inputs->folders, path);
        if (is_new_folder(inputs, &status))
            search(inputs, path);
    } else {
        add_file(inputs, path, identity_of(&status), true);
    }
}
