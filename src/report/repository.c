#include "report/repository.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

// With a slash at its end.
static const char *find_top(Arena *arena, const char *directory)
{
    const char *start =
        string_format(arena, "%s%s", directory, string_equals(directory, "/") ? "" : "/");
    for (Slice top = slice_of(start); top.length; top.length--)
        if (slice_ends_with(top, "/") &&
            access(string_format(arena, "%.*s.git", SLICE_ARGS(top)), F_OK) == 0)
            return slice_copy(arena, top);
    return start;
}

const char *repository_path(Arena *arena, const char *path)
{
    char directory[PATH_MAX];
    char real[PATH_MAX];
    if (!getcwd(directory, sizeof directory) || !realpath(path, real))
        return path;
    const char *top = find_top(arena, directory);
    Slice whole = slice_of(real);
    return slice_copy(arena, slice_after(whole, slice_starts_with(whole, top) ? strlen(top) : 0));
}
