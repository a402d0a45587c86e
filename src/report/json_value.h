// Builds and writes the values of the formats that are JSON.
//
// jansson passes a failed allocation on as NULL. These functions do the same, and take over the
// values that they are given, so only value_write() has to deal with failure.
#ifndef PTXTIDY_REPORT_JSON_VALUE_H
#define PTXTIDY_REPORT_JSON_VALUE_H

#include <jansson.h>

#include "base/source.h"

json_t *value_with(json_t *object, const char *key, json_t *value);
json_t *value_appended(json_t *array, json_t *value);
// JSON has no room for bytes that are not UTF-8, so each becomes U+FFFD.
json_t *value_string(Arena *arena, const char *string);
json_t *value_strings(Arena *arena, const Strings *strings);
// On one line, and in ASCII.
void value_write(Text *out, json_t *value);
// With jansson's `flags`. Returns false where value_write() would jump for lack of memory.
bool value_try_write(Text *out, json_t *value, size_t flags);

#endif
