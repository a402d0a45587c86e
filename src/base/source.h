// A file's text. Everything else refers to it by byte offset; lines are computed on demand.
#ifndef PTXTIDY_BASE_SOURCE_H
#define PTXTIDY_BASE_SOURCE_H

#include "base/text.h"

// `end` is exclusive. An empty span is a point between two bytes.
typedef struct {
    uint32_t start, end;
} Span;

static inline Span span_join(Span first, Span last)
{
    return (Span){first.start, last.end};
}

static inline Span span_at(uint32_t offset)
{
    return (Span){offset, offset};
}

// How the file was saved. UTF-16 is converted on reading; all else stays byte for byte.
typedef enum { ENCODING_BYTES, ENCODING_UTF16_LITTLE, ENCODING_UTF16_BIG } Encoding;

// flex scans in place, and wants two NULs after the text.
enum { SOURCE_PADDING = 2 };

typedef struct {
    const char *path;
    char *bytes; // a byte-order mark stays, as UTF-8
    uint32_t size;
    Encoding encoding;
    Arena *arena;
    VECTOR(uint32_t) line_starts; // filled at the first need
} Source;

// Both count from 1, the column in characters.
typedef struct {
    uint32_t line, column;
} Position;

// Copies `path` and `text`.
Source *source_from_text(Arena *arena, const char *path, Slice text);

static inline Slice source_slice(const Source *source, Span span)
{
    return (Slice){source->bytes + span.start, span.end - span.start};
}

uint32_t source_line(Source *source, uint32_t offset);
// Without the line end.
Span source_line_span(Source *source, uint32_t line);
// The white space that starts the line of `offset`.
Slice source_indentation(const Source *source, uint32_t offset);
// "\n" or "\r\n", as the file has it.
const char *source_line_end(const Source *source);

#endif
