// Quick ways through text that leaves no tree.
#include "syntax/shortcut.h"

// Reads the type and the blank after it.
static inline const char *read_data_type(const Reader *reader, const char *at, uint64_t *highest)
{
    if (starts_with(reader, at, ".b8 ")) {
        *highest = UINT8_MAX;
        return at + strlen(".b8 ");
    }
    *highest = UINT32_MAX;
    bool is_wide = starts_with(reader, at, ".b32 ") || starts_with(reader, at, ".b64 ");
    return is_wide ? at + strlen(".b32 ") : NULL;
}

static inline const char *read_data(const Reader *reader, const char *at)
{
    uint64_t highest, value;
    if (!(at = read_data_type(reader, at, &highest)))
        return NULL;
    if (highest > UINT8_MAX && !is_digit(*at)) {
        const char *end = skip_marked_name(at);
        return end > at ? end : NULL;
    }
    for (;; at++) {
        if (!(at = read_decimal(at, SAFE_DIGITS, &value)) || value > highest)
            return NULL;
        if (*at != ',')
            return at;
    }
}

void shortcut_section_data(Parser *parser)
{
    const Reader reader = reader_of(parser);
    for (const char *at = skip_gap(&reader, reader.text + parser->position);;) {
        const char *end = read_data(&reader, at);
        if (!end || !is_blank(*end))
            return;
        at = end[1] == '.' ? end + 1 : skip_gap(&reader, end);
        if (at >= reader.end || !(is_in_word(*at) || *at == '}'))
            return;
        parser->position = (uint32_t)(end - reader.text);
    }
}

static const char *find_or_end(const char *at, const char *end, char byte)
{
    const char *found = memchr(at, byte, (size_t)(end - at));
    return found ? found : end;
}

uint32_t syntax_guess_block_end(const Source *source, Span rest)
{
    const char *at = source->bytes + rest.start, *end = source->bytes + rest.end;
    for (size_t depth = 1; depth && at < end; depth--) {
        const char *close = find_or_end(at, end, '}');
        while ((at = find_or_end(at, close, '{') + 1) <= close)
            depth++;
    }
    return (uint32_t)(MIN(at, end) - source->bytes);
}
