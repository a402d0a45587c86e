#include "project/path.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

const char *path_join(Arena *arena, const char *folder, const char *path)
{
    if (*path == '/')
        return path;
    return string_format(arena, "%s%s%s", folder, slice_ends_with(slice_of(folder), "/") ? "" : "/",
                         path);
}

static void append_normalised(Text *out, const char *path)
{
    for (Slice rest = slice_of(path); rest.length;) {
        Slice name = slice_split(&rest, '/');
        if (slice_is(name, "..")) {
            while (out->length && out->bytes[--out->length] != '/')
                continue;
        } else if (name.length && !slice_is(name, ".")) {
            text_append_char(out, '/');
            text_append(out, name);
        }
    }
}

const char *path_absolute(Arena *arena, const char *path)
{
    Text out = {.arena = arena};
    char here[PATH_MAX];
    if (*path != '/' && getcwd(here, sizeof here))
        append_normalised(&out, here);
    append_normalised(&out, path);
    return out.length ? text_string(&out) : "/";
}

const char *path_real(Arena *arena, const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) ? slice_copy(arena, slice_of(real)) : path_absolute(arena, path);
}

const char *path_shown(Arena *arena, const char *absolute)
{
    const char *here = path_absolute(arena, ".");
    const char *below = string_equals(here, "/") ? NULL : path_below(here, absolute);
    return below && *below ? below : absolute;
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_folder(Arena *arena, const char *path)
{
    size_t length = (size_t)(path_name(path) - path);
    if (!path[length])
        return NULL;
    return length > 1 ? slice_copy(arena, (Slice){path, length - 1}) : "/";
}

const char *path_below(const char *folder, const char *path)
{
    size_t length = string_equals(folder, "/") ? 0 : strlen(folder);
    if (strncmp(folder, path, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path + length + (path[length] == '/');
}

const char *path_from(Arena *arena, const char *folder, const char *path)
{
    Text way = {.arena = arena};
    for (; !path_below(folder, path); folder = path_folder(arena, folder))
        text_append_string(&way, "../");
    text_append_string(&way, path_below(folder, path));
    return text_string(&way);
}

static bool name_matches(Slice pattern, Slice name)
{
    char pattern_string[NAME_MAX + 1] = {0};
    char name_string[NAME_MAX + 1] = {0};
    memcpy(pattern_string, pattern.bytes, MIN(pattern.length, NAME_MAX));
    memcpy(name_string, name.bytes, MIN(name.length, NAME_MAX));
    return fnmatch(pattern_string, name_string, 0) == 0;
}

// After a mismatch only the last ** needs to take one more name, so the time stays quadratic.
bool path_matches(const char *pattern, const char *path)
{
    Slice wanted = slice_of(pattern);
    Slice rest = slice_of(path);
    if (slice_ends_with(wanted, "/"))
        wanted.length--;
    bool may_retry = !memchr(wanted.bytes, '/', wanted.length);
    Slice retry_wanted = wanted;
    Slice retry_rest = rest;
    while (wanted.length) {
        Slice part = slice_split(&wanted, '/');
        if (!part.length || slice_is(part, "."))
            continue;
        if (slice_is(part, "**")) {
            may_retry = true;
            retry_wanted = wanted;
            retry_rest = rest;
        } else if (!rest.length || !name_matches(part, slice_split(&rest, '/'))) {
            if (!may_retry || !retry_rest.length)
                return false;
            slice_split(&retry_rest, '/');
            wanted = retry_wanted;
            rest = retry_rest;
        }
    }
    return true;
}
