// A text that is being edited, and its positions as the protocol counts them.
#ifndef PTXTIDY_LSP_BUFFER_H
#define PTXTIDY_LSP_BUFFER_H

#include <jansson.h>

#include "base/source.h"

// What a position's `character` counts.
typedef enum { UNIT_UTF8, UNIT_UTF16, UNIT_UTF32 } PositionUnit;

// Start with `Buffer buffer = {.text = {.arena = arena}, .unit = unit}`.
typedef struct {
    Text text;
    PositionUnit unit;
    bool has_wide_characters; // or once had
    // Found on demand. Unlike in a Source, a carriage return alone ends a line too.
    VECTOR(uint32_t) line_starts;
    bool knows_all_lines;
} Buffer;

static inline Span buffer_span(const Buffer *buffer)
{
    return (Span){0, (uint32_t)buffer->text.length};
}

void buffer_replace(Buffer *buffer, Span span, Slice text);

// These return false if the value is no position or range. A position past the end of its line or
// of the text means that end, and one inside a character means its start.
bool buffer_read_position(Buffer *buffer, const json_t *position, uint32_t *offset);
bool buffer_read_range(Buffer *buffer, const json_t *range, Span *span);

json_t *buffer_position(Buffer *buffer, uint32_t offset);
json_t *buffer_range(Buffer *buffer, Span span);
json_t *buffer_edit(Buffer *buffer, Span span, Slice text);

#endif
