#include "base/settings.h"

#include <ctype.h>
#include <ini.h>

typedef struct {
    Settings settings;
    Slice rest;
    unsigned line;
    const char *section; // inih would cut a long one short
} Reader;

void settings_refuse(Settings *settings, unsigned line, const char *format, ...)
{
    if (settings->problem)
        return;
    Text problem = {.arena = settings->arena};
    text_format(&problem, "%s:%u: ", settings->path, line);
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&problem, format, arguments);
    va_end(arguments);
    settings->problem = text_string(&problem);
}

// inih knows only " ;" as the start of a comment after a value.
static Slice without_comment(Slice line)
{
    for (size_t i = 1; i < line.length; i++)
        if ((line.bytes[i] == '#' || line.bytes[i] == ';') && strchr(" \t", line.bytes[i - 1]))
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

// inih takes every indented line for more of the last value, even a heading or a new key.
static Slice prepare_line(Reader *reader, Slice line)
{
    Slice trimmed = slice_trim(line);
    if (slice_starts_with(trimmed, "#") || slice_starts_with(trimmed, ";"))
        return slice_of("");
    line = without_comment(line);
    trimmed = slice_trim(line);
    if (slice_starts_with(trimmed, "[") && slice_ends_with(trimmed, "]")) {
        Slice name = slice_trim((Slice){trimmed.bytes + 1, trimmed.length - 2});
        reader->section = slice_copy(reader->settings.arena, name);
        return slice_of("[]");
    }
    return starts_with_key(trimmed) ? trimmed : line;
}

// inih tells its handler no line numbers, so they are counted as the lines are handed over.
static char *next_line(char *buffer, int size, void *context)
{
    enum { RESERVED_BY_INIH = 3 };
    Reader *reader = context;
    if (!reader->rest.length)
        return NULL;
    Slice line = slice_split(&reader->rest, '\n');
    reader->line++;
    if (memchr(line.bytes, '\0', line.length)) {
        settings_refuse(&reader->settings, reader->line, "this is not a text file");
        return NULL;
    }
    line = prepare_line(reader, line);
    if (line.length + RESERVED_BY_INIH > (size_t)size) {
        settings_refuse(&reader->settings, reader->line, "a line may have at most %d bytes",
                        size - RESERVED_BY_INIH);
        return NULL;
    }
    memcpy(buffer, line.bytes, line.length);
    buffer[line.length] = '\0';
    return buffer;
}

static int add_setting(void *context, const char *section, const char *key, const char *value)
{
    Reader *reader = context;
    Settings *settings = &reader->settings;
    (void)section;
    Setting setting = {
        .section = reader->section,
        .key = string_copy(settings->arena, key),
        .value = string_copy(settings->arena, value),
        .line = reader->line,
    };
    VECTOR_PUSH(settings->arena, &settings->list, setting);
    return 1;
}

Settings settings_read(Arena *arena, const char *path, Slice text)
{
    Reader reader = {.settings = {.path = path, .arena = arena}, .rest = text, .section = ""};
    int bad_line = ini_parse_stream(next_line, &reader, add_setting, &reader);
    if (bad_line < 0)
        arena_exhausted(arena);
    if (bad_line)
        settings_refuse(&reader.settings, (unsigned)bad_line, "expected [section] or key = value");
    return reader.settings;
}
