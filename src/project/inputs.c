#include "project/inputs.h"

#include <dirent.h>
#include <errno.h>

#include "base/file.h"
#include "base/path.h"
#include "base/threads.h"
#include "binary/binary.h"
#include "project/language.h"

enum { SHARE = 64 }; // of entries, that repays a thread

typedef struct {
    const char *path;
    FileInfo info;
} Entry;

typedef VECTOR(Entry) Entries;

static void refuse(Inputs *inputs, const char *path, int error_number)
{
    const char *cause = os_error_text(inputs->arena, error_number);
    VECTOR_PUSH(inputs->arena, &inputs->problems,
                string_format(inputs->arena, "cannot read %s: %s", path, cause));
}

static void examine_entry(void *entries, unsigned index)
{
    Entry *entry = (Entry *)entries + index;
    entry->info = os_file_info(entry->path);
}

// On thousands of small files this is most of what comes before the threads have other work.
static Entries examine(const Inputs *inputs, const Strings *paths)
{
    Entries entries = {0};
    VECTOR_EACH (const char *const, path, paths)
        VECTOR_PUSH(inputs->arena, &entries, (Entry){path_with_slashes(inputs->arena, *path)});
    threads_run_jobs(MIN(inputs->threads, paths->count / SHARE), entries.count, examine_entry,
                     entries.items);
    return entries;
}

static void add_file(Inputs *inputs, const char *path, uint64_t identity, bool is_named)
{
    void **slot = map_slot(inputs->arena, &inputs->seen, identity);
    Input *input = *slot;
    if (!input) {
        *slot = input = arena_copy(inputs->arena, &(Input){path}, sizeof *input);
        VECTOR_PUSH(inputs->arena, &inputs->files, input);
    } else if (!input->is_named && inputs->is_excluded(inputs->context, input->path)) {
        input->path = path; // a name that is excluded must not hide the file's others
    }
    const char *other = path;
    if (is_named && !input->is_named) {
        other = input->path;
        input->path = path;
        input->is_named = true;
    }
    if (other != input->path)
        VECTOR_PUSH(inputs->arena, &input->aliases, other);
}

static Strings list_folder(Inputs *inputs, const char *path)
{
    Strings entries = {0};
    DIR *folder = opendir(path);
    if (!folder) {
        refuse(inputs, path, errno);
        return entries;
    }
    bool is_here = string_equals(path, ".");
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] != '.')
            VECTOR_PUSH(inputs->arena, &entries,
                        is_here ? string_copy(inputs->arena, entry->d_name)
                                : path_join(inputs->arena, path, entry->d_name));
    closedir(folder);
    strings_sort(&entries);
    return entries;
}

static bool is_wanted(const Inputs *inputs, const char *path)
{
    return language_is_wanted(inputs->arena, path) ||
           (inputs->takes_binaries && binary_is_at(inputs->arena, path));
}

// It holds other people's code, in tens of thousands of files.
static bool is_virtual_environment(Arena *arena, const char *folder)
{
    return string_equals(path_name(folder), "site-packages") ||
           path_holds(arena, folder, "pyvenv.cfg") || path_holds(arena, folder, "conda-meta");
}

static void search(Inputs *inputs, const char *folder);

static void enter(Inputs *inputs, const Entry *folder)
{
    if (map_add(inputs->arena, &inputs->searched, folder->info.identity))
        search(inputs, folder->path);
}

static void search(Inputs *inputs, const char *folder)
{
    Strings paths = list_folder(inputs, folder);
    Entries entries = examine(inputs, &paths);
    VECTOR_EACH (const Entry, entry, &entries) {
        if (entry->info.error) {
            // A dangling link matters only if it is named like an input.
            if ((language_of_name(entry->path) ||
                 (entry->info.error != ENOENT && entry->info.error != ELOOP)) &&
                !inputs->is_excluded(inputs->context, entry->path))
                refuse(inputs, entry->path, entry->info.error);
        } else if (entry->info.is_folder) {
            if (!inputs->is_excluded(inputs->context, entry->path) &&
                !is_virtual_environment(inputs->arena, entry->path))
                enter(inputs, entry);
        } else if (entry->info.is_regular && is_wanted(inputs, entry->path)) {
            add_file(inputs, entry->path, entry->info.identity, false);
        }
    }
}

void inputs_add(Inputs *inputs, const Strings *paths)
{
    Entries entries = examine(inputs, paths);
    VECTOR_EACH (const Entry, entry, &entries) {
        if (string_equals(entry->path, "-")) {
            add_file(inputs, entry->path, 0, true);
        } else if (entry->info.error) {
            refuse(inputs, entry->path, entry->info.error);
        } else if (entry->info.is_folder) {
            VECTOR_PUSH(inputs->arena, &inputs->folders, entry->path);
            enter(inputs, entry);
        } else {
            add_file(inputs, entry->path, entry->info.identity, true);
        }
    }
}
