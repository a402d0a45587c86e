#include "base/path.h"

#include <ctype.h>

#include "base/ascii.h"
#include "base/os.h"

// The length of "/", of "C:/", or of the two slashes before a server. 0 for a relative path.
static size_t root_length(const char *path)
{
    if (OS_IS_WINDOWS && ascii_is_letter(*path) && path[1] == ':' && path[2] == '/')
        return strlen("C:/");
    return OS_IS_WINDOWS && string_starts_with(path, "//") ? strlen("//") : *path == '/';
}

bool path_is_absolute(const char *path)
{
    return root_length(path);
}

const char *path_with_slashes(Arena *arena, const char *path)
{
    if (!OS_IS_WINDOWS)
        return path;
    char *copy = string_copy(arena, path);
    for (char *at = copy; (at = strchr(at, '\\'));)
        *at = '/';
    if (ascii_is_letter(*copy) && copy[1] == ':')
        *copy = (char)toupper(*copy);
    return copy;
}

const char *path_join(Arena *arena, const char *folder, const char *path)
{
    path = path_with_slashes(arena, path);
    if (path_is_absolute(path))
        return path;
    Text joined = {.arena = arena};
    text_append_string(&joined, folder);
    if (!string_ends_with(folder, "/"))
        text_append_char(&joined, '/');
    text_append_string(&joined, path);
    return text_string(&joined);
}

const char *path_absolute(Arena *arena, const char *path)
{
    path = path_with_slashes(arena, path);
    if (!path_is_absolute(path)) {
        const char *here = os_working_folder(arena);
        path = path_join(arena, here ? here : "/", path);
    }
    size_t root = root_length(path);
    Text out = {.arena = arena};
    text_append(&out, (Slice){path, root});
    for (Slice rest = slice_of(path + root); rest.length;) {
        Slice name = slice_split(&rest, '/');
        if (slice_is(name, "..")) {
            while (out.length > root && out.bytes[--out.length] != '/')
                continue;
        } else if (name.length && !slice_is(name, ".")) {
            text_append_string(&out, out.length > root ? "/" : "");
            text_append(&out, name);
        }
    }
    return text_string(&out);
}

const char *path_real(Arena *arena, const char *path)
{
    const char *real = os_real_path(arena, path);
    return real ? real : path_absolute(arena, path);
}

const char *path_shown(Arena *arena, const char *absolute)
{
    const char *here = path_absolute(arena, ".");
    const char *below = !here[root_length(here)] ? NULL : path_below(here, absolute);
    return below && *below ? below : absolute;
}

const char *path_real_shown(Arena *arena, const char *path)
{
    return path_exists(path) ? path_shown(arena, path_real(arena, path)) : path;
}

const char *path_uri(Arena *arena, const char *path)
{
    Text uri = {.arena = arena};
    size_t root = root_length(path);
    if (root)
        text_format(&uri, "%s%.*s",
                    root == strlen("//") ? "file:"
                    : *path == '/'       ? "file://"
                                         : "file:///",
                    (int)root, path);
    for (const unsigned char *at = (const unsigned char *)path + root; *at; at++) {
        if (*at <= '~' && (isalnum(*at) || strchr("/-._~", *at)))
            text_append_char(&uri, (char)*at);
        else
            text_format(&uri, "%%%02X", *at);
    }
    return text_string(&uri);
}

const char *path_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && !(OS_IS_WINDOWS && name[-1] == '\\'))
        name--;
    return name;
}

const char *path_folder(Arena *arena, const char *path)
{
    size_t length = (size_t)(path_name(path) - path);
    if (!path[length])
        return NULL;
    return slice_copy(arena, (Slice){path, length > root_length(path) ? length - 1 : length});
}

const char *path_below(const char *folder, const char *path)
{
    size_t length = strlen(folder) - string_ends_with(folder, "/");
    if (strncmp(folder, path, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path + length + (path[length] == '/');
}

const char *path_from(Arena *arena, const char *folder, const char *path)
{
    Text way = {.arena = arena};
    for (; folder && !path_below(folder, path); folder = path_folder(arena, folder))
        text_append_string(&way, "../");
    if (!folder)
        return path; // it is on another drive
    text_append_string(&way, path_below(folder, path));
    return text_string(&way);
}

bool path_exists(const char *path)
{
    return !os_file_info(path).error;
}

bool path_holds(Arena *arena, const char *folder, const char *name)
{
    return path_exists(path_join(arena, folder, name));
}
