#include "base/path.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

const char *path_join(Arena *arena, const char *folder, const char *path)
{
    if (*path == '/')
        return path;
    Text joined = {.arena = arena};
    text_append_string(&joined, folder);
    if (!string_ends_with(folder, "/"))
        text_append_char(&joined, '/');
    text_append_string(&joined, path);
    return text_string(&joined);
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
    return realpath(path, real) ? string_copy(arena, real) : path_absolute(arena, path);
}

const char *path_shown(Arena *arena, const char *absolute)
{
    const char *here = path_absolute(arena, ".");
    const char *below = string_equals(here, "/") ? NULL : path_below(here, absolute);
    return below && *below ? below : absolute;
}

const char *path_real_shown(Arena *arena, const char *path)
{
    return path_exists(path) ? path_shown(arena, path_real(arena, path)) : path;
}

const char *path_uri(Arena *arena, const char *path)
{
    Text uri = {.arena = arena};
    if (path[0] == '/')
        text_append_string(&uri, "file://");
    for (const unsigned char *at = (const unsigned char *)path; *at; at++) {
        if (*at <= '~' && (isalnum(*at) || strchr("/-._~", *at)))
            text_append_char(&uri, (char)*at);
        else
            text_format(&uri, "%%%02X", *at);
    }
    return text_string(&uri);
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

bool path_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool path_holds(Arena *arena, const char *folder, const char *name)
{
    return path_exists(path_join(arena, folder, name));
}
