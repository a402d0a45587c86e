// The fast path through the data of a debug section, which is only validated and leaves no tree.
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

// Most data is lines such as `.b8 144`. This reads one with no branch on the number of its digits,
// which no processor could predict.
static inline const char *read_byte_line(const char *at)
{
    enum { PREFIX = sizeof ".b8 " - 1, EACH = 0x01010101, HIGHEST = 0x020505 };
    if (memcmp(at, ".b8 ", PREFIX) != 0)
        return NULL;
    const uint8_t *next = (const uint8_t *)at + PREFIX;
    uint32_t digits =
        ((uint32_t)next[0] << 24 | next[1] << 16 | next[2] << 8 | next[3]) ^ '0' * EACH;
    uint32_t others = ((digits & 0x7FU * EACH) + (0x80U - 10) * EACH) | digits;
    unsigned count = (unsigned)__builtin_clz((others & 0x80U * EACH) | 0x80) / 8;
    // A zero in front makes it octal.
    bool is_plain = (count > 0) & (next[count] == '\n') & ((count == 1) | (next[0] != '0')) &
                    ((count < 3) | (digits >> 8 <= HIGHEST));
    return is_plain ? at + PREFIX + count : NULL;
}

// The text of a string is a list such as `,95,90,78`. From one comma, this goes to the last that
// has only numbers from 1 to 199 before it.
static inline const char *skip_small_numbers(const char *at)
{
#ifdef __SSE2__
    for (;; at += sizeof(Chunk)) {
        Chunk first = chunk_at(at + 1), second = chunk_at(at + 2), third = chunk_at(at + 3);
        ChunkTest has_three = (first == '1') & chunk_digits(third) & (chunk_at(at + 4) == ',');
        ChunkTest has_more = chunk_digits(second) & ((third == ',') | has_three);
        ChunkTest is_small = (first - '1' <= '9' - '1') & ((second == ',') | has_more);
        uint16_t stops = chunk_bits((chunk_at(at) == ',') & ~is_small);
        if (stops)
            return at + __builtin_ctz(stops);
    }
#else
    return at;
#endif
}

// A name, or a place in a debug section such as .debug_loc+8.
static const char *read_label(const Reader *reader, const char *at)
{
    const char *end = skip_marked_name(at);
    if (end > at)
        return end;
    // The first offset must go through the grammar, which has its .version checked.
    if (!starts_with(reader, at, ".debug_") || !reader->parser->has_feature[SYNTAX_DATA_OFFSET])
        return NULL;
    uint64_t offset;
    end = skip_followers_and(at + 1, '_');
    return *end == '+' ? read_decimal(end + 1, SAFE_DIGITS, &offset) : NULL;
}

static inline const char *read_data(const Reader *reader, const char *at)
{
    uint64_t highest, value;
    if (!(at = read_data_type(reader, at, &highest)))
        return NULL;
    if (highest > UINT8_MAX && !ascii_is_digit(*at)) {
        return read_label(reader, at);
    }
    for (;; at++) {
        if (!(at = read_decimal(at, SAFE_DIGITS, &value)) || value > highest)
            return NULL;
        if (*at != ',')
            return at;
        at = skip_small_numbers(at);
    }
}

void shortcut_section_data(Parser *parser)
{
    const Reader reader = reader_of(parser);
    for (const char *at = skip_gap(&reader, reader.text + parser->position);;) {
        for (const char *end; (end = read_byte_line(at)) && end < reader.end && end[1] == '.';) {
            parser->position = (uint32_t)(end - reader.text);
            at = end + 1;
        }
        const char *end = read_data(&reader, at);
        if (!end || !is_blank(*end))
            return;
        at = end[1] == '.' ? end + 1 : skip_gap(&reader, end);
        if (at >= reader.end || !(is_in_word(*at) || *at == '}'))
            return;
        parser->position = (uint32_t)(end - reader.text);
    }
}
