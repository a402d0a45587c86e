// Reads INI text into a list of settings that remember their lines. A line is a [heading], a
// `key = value` (or `key: value`), or, if it is indented, a further value for the last key.
#ifndef PTXTIDY_BASE_SETTINGS_H
#define PTXTIDY_BASE_SETTINGS_H

#include "base/text.h"

typedef struct {
    const char *section; // one pointer for neighbours in the same section
    const char *key, *value;
    unsigned line;
} Setting;

typedef struct {
    const char *path;
    Arena *arena;
    VECTOR(Setting) list;
    const char *problem; // the first one, as "path:line: cause"; NULL while all is well
} Settings;

Settings settings_read(Arena *arena, const char *path, Slice text);
void settings_refuse(Settings *settings, unsigned line, const char *format, ...) PRINTF_LIKE(3);

#endif
