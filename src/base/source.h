// A file's text. Everything else refers to it by byte offset; lines are computed on demand.
#ifndef PTXTIDY_BASE_SOURCE_H
#define PTXTIDY_BASE_SOURCE_H

#include "base/encoding.h"

// `end` is exclusive. An empty span is a point between two bytes.
typedef struct {
    uint32_t start, end;
} Span;

typedef VECTOR(Span) Spans;

static inline Span span_join(Span first, Span last)
{
    return (Span){first.start, last.end};
}

static inline Span span_at(uint32_t offset)
{
    return (Span){offset, offset};
}

static inline bool span_is_empty(Span span)
{
    return span.end <= span.start;
}

static inline bool span_holds(Span span, uint32_t offset)
{
    return span.start <= offset && offset < span.end;
}

// Negative, zero or positive, by the start and then by the end.
static inline int span_compare(Span a, Span b)
{
    return a.start != b.start ? (a.start > b.start) - (a.start < b.start)
                              : (a.end > b.end) - (a.end < b.end);
}

// NULs after the text, so that it can be read 16 bytes at a time.
enum { SOURCE_PADDING = 32 };

// Offsets have 32 bits, and the scanner counts in an int.
#define SOURCE_MAX_SIZE ((size_t)INT32_MAX - SOURCE_PADDING)

// The start of a character, and how many come before it.
typedef struct {
    uint32_t offset, characters;
} Checkpoint;

typedef struct {
    const char *path;
    char *bytes; // a byte-order mark stays, as UTF-8
    uint32_t size;
    Encoding encoding;
    Slice saved;         // the file's own bytes, if it was read from one
    const char *problem; // why those are no text, or NULL; they are then left as they are
    const char *exact;   // `bytes` as they were before source_unify_line_ends(), or NULL
    Arena *arena;

    // Filled at the first need.
    VECTOR(uint32_t) line_starts;
    VECTOR(Checkpoint) checkpoints; // keep columns cheap on very long lines
} Source;

// Both count from 1, the column in characters.
typedef struct {
    uint32_t line, column;
} Position;

// Copies `path` and `text`.
Source *source_from_text(Arena *arena, const char *path, Slice text);
// Takes over `text` with no copy, and lives in its arena.
Source *source_adopt(const char *path, Text text);
// Likewise for a file's bytes, which are decoded if they start with a byte-order mark.
Source *source_from_saved(const char *path, Text saved);
// A C++ compiler ends a line at a lone CR, and ptxas does not. This turns each into a line feed,
// which moves no offset. Edits and source_encode() bring the CRs back.
void source_unify_line_ends(Source *source);
// The text of `span` as an edited copy must have it.
Slice source_exact_slice(const Source *source, Span span);
// The bytes to save for it.
Slice source_encode(const Source *source);

static inline Slice source_text(const Source *source)
{
    return (Slice){source->bytes, source->size};
}

static inline Slice source_slice(const Source *source, Span span)
{
    return (Slice){source->bytes + span.start, span.end - span.start};
}

uint32_t source_line(Source *source, uint32_t offset);
Position source_position(Source *source, uint32_t offset);
// Without the line end.
Span source_line_span(Source *source, uint32_t line);
// The white space that starts the line of `offset`.
Slice source_indentation(const Source *source, uint32_t offset);
// "\n", "\r\n" or "\r", as the file has it.
const char *source_line_end(const Source *source);

#endif
