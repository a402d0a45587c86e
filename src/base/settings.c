#include "base/settings.h"

#include <ctype.h>

void settings_refuse(Settings *settings, unsigned line, const char *format, ...)
{
    if (settings->problem)
        return;
    const char *cause;
    FORMAT_ARGUMENTS(cause, settings->arena, format);
    settings->problem = string_format(settings->arena, "%s:%u: %s", settings->path, line, cause);
}

// A comment starts a line, or follows a blank.
static Slice without_comment(Slice line)
{
    for (size_t i = 0; i < line.length; i++)
        if ((line.bytes[i] == '#' || line.bytes[i] == ';') &&
            (!i || strchr(" \t", line.bytes[i - 1])))
            line.length = i;
    return line;
}

// A key is in lower case, but after a dot it may name an instruction or a rule.
static bool starts_with_key(Slice line)
{
    bool has_dot = false;
    for (; line.length; line = slice_after(line, 1)) {
        unsigned char byte = (unsigned char)*line.bytes;
        has_dot |= byte == '.';
        if (!islower(byte) && byte != '-' && !(has_dot && (isalnum(byte) || strchr("._", byte))))
            break;
    }
    return slice_starts_with(slice_trim(line), "=");
}

// Updates `last`, which holds the section and the key so far. Returns whether the line has a value.
static bool read_line(Settings *settings, Slice line, Setting *last)
{
    Arena *arena = settings->arena;
    Slice rest = slice_trim(without_comment(line));
    size_t sign = 0;
    while (sign < rest.length && !strchr("=:", rest.bytes[sign]))
        sign++;
    if (memchr(line.bytes, '\0', line.length)) {
        settings_refuse(settings, last->line, "this is not a text file");
    } else if (slice_starts_with(rest, "[") && slice_ends_with(rest, "]")) {
        last->section = slice_copy(arena, slice_trim((Slice){rest.bytes + 1, rest.length - 2}));
        last->key = NULL;
    } else if (rest.length && last->key && rest.bytes > line.bytes && !starts_with_key(rest)) {
        last->value = slice_copy(arena, rest);
        return true;
    } else if (sign < rest.length) {
        last->key = slice_copy(arena, slice_trim((Slice){rest.bytes, sign}));
        last->value = slice_copy(arena, slice_trim(slice_after(rest, sign + 1)));
        return true;
    } else if (rest.length) {
        settings_refuse(settings, last->line, "expected [section] or key = value");
    }
    return false;
}

Settings settings_read(Arena *arena, const char *path, Slice text)
{
    Settings settings = {path, arena};
    for (Setting last = {.section = "", .line = 1}; text.length; last.line++)
        if (read_line(&settings, slice_split(&text, '\n'), &last))
            VECTOR_PUSH(arena, &settings.list, last);
    return settings;
}
