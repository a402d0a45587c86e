#include "project/finder.h"

#include "base/file.h"
#include "base/path.h"

bool finder_watch(Finder *finder, const char *path)
{
    VECTOR_PUSH(finder->arena, &finder->watched, (Watched){path, os_file_info(path).stamp});
    return VECTOR_LAST(&finder->watched)->stamp;
}

static const char *look_in(Finder *finder, const char *folder, const char *const *names)
{
    for (; *names; names++) {
        const char *path = path_join(finder->arena, folder, *names);
        if (finder_watch(finder, path))
            return path;
    }
    return NULL;
}

const char *finder_look_upward(Finder *finder, const char *folder, const char *const *names)
{
    if (!folder)
        return NULL;
    uint64_t key = key_with_text((uintptr_t)names, slice_of(folder));
    const char **answer = map_find(&finder->answers, key);
    if (!answer) {
        answer = ARENA_NEW(finder->arena, const char *);
        *answer = look_in(finder, folder, names);
        if (!*answer)
            *answer = finder_look_upward(finder, path_folder(finder->arena, folder), names);
        *map_slot(finder->arena, &finder->answers, key) = (void *)answer;
    }
    return *answer;
}

const char *finder_read(Finder *finder, const char *path, Slice *text)
{
    finder_watch(finder, path);
    const char *cause = file_read_text(finder->arena, path, text);
    return cause ? string_format(finder->arena, "cannot read %s: %s",
                                 path_shown(finder->arena, path), cause)
                 : NULL;
}

bool finder_is_stale(const Finder *finder)
{
    VECTOR_EACH (const Watched, file, &finder->watched)
        if (os_file_info(file->path).stamp != file->stamp)
            return true;
    return false;
}
