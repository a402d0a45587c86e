#include "base/encoding.h"

#include <utf8proc.h>

#include "base/os.h"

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
    assert(text.length);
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

static const struct {
    const char *name;
    Slice mark;
} ENCODINGS[] = {
    [ENCODING_BYTES] = {"UTF-8"},
    [ENCODING_UTF32_LITTLE] = {"UTF-32LE", {"\xFF\xFE\0\0", 4}},
    [ENCODING_UTF32_BIG] = {"UTF-32BE", {"\0\0\xFE\xFF", 4}},
    [ENCODING_UTF16_LITTLE] = {"UTF-16LE", {"\xFF\xFE", 2}},
    [ENCODING_UTF16_BIG] = {"UTF-16BE", {"\xFE\xFF", 2}},
};

Encoding encoding_detect(Slice saved)
{
    for (Encoding each = ENCODING_BYTES + 1; each < COUNT_OF(ENCODINGS); each++) {
        Slice mark = ENCODINGS[each].mark;
        if (slice_equals((Slice){saved.bytes, MIN(saved.length, mark.length)}, mark))
            return each;
    }
    return ENCODING_BYTES;
}

const char *encoding_name(Encoding encoding)
{
    return ENCODINGS[encoding].name;
}

static bool convert(Text *out, Slice text, Encoding from, Encoding to)
{
    // The most that a text grows is from ASCII to UTF-32.
    out->capacity = text.length * (from == ENCODING_BYTES ? 4 : 2) + 1;
    out->bytes = arena_allocate(out->arena, out->capacity);
    return os_convert(encoding_name(from), text, encoding_name(to), out);
}

bool encoding_decode(Text *text, Slice saved, Encoding encoding)
{
    return convert(text, saved, encoding, ENCODING_BYTES);
}

Slice encoding_encode(Arena *arena, Slice text, Encoding encoding)
{
    if (encoding == ENCODING_BYTES)
        return text;
    Text saved = {.arena = arena};
    // What was decoded can be encoded, so only a lack of memory makes this fail.
    if (!convert(&saved, text, ENCODING_BYTES, encoding))
        arena_exhausted(arena);
    return text_slice(&saved);
}
