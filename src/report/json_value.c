#include "report/json_value.h"

json_t *value_with(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

json_t *value_appended(json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) == 0)
        return array;
    json_decref(array);
    return NULL;
}

json_t *value_string(Arena *arena, const char *string)
{
    Text valid = {.arena = arena};
    for (Slice rest = slice_of(string); rest.length;) {
        Character character = utf8_character(rest);
        utf8_append(&valid, character.code);
        rest = slice_after(rest, character.length);
    }
    return json_string(text_string(&valid));
}

json_t *value_strings(Arena *arena, const Strings *strings)
{
    json_t *array = json_array();
    VECTOR_EACH (const char *const, string, strings)
        array = value_appended(array, value_string(arena, *string));
    return array;
}

// DEL is the one control code that jansson leaves as it is.
static int append_piece(const char *bytes, size_t length, void *out)
{
    const char *end = bytes + length;
    for (const char *found; (found = memchr(bytes, '\x7F', (size_t)(end - bytes)));
         bytes = found + 1) {
        text_append(out, (Slice){bytes, (size_t)(found - bytes)});
        text_append_string(out, "\\u007F");
    }
    text_append(out, (Slice){bytes, (size_t)(end - bytes)});
    return 0;
}

bool value_try_write(Text *out, json_t *value, size_t flags)
{
    bool is_written =
        value && json_dump_callback(value, append_piece, out, flags | JSON_REAL_PRECISION(15)) == 0;
    json_decref(value);
    return is_written;
}

// Escaping all but ASCII keeps a terminal's eight-bit control codes out as well.
void value_write(Text *out, json_t *value)
{
    if (!value_try_write(out, value, JSON_ENSURE_ASCII))
        arena_exhausted(out->arena);
}
