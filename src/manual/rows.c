// Wraps the rows and paragraphs of the manual's pages.
#include "manual/rows.h"

enum { PAGE_WIDTH = 100, INDENT = 4 };

// Goes on from a line that starts at `line_start`. Further lines start with `margin` spaces.
static void wrap(Text *out, size_t line_start, int margin, const char *text)
{
    for (Slice rest = slice_of(text); rest.length;) {
        Slice word = slice_split(&rest, ' ');
        bool is_first = word.bytes == text;
        if (!is_first && out->length - line_start + word.length >= PAGE_WIDTH) {
            text_append_char(out, '\n');
            line_start = out->length;
            text_format(out, "%*s", margin, "");
        }
        text_format(out, " %.*s", SLICE_ARGS(word));
    }
    text_append_char(out, '\n');
}

void rows_write(Text *out, const Terms *rows)
{
    int width = 0;
    VECTOR_EACH (const Term, row, rows)
        width = MAX(width, (int)strlen(row->name));
    VECTOR_EACH (const Term, row, rows) {
        size_t line_start = out->length;
        text_format(out, "%*s%-*s ", INDENT, "", width, row->name);
        wrap(out, line_start, INDENT + width + 3, row->meaning);
    }
}

static void write_indented(Text *out, const char *text, int hanging)
{
    size_t line_start = out->length;
    text_format(out, "%*s", INDENT - 1, "");
    wrap(out, line_start, INDENT - 1 + hanging, text);
}

void rows_write_paragraph(Text *out, const char *text)
{
    write_indented(out, text, 0);
}

void rows_write_statement(Text *out, const char *text)
{
    write_indented(out, text, INDENT);
}
