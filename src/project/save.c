#include "project/save.h"

#include "base/file.h"
#include "base/path.h"

static const char *cause_of(Arena *arena, int error)
{
    return error ? os_error_text(arena, error) : NULL;
}

const char *file_create(Arena *arena, const char *path, Slice contents)
{
    // The folder is resolved alone, since the file has no real path yet.
    const char *folder =
        path_real(arena, string_format(arena, "%.*s.", (int)(path_name(path) - path), path));
    return cause_of(arena, os_save(arena, path_join(arena, folder, path_name(path)), contents));
}

static const char *check_replaceable(Arena *arena, const char *path, Slice expected)
{
    Text present = {.arena = arena};
    const char *failure = file_read_regular(path, &present);
    if (failure)
        return failure;
    // Root could write to it all the same.
    if (os_file_info(path).is_read_only)
        return "it is read-only";
    return slice_equals(text_slice(&present), expected) ? NULL
                                                        : "it changed while it was being checked";
}

const char *file_replace(Arena *arena, const char *path, Slice expected, Slice contents)
{
    const char *failure = check_replaceable(arena, path, expected);
    return failure ? failure : cause_of(arena, os_save(arena, path_real(arena, path), contents));
}

const char *file_relink(Arena *arena, const char *path, const char *other, Slice expected)
{
    const char *failure = check_replaceable(arena, other, expected);
    return failure
               ? failure
               : cause_of(arena, os_link(arena, path_real(arena, other), path_real(arena, path)));
}
