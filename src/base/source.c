#include "base/source.h"

enum { CHECKPOINT_DISTANCE = 256 };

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

// Text has next to no control codes, so the start of a file is enough to tell.
static const char *why_not_text(Slice bytes)
{
    enum { SAMPLE_SIZE = 1024, BYTES_PER_STRAY_CODE = 64, FEW = 3 };
    size_t length = MIN(bytes.length, SAMPLE_SIZE), zeros = 0, controls = 0;
    for (size_t i = 0; i < length; i++) {
        zeros += !bytes.bytes[i];
        controls += (uint8_t)bytes.bytes[i] < '\t';
    }
    if (controls <= MAX(FEW, length / BYTES_PER_STRAY_CODE))
        return NULL;
    return zeros == controls && zeros >= length / 3 && zeros < length
               ? "it looks like UTF-16 or UTF-32, but has no byte-order mark to say which"
               : "it holds binary data";
}

Source *source_from_saved(const char *path, Text saved)
{
    Slice bytes = {saved.bytes, saved.length};
    Encoding encoding = encoding_detect(bytes);
    Text decoded = {.arena = saved.arena};
    if (encoding != ENCODING_BYTES && encoding_decode(&decoded, bytes, encoding)) {
        Source *source = source_adopt(path, decoded);
        source->encoding = encoding;
        source->saved = bytes;
        return source;
    }
    Source *source = source_adopt(path, saved);
    source->saved = source_text(source);
    source->problem =
        encoding == ENCODING_BYTES
            ? why_not_text(source->saved)
            : string_format(saved.arena,
                            "it has the byte-order mark of %s, but is not valid in that encoding",
                            encoding_name(encoding));
    return source;
}

void source_unify_line_ends(Source *source)
{
    const char *exact = source->bytes, *end = exact + source->size;
    for (const char *at = exact; (at = memchr(at, '\r', (size_t)(end - at)));) {
        size_t run = strspn(at, "\r");
        if (at[run] != '\n') {
            if (source->bytes == exact) {
                source->exact = exact;
                source->bytes = arena_copy(source->arena, exact, source->size + SOURCE_PADDING);
                source->line_starts.count = 0;
            }
            memset(source->bytes + (at - exact), '\n', run);
        }
        at += run;
    }
}

Slice source_exact_slice(const Source *source, Span span)
{
    return (Slice){(source->exact ? source->exact : source->bytes) + span.start,
                   span.end - span.start};
}

Slice source_encode(const Source *source)
{
    Slice text = source_exact_slice(source, (Span){0, source->size});
    return encoding_encode(source->arena, text, source->encoding);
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

// Counts on to the first character that starts at `offset` or after it.
static Checkpoint walk(Source *source, Checkpoint at, uint32_t offset)
{
    for (; at.offset < offset; at.characters++)
        at.offset += utf8_character(slice_after(source_text(source), at.offset)).length;
    return at;
}

static uint32_t characters_before(Source *source, uint32_t offset)
{
    uint32_t index = offset / CHECKPOINT_DISTANCE;
    while (source->checkpoints.count <= index) {
        uint32_t count = source->checkpoints.count;
        Checkpoint last = count ? *VECTOR_LAST(&source->checkpoints) : (Checkpoint){0, 0};
        Checkpoint next = walk(source, last, count * CHECKPOINT_DISTANCE);
        VECTOR_PUSH(source->arena, &source->checkpoints, next);
    }
    return walk(source, source->checkpoints.items[index], offset).characters;
}

Position source_position(Source *source, uint32_t offset)
{
    offset = MIN(offset, source->size);
    uint32_t line = source_line(source, offset);
    uint32_t start = source->line_starts.items[line - 1];
    uint32_t before = offset - start <= CHECKPOINT_DISTANCE
                          ? walk(source, (Checkpoint){start, 0}, offset).characters
                          : characters_before(source, offset) - characters_before(source, start);
    return (Position){line, before + 1};
}

Span source_line_span(Source *source, uint32_t line)
{
    index_lines(source);
    assert(line >= 1 && line <= source->line_starts.count);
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
    if (first && source->exact && source->exact[first - source->bytes] == '\r')
        return "\r";
    return first && first > source->bytes && first[-1] == '\r' ? "\r\n" : "\n";
}
