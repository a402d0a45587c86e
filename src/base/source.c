#include "base/source.h"

Source *source_from_text(Arena *arena, const char *path, Slice text)
{
    Source *source = ARENA_NEW(arena, Source);
    source->arena = arena;
    source->path = slice_copy(arena, slice_of(path));
    source->size = (uint32_t)text.length;
    source->bytes = arena_allocate(arena, text.length + SOURCE_PADDING);
    if (text.length)
        memcpy(source->bytes, text.bytes, text.length);
    memset(source->bytes + text.length, 0, SOURCE_PADDING);
    return source;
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
    uint32_t low = 1;
    uint32_t high = source->line_starts.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (source->line_starts.items[middle] <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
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
