#include "base/encoding.h"

#include <iconv.h>
#include <utf8proc.h>

enum {
    ASCII_END = 0x80,
    LONGEST_UTF8 = 4,
    HIGH_SURROGATE = 0xD800,
    LOW_SURROGATE = 0xDC00,
    SURROGATE_BITS = 10,
    FIRST_PAIRED = 0x10000,
};

static uint8_t byte_at(Slice text, size_t index)
{
    return (uint8_t)text.bytes[index];
}

Character utf8_character(Slice text)
{
    if (byte_at(text, 0) < ASCII_END)
        return (Character){byte_at(text, 0), 1};
    int32_t code;
    utf8proc_ssize_t length = utf8proc_iterate(
        (const uint8_t *)text.bytes, (utf8proc_ssize_t)MIN(text.length, LONGEST_UTF8), &code);
    return length > 0 ? (Character){code, (uint32_t)length} : (Character){NOT_A_CHARACTER, 1};
}

static int32_t or_replacement(int32_t code)
{
    return code == NOT_A_CHARACTER ? REPLACEMENT_CHARACTER : code;
}

void utf8_append(Text *text, int32_t code)
{
    uint8_t bytes[LONGEST_UTF8];
    size_t length = (size_t)utf8proc_encode_char(or_replacement(code), bytes);
    text_append(text, (Slice){(const char *)bytes, length});
}

bool utf8_is_valid(Slice text)
{
    while (text.length) {
        Character character = utf8_character(text);
        if (character.code == NOT_A_CHARACTER)
            return false;
        text = slice_after(text, character.length);
    }
    return true;
}

Slice without_byte_order_mark(Slice text)
{
    return slice_starts_with(text, BYTE_ORDER_MARK) ? slice_after(text, strlen(BYTE_ORDER_MARK))
                                                    : text;
}

unsigned utf16_units(int32_t code, uint16_t units[2])
{
    if (code < FIRST_PAIRED) {
        units[0] = (uint16_t)or_replacement(code);
        return 1;
    }
    code -= FIRST_PAIRED;
    units[0] = (uint16_t)(HIGH_SURROGATE + (code >> SURROGATE_BITS));
    units[1] = (uint16_t)(LOW_SURROGATE + code % (1 << SURROGATE_BITS));
    return 2;
}

static int32_t unit_at(Slice saved, size_t index, Encoding encoding)
{
    size_t high = encoding == ENCODING_UTF16_LITTLE;
    return byte_at(saved, index + high) << 8 | byte_at(saved, index + !high);
}

// Code starts with a few ASCII characters, even where a comment in another script follows.
static bool starts_with_ascii_units(Slice saved, Encoding encoding)
{
    enum { SAMPLE_BYTES = 4 };
    if (saved.length < SAMPLE_BYTES)
        return false;
    for (size_t i = 0; i < SAMPLE_BYTES; i += 2) {
        int32_t unit = unit_at(saved, i, encoding);
        if (unit >= ASCII_END || (unit < ' ' && unit != '\t' && unit != '\r' && unit != '\n'))
            return false;
    }
    return true;
}

Encoding encoding_detect(Slice saved)
{
    if (slice_starts_with(saved, "\xFF\xFE") ||
        starts_with_ascii_units(saved, ENCODING_UTF16_LITTLE))
        return ENCODING_UTF16_LITTLE;
    if (slice_starts_with(saved, "\xFE\xFF") || starts_with_ascii_units(saved, ENCODING_UTF16_BIG))
        return ENCODING_UTF16_BIG;
    return ENCODING_BYTES;
}

static bool is_surrogate(int32_t unit, int32_t kind)
{
    return unit >> SURROGATE_BITS == kind >> SURROGATE_BITS;
}

bool encoding_decode(Text *text, Slice saved, Encoding encoding)
{
    bool is_exact = saved.length % 2 == 0;
    for (size_t i = 0; i + 1 < saved.length; i += 2) {
        int32_t code = unit_at(saved, i, encoding);
        int32_t next = i + 3 < saved.length ? unit_at(saved, i + 2, encoding) : 0;
        if (is_surrogate(code, HIGH_SURROGATE) && is_surrogate(next, LOW_SURROGATE)) {
            code =
                FIRST_PAIRED + ((code - HIGH_SURROGATE) << SURROGATE_BITS) + next - LOW_SURROGATE;
            i += 2;
        } else if (!utf8proc_codepoint_valid(code)) {
            code = REPLACEMENT_CHARACTER;
            is_exact = false;
        }
        utf8_append(text, code);
    }
    return is_exact;
}

static void append_unit(Text *saved, int32_t unit, Encoding encoding)
{
    bool is_little = encoding == ENCODING_UTF16_LITTLE;
    text_append_char(saved, (char)(is_little ? unit : unit >> 8));
    text_append_char(saved, (char)(is_little ? unit >> 8 : unit));
}

Slice encoding_encode(Arena *arena, Slice text, Encoding encoding)
{
    if (encoding == ENCODING_BYTES)
        return text;
    Text saved = {.arena = arena};
    while (text.length) {
        Character character = utf8_character(text);
        text = slice_after(text, character.length);
        uint16_t units[2];
        unsigned count = utf16_units(character.code, units);
        for (unsigned i = 0; i < count; i++)
            append_unit(&saved, units[i], encoding);
    }
    return text_slice(&saved);
}

enum { FIRST_LEAD = 0x81, FIRST_TRAIL = 0x40, LAST_GBK_BYTE = 0xFE, DELETE = 0x7F };

// Holds the pairs that occur in one text; the others are 0.
struct Gbk {
    uint16_t codes[LAST_GBK_BYTE - FIRST_LEAD + 1][LAST_GBK_BYTE - FIRST_TRAIL + 1];
};

static bool starts_with_pair(Slice text)
{
    if (text.length < 2)
        return false;
    uint8_t lead = byte_at(text, 0);
    uint8_t trail = byte_at(text, 1);
    return lead >= FIRST_LEAD && lead <= LAST_GBK_BYTE && trail >= FIRST_TRAIL &&
           trail <= LAST_GBK_BYTE && trail != DELETE;
}

static bool is_gbk(Slice text)
{
    for (; text.length; text = slice_after(text, starts_with_pair(text) ? 2 : 1))
        if (byte_at(text, 0) >= ASCII_END && !starts_with_pair(text))
            return false;
    return true;
}

static uint16_t convert_pair(iconv_t converter, Slice text)
{
    char pair[2] = {text.bytes[0], text.bytes[1]};
    char unit[2];
    char *input = pair;
    char *output = unit;
    size_t input_left = sizeof pair;
    size_t output_left = sizeof unit;
    if (iconv(converter, &input, &input_left, &output, &output_left) == (size_t)-1)
        return 0;
    return (uint16_t)unit_at((Slice){unit, sizeof unit}, 0, ENCODING_UTF16_BIG);
}

const Gbk *gbk_detect(Arena *arena, Slice text)
{
    if (utf8_is_valid(text) || !is_gbk(text))
        return NULL;
    Gbk *gbk = ARENA_NEW(arena, Gbk);
    // Without a converter the pairs still count as one character each.
    iconv_t converter = iconv_open("UTF-16BE", "GBK");
    if ((intptr_t)converter == -1)
        return gbk;
    for (; text.length; text = slice_after(text, starts_with_pair(text) ? 2 : 1))
        if (starts_with_pair(text))
            gbk->codes[byte_at(text, 0) - FIRST_LEAD][byte_at(text, 1) - FIRST_TRAIL] =
                convert_pair(converter, text);
    iconv_close(converter);
    return gbk;
}

Character gbk_character(const Gbk *gbk, Slice text)
{
    if (!starts_with_pair(text))
        return (Character){byte_at(text, 0) < ASCII_END ? byte_at(text, 0) : NOT_A_CHARACTER, 1};
    uint16_t code = gbk->codes[byte_at(text, 0) - FIRST_LEAD][byte_at(text, 1) - FIRST_TRAIL];
    return (Character){code ? code : REPLACEMENT_CHARACTER, 2};
}
