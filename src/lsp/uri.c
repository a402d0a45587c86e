#include "lsp/uri.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "base/os.h"
#include "base/path.h"

static const char *after_prefix(const char *text, const char *prefix)
{
    return strncasecmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

// Clients write file:///a, file://localhost/a and file:/a.
static const char *encoded_path(const char *uri)
{
    const char *rest = after_prefix(uri, "file://localhost");
    if (!rest)
        rest = after_prefix(uri, "file://");
    if (OS_IS_WINDOWS && rest && *rest != '/')
        return uri + strlen("file:"); // a share of a server
    if (!rest)
        rest = after_prefix(uri, "file:");
    return rest && *rest == '/' ? rest : NULL;
}

// The byte of an escape such as %20, or 0.
static char unescape(const char *escape)
{
    if (!isxdigit((unsigned char)escape[1]) || !isxdigit((unsigned char)escape[2]))
        return '\0';
    return (char)strtol((char[]){escape[1], escape[2], '\0'}, NULL, 16);
}

const char *uri_to_path(Arena *arena, const char *uri)
{
    const char *at = encoded_path(uri);
    if (!at)
        return NULL;
    Text path = {.arena = arena};
    for (; *at && *at != '?' && *at != '#'; at += *at == '%' ? strlen("%20") : 1) {
        char byte = *at == '%' ? unescape(at) : *at;
        if (!byte)
            return NULL;
        text_append_char(&path, byte);
    }
    const char *decoded = text_string(&path);
    bool has_drive = OS_IS_WINDOWS && decoded[1] && decoded[2] == ':';
    return path_with_slashes(arena, decoded + has_drive);
}

const char *uri_place_unsaved(Arena *arena, const char *uri, const char *root)
{
    const char *rest = after_prefix(uri, "untitled:");
    const char *path = rest ? uri_to_path(arena, string_format(arena, "file:%s", rest)) : NULL;
    return path ? path : path_join(arena, root, path_name(rest ? rest : uri));
}
