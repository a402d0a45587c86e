// A string that is pieced together from literals, and knows where each of its bytes was written.
#ifndef PTXTIDY_HOST_COMMON_TRACED_H
#define PTXTIDY_HOST_COMMON_TRACED_H

#include "asm/statement.h"
#include "host/common/lexeme.h"

// These bytes stand for parts that are known only when the program runs.
#define HOLE_INTEGER '\1'
#define HOLE_TEXT '\2'
#define HOLES "\1\2"

// A longer string ends in a HOLE_TEXT.
enum { LONGEST_TRACED = 1 << 20 };

// The `quoting` of an origin: one kind of literal, and what else is special in it.
enum {
    QUOTING_BACKSLASH = 1,
    QUOTING_RAW_LINE,
    QUOTING_RAW_LINES,
    QUOTING_HEXADECIMAL,
    QUOTING_KINDS = 7,
    QUOTING_ESCAPES_DOLLAR = 1 << 3,
    QUOTING_DOUBLES_BRACES = 1 << 4,
    QUOTING_DOUBLES_PERCENT = 1 << 5,
};

// Start with `Traced traced = traced_create(arena)`.
typedef struct {
    Text text; // a NUL follows
    VECTOR(Origin) origins;
} Traced;

Traced traced_create(Arena *arena);
// The value of a string literal. What its language interpolates is left as it is written.
Traced traced_of_literal(Arena *arena, Source *source, Language language, const Lexeme *literal);

void traced_add(Traced *traced, char byte, Origin origin);
void traced_append(Traced *traced, const Traced *other);
// For text that the source does not spell out. It all leads to `location`.
void traced_append_made(Traced *traced, Slice text, Location location);
void traced_append_hole(Traced *traced, char hole, Location location);
// For a value that takes the place of a name. A whole piece of code keeps its origins. A mere word
// is wrong only where it is used, so it leads there.
void traced_interpolate(Traced *traced, const Traced *value, Location name);
// Adds the byte that `other` writes twice at that offset, as in {{.
void traced_add_doubled(Traced *traced, const Traced *other, uint32_t offset);
// Notes that an edit of the bytes from `start` on must respect `quoting` too.
void traced_require(Traced *traced, uint32_t start, uint8_t quoting);

// Of a span that is not empty.
Location traced_locate(const Traced *traced, Span span);
// For the AsmHost.
const char *traced_quote(Arena *arena, const Origin *origin, Slice text);

static inline Slice traced_slice(const Traced *traced)
{
    return (Slice){traced->text.bytes, traced->text.length};
}

static inline bool traced_is_known(const Traced *traced)
{
    return !strpbrk(traced->text.bytes, HOLES);
}

#endif
