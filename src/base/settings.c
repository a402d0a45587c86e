#include "base/settings.h"

#include <ini.h>

typedef struct {
    Settings settings;
    Slice rest;
    unsigned line;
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

// inih tells its handler no line numbers, so they are counted as the lines are handed over.
static char *next_line(char *buffer, int size, void *context)
{
    enum { RESERVED_BY_INIH = 3 };
    Reader *reader = context;
    if (!reader->rest.length)
        return NULL;
    Slice line = slice_split(&reader->rest, '\n');
    reader->line++;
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
    const char *previous = settings->list.count ? VECTOR_LAST(&settings->list)->section : "";
    Setting setting = {
        .section = string_equals(section, previous)
                       ? previous
                       : slice_copy(settings->arena, slice_of(section)),
        .key = slice_copy(settings->arena, slice_of(key)),
        .value = slice_copy(settings->arena, slice_of(value)),
        .line = reader->line,
    };
    VECTOR_PUSH(settings->arena, &settings->list, setting);
    return 1;
}

Settings settings_read(Arena *arena, const char *path, Slice text)
{
    Reader reader = {.settings = {.path = path, .arena = arena}, .rest = text};
    int bad_line = ini_parse_stream(next_line, &reader, add_setting, &reader);
    if (bad_line < 0)
        arena_exhausted(arena);
    if (bad_line)
        settings_refuse(&reader.settings, (unsigned)bad_line, "expected [section] or key = value");
    return reader.settings;
}
