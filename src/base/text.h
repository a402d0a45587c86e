// Strings: borrowed slices, and text built up in an arena.
#ifndef PTXTIDY_BASE_TEXT_H
#define PTXTIDY_BASE_TEXT_H

#include <stdarg.h>

#include "base/vector.h"

// Bytes that something else owns. There need be no NUL after them.
typedef struct {
    const char *bytes;
    size_t length;
} Slice;

// The arguments for "%.*s".
#define SLICE_ARGS(slice) (int)(slice).length, (slice).bytes

static inline Slice slice_of(const char *string)
{
    return (Slice){string, strlen(string)};
}

static inline Slice slice_after(Slice slice, size_t skipped)
{
    return (Slice){slice.bytes + skipped, slice.length - skipped};
}

static inline bool slice_equals(Slice a, Slice b)
{
    return a.length == b.length && (!a.length || memcmp(a.bytes, b.bytes, a.length) == 0);
}

static inline bool slice_is(Slice slice, const char *string)
{
    return slice_equals(slice, slice_of(string));
}

static inline bool string_equals(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

bool slice_starts_with(Slice slice, const char *prefix);
bool slice_ends_with(Slice slice, const char *suffix);
// Returns what comes before the first `separator` and leaves what follows it in `rest`.
Slice slice_split(Slice *rest, char separator);
// Without the blanks and carriage returns at its ends.
Slice slice_trim(Slice slice);
char *slice_copy(Arena *arena, Slice slice);

static inline bool string_starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

static inline bool string_ends_with(const char *string, const char *suffix)
{
    return slice_ends_with(slice_of(string), suffix);
}

static inline char *string_copy(Arena *arena, const char *string)
{
    return slice_copy(arena, slice_of(string));
}

char *string_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
char *string_vformat(Arena *arena, const char *format, va_list arguments);

// Assigns the formatted variable arguments that follow `format` to `result`.
#define FORMAT_ARGUMENTS(result, arena, format)                                                    \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        (result) = string_vformat(arena, format, arguments);                                       \
        va_end(arguments);                                                                         \
    } while (0)

typedef VECTOR(const char *) Strings;

// "a, b or c", where `conjunction` is "or".
char *string_join(Arena *arena, const Strings *strings, const char *conjunction);
// These are for short lists: they compare with every string.
bool strings_contain(const Strings *strings, const char *string);
void strings_add_once(Arena *arena, Strings *strings, const char *string);
// By their bytes, whatever the locale.
void strings_sort(Strings *strings);

// The ending of a counted noun.
static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

// Start with `Text text = {.arena = arena}`.
typedef struct {
    Arena *arena;
    char *bytes;
    size_t length, capacity;
} Text;

void text_append(Text *text, Slice slice);
void text_append_string(Text *text, const char *string);
void text_append_char(Text *text, char character);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_vformat(Text *text, const char *format, va_list arguments);
// Valid until the next append.
const char *text_string(Text *text);
Slice text_slice(Text *text);

#endif
