#include "base/source.h"

enum { MILESTONE_DISTANCE = 256 };

Source *source_adopt(const char *path, Text text)
{
    if (text.length > SOURCE_MAX_SIZE)
        arena_exhausted(text.arena);
    if (text.capacity < text.length + SOURCE_PADDING)
        text.bytes =
            arena_grow(text.arena, text.bytes, text.capacity, text.length + SOURCE_PADDING);
    memset(text.bytes + text.length, 0, SOURCE_PADDING);
    Source *source = ARENA_NEW(text.arena, Source);
    source->arena = text.arena;
    source->path = string_copy(text.arena, path);
    source->bytes = text.bytes;
    source->size = (uint32_t)text.length;
    return source;
}

Source *source_from_text(Arena *arena, const char *path, Slice text)
{
    size_t capacity = text.length + SOURCE_PADDING;
    Text copy = {arena, arena_allocate(arena, capacity), 0, capacity};
    text_append(&copy, text);
    return source_adopt(path, copy);
}

Source *source_from_saved(const char *path, Text saved)
{
    Slice bytes = {saved.bytes, saved.length};
    Encoding encoding = encoding_detect(bytes);
    if (encoding == ENCODING_BYTES) {
        Source *source = source_adopt(path, saved);
        source->saved = source_text(source);
        return source;
    }
    Text text = {.arena = saved.arena};
    bool is_exact = encoding_decode(&text, bytes, encoding);
    Source *source = source_adopt(path, text);
    source->encoding = encoding;
    source->saved = bytes;
    source->is_damaged = !is_exact;
    return source;
}

Slice source_encode(const Source *source)
{
    return encoding_encode(source->arena, source_text(source), source->encoding);
}

static void index_lines(Source *source)
{
    if (source->line_starts.count)
        return;
    VECTOR_PUSH(source->arena, &source->line_starts, 0);
    const char *end = source->bytes + source->size;
    for (const char *at = source->bytes; (at = memchr(at, '\n', (size_t)(end - at))); at++)
        VECTOR_PUSH(source->arena, &source->line_starts, (uint32_t)(at + 1 - source->bytes));
}

uint32_t source_line(Source *source, uint32_t offset)
{
    index_lines(source);
    uint32_t line;
    BISECT(line, source->line_starts.count, i, source->line_starts.items[i] <= offset);
    return line;
}

Character source_character(Source *source, Slice text)
{
    if ((uint8_t)text.bytes[0] <= INT8_MAX)
        return (Character){text.bytes[0], 1};
    if (!source->knows_gbk) {
        source->gbk = gbk_detect(source->arena, source_text(source));
        source->knows_gbk = true;
    }
    return source->gbk ? gbk_character(source->gbk, text) : utf8_character(text);
}

// Counts on to the first character that starts at `offset` or after it.
static Milestone walk(Source *source, Milestone at, uint32_t offset)
{
    for (; at.offset < offset; at.characters++)
        at.offset += source_character(source, slice_after(source_text(source), at.offset)).length;
    return at;
}

static uint32_t characters_before(Source *source, uint32_t offset)
{
    uint32_t index = offset / MILESTONE_DISTANCE;
    while (source->milestones.count <= index) {
        uint32_t count = source->milestones.count;
        Milestone last = count ? *VECTOR_LAST(&source->milestones) : (Milestone){0, 0};
        Milestone next = walk(source, last, count * MILESTONE_DISTANCE);
        VECTOR_PUSH(source->arena, &source->milestones, next);
    }
    return walk(source, source->milestones.items[index], offset).characters;
}

Position source_position(Source *source, uint32_t offset)
{
    offset = MIN(offset, source->size);
    uint32_t line = source_line(source, offset);
    uint32_t start = source->line_starts.items[line - 1];
    uint32_t before = offset - start <= MILESTONE_DISTANCE
                          ? walk(source, (Milestone){start, 0}, offset).characters
                          : characters_before(source, offset) - characters_before(source, start);
    return (Position){line, before + 1};
}

Span source_line_span(Source *source, uint32_t line)
{
    index_lines(source);
    const uint32_t *starts = source->line_starts.items;
    Span span = {starts[line - 1],
                 line < source->line_starts.count ? starts[line] - 1 : source->size};
    if (span.end > span.start && source->bytes[span.end - 1] == '\r')
        span.end--;
    return span;
}

Slice source_indentation(const Source *source, uint32_t offset)
{
    // Generated code can have a whole module on one line, and its indentation means nothing.
    enum { LONGEST_LINE = 4096 };
    uint32_t start = offset;
    while (start > 0 && source->bytes[start - 1] != '\n')
        if (offset - --start > LONGEST_LINE)
            return slice_of("");
    return (Slice){source->bytes + start, strspn(source->bytes + start, " \t")};
}

const char *source_line_end(const Source *source)
{
    const char *first = memchr(source->bytes, '\n', source->size);
    return first && first > source->bytes && first[-1] == '\r' ? "\r\n" : "\n";
}
