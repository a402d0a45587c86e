#include "base/lookalike.h"

#include "base/encoding.h"

// Unicode and GBK both have a full-width copy of the printable ASCII characters, in order.
enum { FULL_WIDTH_FIRST = 0xFF01, FULL_WIDTH_LAST = 0xFF5E };
enum { GBK_SIGNS_ROW = 0xA1, GBK_FULL_WIDTH_ROW = 0xA3, GBK_FIRST_CELL = 0xA1 };

// The first row that holds a character counts.
static const struct {
    uint16_t first, last;
    char twin;
    char name[32];
} lookalikes[] = {
    {0x00A0, 0x00A0, ' ', "no-break space"},
    {0x00AD, 0x00AD, 0, "soft hyphen"},
    {0x00D7, 0x00D7, 'x', "multiplication sign"},
    {0x037E, 0x037E, ';', "Greek question mark"},
    {0x2000, 0x200A, ' ', "typographic space"},
    {0x200B, 0x200D, 0, "zero-width character"},
    {0x200E, 0x200F, 0, "text direction mark"},
    {0x2010, 0x2011, '-', "typographic hyphen"},
    {0x2012, 0x2015, '-', "dash"},
    {0x2018, 0x201B, '\'', "smart quote"},
    {0x201C, 0x201F, '"', "smart quote"},
    {0x2028, 0x2029, ' ', "line separator"},
    {0x202A, 0x202E, 0, "text direction mark"},
    {0x202F, 0x202F, ' ', "narrow no-break space"},
    {0x205F, 0x205F, ' ', "typographic space"},
    {0x2060, 0x2060, 0, "zero-width character"},
    {0x2212, 0x2212, '-', "mathematical minus sign"},
    {0x3000, 0x3000, ' ', "full-width space"},
    {0x3001, 0x3001, ',', "ideographic comma"},
    {0x3002, 0x3002, '.', "ideographic full stop"},
    {0x3010, 0x3010, '[', "lenticular bracket"},
    {0x3011, 0x3011, ']', "lenticular bracket"},
    {0x300A, 0x300A, '<', "double angle bracket"},
    {0x300B, 0x300B, '>', "double angle bracket"},
    {0xFEFF, 0xFEFF, 0, "byte-order mark"},
    {0xFF0C, 0xFF0C, ',', "full-width comma"},
    {0xFF1A, 0xFF1A, ':', "full-width colon"},
    {0xFF1B, 0xFF1B, ';', "full-width semicolon"},
};

static Lookalike find(uint32_t code_point, uint32_t length)
{
    for (size_t i = 0; i < COUNT_OF(lookalikes); i++)
        if (code_point >= lookalikes[i].first && code_point <= lookalikes[i].last)
            return (Lookalike){length, code_point, lookalikes[i].twin, lookalikes[i].name};
    if (code_point < FULL_WIDTH_FIRST || code_point > FULL_WIDTH_LAST)
        return (Lookalike){0};
    char twin = (char)(code_point - FULL_WIDTH_FIRST + '!');
    return (Lookalike){length, code_point, twin, "full-width character"};
}

static Lookalike find_in_code_page(unsigned char first, unsigned char second)
{
    static const uint16_t gbk_signs[][2] = {{0xA1, 0x3000}, {0xA2, 0x3001}, {0xA3, 0x3002},
                                            {0xB0, 0x201C}, {0xB1, 0x201D}, {0xBE, 0x3010},
                                            {0xBF, 0x3011}};
    static const uint16_t windows_signs[][2] = {
        {0x93, 0x201C}, {0x94, 0x201D}, {0x96, 0x2013}, {0xA0, 0x00A0}};
    if (first == GBK_FULL_WIDTH_ROW && second >= GBK_FIRST_CELL)
        return find(FULL_WIDTH_FIRST + second - GBK_FIRST_CELL, 2);
    for (size_t i = 0; first == GBK_SIGNS_ROW && i < COUNT_OF(gbk_signs); i++)
        if (second == gbk_signs[i][0])
            return find(gbk_signs[i][1], 2);
    for (size_t i = 0; i < COUNT_OF(windows_signs); i++)
        if (first == windows_signs[i][0])
            return find(windows_signs[i][1], 1);
    return (Lookalike){0};
}

Lookalike lookalike_at(Slice text)
{
    const unsigned char *bytes = (const unsigned char *)text.bytes;
    if (!text.length)
        return (Lookalike){0};
    Character character = utf8_character(text);
    if (character.code != NOT_A_CHARACTER)
        return find((uint32_t)character.code, character.length);
    return find_in_code_page(bytes[0], text.length > 1 ? bytes[1] : 0);
}
