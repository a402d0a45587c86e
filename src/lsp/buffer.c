#include "lsp/buffer.h"

static bool is_line_end(char byte)
{
    return byte == '\n' || byte == '\r';
}

// No position lies between a carriage return and its line feed.
static bool splits_line_end(const Buffer *buffer, size_t offset)
{
    const Text *text = &buffer->text;
    return offset && offset < text->length && memcmp(text->bytes + offset - 1, "\r\n", 2) == 0;
}

// Returns false after the last line.
static bool find_next_line(Buffer *buffer)
{
    const Text *text = &buffer->text;
    size_t at = 0;
    if (buffer->line_starts.count && !buffer->knows_all_lines) {
        at = *VECTOR_LAST(&buffer->line_starts);
        while (at < text->length && !is_line_end(text->bytes[at]))
            at++;
        buffer->knows_all_lines = at == text->length;
        at += 1 + splits_line_end(buffer, at + 1);
    }
    if (!buffer->knows_all_lines)
        VECTOR_PUSH(text->arena, &buffer->line_starts, (uint32_t)at);
    return !buffer->knows_all_lines;
}

static uint32_t line_of(Buffer *buffer, uint32_t offset)
{
    while (!buffer->line_starts.count || *VECTOR_LAST(&buffer->line_starts) <= offset)
        if (!find_next_line(buffer))
            break;
    uint32_t started;
    BISECT(started, buffer->line_starts.count, i, buffer->line_starts.items[i] <= offset);
    return started - 1;
}

void buffer_replace(Buffer *buffer, Span span, Slice text)
{
    // The line before is forgotten too, since the edit may join a line feed to its end.
    buffer->line_starts.count = line_of(buffer, span.start);
    buffer->knows_all_lines = false;
    for (size_t i = 0; i < text.length; i++)
        buffer->has_wide_characters |= (uint8_t)text.bytes[i] > INT8_MAX;

    Text *whole = &buffer->text;
    size_t tail = whole->length - span.end;
    size_t removed = span.end - span.start;
    if (text.length > removed)
        text_append(whole, slice_after(text, removed));
    if (tail)
        memmove(whole->bytes + span.start + text.length, whole->bytes + span.end, tail);
    if (text.length)
        memcpy(whole->bytes + span.start, text.bytes, text.length);
    whole->length = span.start + text.length + tail;
}

static Character character_at(const Buffer *buffer, uint32_t offset)
{
    return utf8_character((Slice){buffer->text.bytes + offset, buffer->text.length - offset});
}

static uint32_t units_of(const Buffer *buffer, Character character)
{
    if (buffer->unit == UNIT_UTF8)
        return character.length;
    return buffer->unit == UNIT_UTF16 ? utf16_units(character.code, (uint16_t[2]){0}) : 1;
}

static uint32_t offset_of(Buffer *buffer, json_int_t line, json_int_t units)
{
    while (buffer->line_starts.count <= line)
        if (!find_next_line(buffer))
            return (uint32_t)buffer->text.length;
    uint32_t offset = buffer->line_starts.items[line];
    while (offset < buffer->text.length && !is_line_end(buffer->text.bytes[offset])) {
        Character next = character_at(buffer, offset);
        if ((units -= units_of(buffer, next)) < 0)
            break;
        offset += next.length;
    }
    return offset;
}

bool buffer_read_position(Buffer *buffer, const json_t *position, uint32_t *offset)
{
    json_int_t line;
    json_int_t units;
    if (json_unpack((json_t *)position, "{s:I, s:I}", "line", &line, "character", &units) != 0 ||
        line < 0 || units < 0)
        return false;
    *offset = offset_of(buffer, line, units);
    return true;
}

bool buffer_read_range(Buffer *buffer, const json_t *range, Span *span)
{
    return buffer_read_position(buffer, json_object_get(range, "start"), &span->start) &&
           buffer_read_position(buffer, json_object_get(range, "end"), &span->end) &&
           span->start <= span->end;
}

static uint32_t units_between(const Buffer *buffer, uint32_t start, uint32_t end)
{
    if (!buffer->has_wide_characters)
        return end - start;
    uint32_t units = 0;
    for (Character next; start < end && start + (next = character_at(buffer, start)).length <= end;
         start += next.length)
        units += units_of(buffer, next);
    return units;
}

json_t *buffer_position(Buffer *buffer, uint32_t offset)
{
    offset = MIN(offset, (uint32_t)buffer->text.length) - splits_line_end(buffer, offset);
    uint32_t line = line_of(buffer, offset);
    return json_pack("{s:i, s:i}", "line", (int)line, "character",
                     (int)units_between(buffer, buffer->line_starts.items[line], offset));
}

json_t *buffer_range(Buffer *buffer, Span span)
{
    return json_pack("{s:o, s:o}", "start", buffer_position(buffer, span.start), "end",
                     buffer_position(buffer, span.end));
}

json_t *buffer_edit(Buffer *buffer, Span span, Slice text)
{
    const char *before = splits_line_end(buffer, span.start) ? "\r" : "";
    const char *after = splits_line_end(buffer, span.end) ? "\n" : "";
    span.end += (uint32_t)strlen(after);
    return json_pack("{s:o, s:s+%+}", "range", buffer_range(buffer, span), "newText", before,
                     text.bytes, text.length, after);
}
