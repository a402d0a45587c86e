#include "base/text.h"

#include <stdio.h>

enum { FIRST_CAPACITY = 64 };

bool slice_starts_with(Slice slice, const char *prefix)
{
    size_t length = strlen(prefix);
    return slice.length >= length && slice_is((Slice){slice.bytes, length}, prefix);
}

bool slice_ends_with(Slice slice, const char *suffix)
{
    size_t length = strlen(suffix);
    return slice.length >= length &&
           slice_is((Slice){slice.bytes + slice.length - length, length}, suffix);
}

Slice slice_split(Slice *rest, char separator)
{
    const char *found = rest->length ? memchr(rest->bytes, separator, rest->length) : NULL;
    Slice head = {rest->bytes, found ? (size_t)(found - rest->bytes) : rest->length};
    size_t taken = found ? head.length + 1 : head.length;
    if (taken)
        *rest = (Slice){rest->bytes + taken, rest->length - taken};
    return head;
}

static bool is_blank(char character)
{
    return character == ' ' || character == '\t' || character == '\r';
}

Slice slice_trim(Slice slice)
{
    while (slice.length && is_blank(slice.bytes[slice.length - 1]))
        slice.length--;
    while (slice.length && is_blank(*slice.bytes))
        slice = slice_after(slice, 1);
    return slice;
}

char *slice_copy(Arena *arena, Slice slice)
{
    char *copy = arena_allocate(arena, slice.length + 1);
    if (slice.length)
        memcpy(copy, slice.bytes, slice.length);
    copy[slice.length] = '\0';
    return copy;
}

char *string_vformat(Arena *arena, const char *format, va_list arguments)
{
    Text text = {.arena = arena};
    text_vformat(&text, format, arguments);
    return text.bytes;
}

char *string_format(Arena *arena, const char *format, ...)
{
    char *string;
    FORMAT_ARGUMENTS(string, arena, format);
    return string;
}

char *string_join(Arena *arena, const Strings *strings, const char *conjunction)
{
    Text text = {.arena = arena};
    for (uint32_t i = 0; i < strings->count; i++) {
        if (i > 0 && i + 1 == strings->count)
            text_format(&text, " %s ", conjunction);
        else if (i > 0)
            text_append_string(&text, ", ");
        text_append_string(&text, strings->items[i]);
    }
    text_string(&text);
    return text.bytes;
}

// Makes room for `more` bytes and a NUL, and returns where they go.
static char *reserve(Text *text, size_t more)
{
    size_t wanted = text->length + more + 1;
    if (wanted > text->capacity) {
        size_t grown = MAX(MAX(text->capacity * 2, wanted), FIRST_CAPACITY);
        text->bytes = arena_grow(text->arena, text->bytes, text->capacity, grown);
        text->capacity = grown;
    }
    return text->bytes + text->length;
}

void text_append(Text *text, Slice slice)
{
    if (slice.length)
        memcpy(reserve(text, slice.length), slice.bytes, slice.length);
    text->length += slice.length;
}

void text_append_string(Text *text, const char *string)
{
    text_append(text, slice_of(string));
}

void text_append_char(Text *text, char character)
{
    *reserve(text, 1) = character;
    text->length++;
}

void text_vformat(Text *text, const char *format, va_list arguments)
{
    va_list retry;
    va_copy(retry, arguments);
    char *end = reserve(text, 0);
    size_t room = text->capacity - text->length;
    int written = vsnprintf(end, room, format, arguments);
    size_t length = written > 0 ? (size_t)written : 0;
    if (length >= room)
        vsnprintf(reserve(text, length), length + 1, format, retry);
    va_end(retry);
    text->length += length;
}

void text_format(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vformat(text, format, arguments);
    va_end(arguments);
}

const char *text_string(Text *text)
{
    *reserve(text, 0) = '\0';
    return text->bytes;
}

Slice text_slice(Text *text)
{
    return (Slice){text_string(text), text->length};
}

bool strings_contain(const Strings *strings, const char *string)
{
    VECTOR_EACH (const char *const, other, strings)
        if (string_equals(*other, string))
            return true;
    return false;
}

void strings_add_once(Arena *arena, Strings *strings, const char *string)
{
    if (!strings_contain(strings, string))
        VECTOR_PUSH(arena, strings, string);
}

static int compare_strings(const void *first, const void *second)
{
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

void strings_sort(Strings *strings)
{
    VECTOR_SORT(strings, compare_strings);
}
