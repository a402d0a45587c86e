#include "report/display.h"

#include <utf8proc.h>

void display_paint(Text *out, Style style, Paint paint)
{
    static const char CODES[][sizeof ";1;31"] = {
        [PAINT_NONE] = "",        [PAINT_BOLD] = ";1",     [PAINT_RED] = ";1;31",
        [PAINT_YELLOW] = ";1;33", [PAINT_GREEN] = ";1;32", [PAINT_BLUE] = ";1;34",
        [PAINT_CYAN] = ";1;36",   [PAINT_ADDED] = ";32",   [PAINT_REMOVED] = ";31",
    };
    if (style.has_colour)
        text_format(out, "\033[0%sm", CODES[paint]);
}

Paint display_severity_paint(Severity severity)
{
    static const Paint PAINTS[] = {[SEVERITY_NOTE] = PAINT_CYAN,
                                   [SEVERITY_WARNING] = PAINT_YELLOW,
                                   [SEVERITY_ERROR] = PAINT_RED};
    return PAINTS[severity];
}

// The format characters include those that reverse the direction of text.
static bool is_invisible(int32_t code)
{
    utf8proc_category_t category = utf8proc_category(code);
    return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
           category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
}

unsigned display_character(Text *out, Slice text, Character character)
{
    if (character.code >= ' ' && character.code <= '~') {
        text_append_char(out, (char)character.code);
        return 1;
    }
    size_t length_before = out->length;
    if (character.code == NOT_A_CHARACTER) {
        text_format(out, "<0x%02X>", (unsigned char)text.bytes[0]);
    } else if (is_invisible(character.code)) {
        text_format(out, "<U+%04X>", (unsigned)character.code);
    } else {
        utf8_append(out, character.code);
        return (unsigned)utf8proc_charwidth(character.code);
    }
    return (unsigned)(out->length - length_before);
}

void display_string(Text *out, const char *string)
{
    enum { LONGEST = 4096, KEPT_AT_EACH_END = 160 }; // in bytes; no path is longer
    Slice whole = slice_of(string);
    bool has_ellipsis = false;
    for (Slice rest = whole; rest.length;) {
        Character character = utf8_character(rest);
        if (character.code == '\t')
            character.code = ' ';
        if (whole.length <= LONGEST ||
            MIN(rest.length, whole.length - rest.length) <= KEPT_AT_EACH_END) {
            display_character(out, rest, character);
        } else if (!has_ellipsis) {
            text_append_string(out, "...");
            has_ellipsis = true;
        }
        rest = slice_after(rest, character.length);
    }
}

void display_lines(Text *out, Slice text)
{
    while (text.length) {
        Character character = utf8_character(text);
        if (character.code == '\t' || character.code == '\n' || slice_starts_with(text, "\r\n"))
            text_append_char(out, text.bytes[0]);
        else
            display_character(out, text, character);
        text = slice_after(text, character.length);
    }
}
