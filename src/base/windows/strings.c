// The parts of base/os.h for which Windows lacks iconv() and fnmatch().
#include <utf8proc.h>

#include "base/os.h"
#include "base/windows/system.h"

// The system's own functions lack UTF-32 and the other byte order.
typedef struct {
    size_t size; // of a unit, or 1 for UTF-8
    bool is_big_endian;
} Units;

static Units units_of(const char *name)
{
    return (Units){strstr(name, "32") ? 4 : strstr(name, "16") ? 2 : 1, strchr(name, 'B')};
}

// These two return -1 for what is not valid.
static int32_t take_unit(Slice *text, Units units)
{
    if (text->length < units.size)
        return -1;
    uint32_t unit = 0;
    for (size_t i = 0; i < units.size; i++)
        unit = unit << 8 | (uint8_t)text->bytes[units.is_big_endian ? i : units.size - 1 - i];
    *text = slice_after(*text, units.size);
    return (int32_t)unit;
}

static int32_t take_character(Slice *text, Units units)
{
    int32_t code = -1;
    if (units.size == 1) {
        utf8proc_ssize_t length =
            utf8proc_iterate((const uint8_t *)text->bytes, (utf8proc_ssize_t)text->length, &code);
        *text = slice_after(*text, (size_t)MAX(length, 0));
        return code;
    }
    code = take_unit(text, units);
    int32_t low = units.size == 2 && IS_HIGH_SURROGATE(code) ? take_unit(text, units) : -1;
    if (IS_LOW_SURROGATE(low))
        code = 0x10000 + ((code - HIGH_SURROGATE_START) << 10) + low - LOW_SURROGATE_START;
    return utf8proc_codepoint_valid(code) ? code : -1;
}

static void put_character(Text *out, int32_t code, Units units)
{
    if (units.size == 1) {
        out->length += (size_t)utf8proc_encode_char(code, (uint8_t *)out->bytes + out->length);
    } else if (units.size == 2 && code >= 0x10000) {
        put_character(out, HIGH_SURROGATE_START + ((code - 0x10000) >> 10), units);
        put_character(out, LOW_SURROGATE_START + code % 1024, units);
    } else {
        for (size_t i = 0; i < units.size; i++)
            out->bytes[out->length++] =
                (char)(code >> 8 * (units.is_big_endian ? units.size - 1 - i : i));
    }
}

bool os_convert(const char *from, Slice text, const char *to, Text *out)
{
    Units read = units_of(from), written = units_of(to);
    while (text.length) {
        int32_t code = take_character(&text, read);
        if (code < 0)
            return false;
        put_character(out, code, written);
    }
    return true;
}

// What follows the first item of `pattern` if that matches the character, or else NULL.
static const char *match_one(const char *pattern, char character)
{
    bool is_negated = *pattern == '[' && (pattern[1] == '!' || pattern[1] == '^');
    const char *first = pattern + 1 + is_negated;
    const char *end = *pattern == '[' && *first ? strchr(first + 1, ']') : NULL;
    if (!end)
        return *pattern == '?' || *pattern == character ? pattern + 1 : NULL;
    bool is_listed = false;
    for (const char *at = first; at < end; at++) {
        char low = *at;
        at += at[1] == '-' && at + 2 < end ? 2 : 0;
        is_listed |= low <= character && character <= *at;
    }
    return is_listed != is_negated ? end + 1 : NULL;
}

// After a mismatch only the last star needs to take one more character.
bool os_matches(const char *pattern, const char *text)
{
    const char *after_star = NULL, *retry = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = text;
        } else if ((pattern = match_one(pattern, *text))) {
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++retry;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}
