#include "report/excerpt.h"

#include <stdlib.h>

#include "diag/patch.h"

enum {
    TAB_STOP = 4,
    LONG_LINE = 160, // in bytes; of a longer line only a window is shown
    WINDOW = 100,    // its width in bytes, like the next
    CONTEXT = 40,    // how much of it comes before the first mark
    MOST_ROWS = 12,  // of one side of a change
};

static const char ELLIPSIS[] = "...";

void excerpt_gutter(const Canvas *canvas, uint32_t line, char sign)
{
    display_paint(canvas->out, canvas->style, PAINT_BLUE);
    text_format(canvas->out, "%*.0u %c ", canvas->number_width, line, sign);
    display_paint(canvas->out, canvas->style, PAINT_NONE);
}

static void end_row(Text *out)
{
    while (out->length && out->bytes[out->length - 1] == ' ')
        out->length--;
    text_append_char(out, '\n');
}

static void repeat(Text *out, char character, unsigned count)
{
    while (count--)
        text_append_char(out, character);
}

// Draws the character that starts `rest` and takes it off. Returns its width.
static unsigned draw_character(Text *out, Slice *rest, unsigned column)
{
    Character character = utf8_character(*rest);
    unsigned width = TAB_STOP - column % TAB_STOP;
    if (character.code == '\t')
        repeat(out, ' ', width);
    else
        width = display_character(out, *rest, character);
    *rest = slice_after(*rest, character.length);
    return width;
}

// A byte below '@' mostly ends a word.
static bool is_break(const Source *source, uint32_t offset)
{
    uint8_t before = (uint8_t)source->bytes[offset - 1];
    return before < '@' && before != '%' && before != '.';
}

static uint32_t context_start(const Source *source, Span line, uint32_t offset)
{
    if (line.end - line.start <= LONG_LINE || offset - line.start <= CONTEXT)
        return line.start;
    uint32_t start = offset - CONTEXT;
    while (start < offset && !is_break(source, start))
        start++;
    return start;
}

static uint32_t context_end(const Source *source, Span line, uint32_t offset)
{
    if (line.end - line.start <= LONG_LINE || offset + CONTEXT >= line.end)
        return MAX(line.end, offset);
    uint32_t end = offset + CONTEXT;
    while (end > offset && !is_break(source, end))
        end--;
    return end;
}

typedef struct {
    Source *source;
    const Span *next, *end; // the spans that are still to be drawn
    char mark;
    Paint paint;
} Marks;

// Draws the window that holds the next mark, with all the marks that start in it.
static void draw_window(const Canvas *canvas, Marks *marks)
{
    Source *source = marks->source;
    uint32_t number = source_line(source, marks->next->start);
    Span line = source_line_span(source, number);
    uint32_t at = context_start(source, line, MIN(marks->next->start, line.end));
    uint32_t end = line.end - line.start > LONG_LINE ? MIN(at + WINDOW, line.end) : line.end;

    Text under = {.arena = canvas->out->arena};
    excerpt_gutter(canvas, number, '|');
    if (at > line.start) {
        text_append_string(canvas->out, ELLIPSIS);
        repeat(&under, ' ', sizeof ELLIPSIS - 1);
    }
    Slice rest = source_slice(source, (Span){at, line.end});
    for (uint32_t marked_until = 0; at < end; at = line.end - (uint32_t)rest.length) {
        unsigned width = draw_character(canvas->out, &rest, (unsigned)under.length);
        for (; marks->next < marks->end && marks->next->start < line.end - rest.length;
             marks->next++)
            marked_until = MAX(marked_until, MAX(marks->next->end, at + 1));
        repeat(&under, at < marked_until ? marks->mark : ' ', width);
    }
    if (at < line.end)
        text_append_string(canvas->out, ELLIPSIS);
    end_row(canvas->out);

    // What is missing at the end of a line is marked just after it.
    const Span *first_beyond = marks->next;
    while (at == line.end && marks->next < marks->end &&
           source_line(source, marks->next->start) == number)
        marks->next++;
    repeat(&under, marks->mark, marks->next > first_beyond);
    while (under.length && under.bytes[under.length - 1] == ' ')
        under.length--;

    excerpt_gutter(canvas, 0, '|');
    display_paint(canvas->out, canvas->style, marks->paint);
    text_append(canvas->out, text_slice(&under));
    display_paint(canvas->out, canvas->style, PAINT_NONE);
    end_row(canvas->out);
}

static int compare_spans(const void *first, const void *second)
{
    return span_compare(*(const Span *)first, *(const Span *)second);
}

void excerpt_marks(const Canvas *canvas, Source *source, Span *spans, size_t count, char mark,
                   Paint paint)
{
    qsort(spans, count, sizeof *spans, compare_spans);
    Marks marks = {source, spans, spans + count, mark, paint};
    for (int rows = 0; marks.next < marks.end && rows < MOST_ROWS; rows++)
        draw_window(canvas, &marks);
}

typedef VECTOR(Slice) Rows;

// Some neighbouring lines, or a part of a long one, before and after their edits.
typedef struct {
    uint32_t line;
    Text before, after;
} Change;

static Rows split_rows(Text *text)
{
    Rows rows = {0};
    text_append_char(text, '\n');
    for (Slice rest = text_slice(text); rest.length;) {
        Slice row = slice_split(&rest, '\n');
        row.length -= slice_ends_with(row, "\r");
        VECTOR_PUSH(text->arena, &rows, row);
    }
    return rows;
}

static void draw_rows(const Canvas *canvas, const Change *change, const Rows *rows, uint32_t first,
                      char sign)
{
    for (uint32_t i = first; i < rows->count && i <= first + MOST_ROWS; i++) {
        Slice rest = rows->items[i];
        excerpt_gutter(canvas, change->line + i, sign);
        display_paint(canvas->out, canvas->style, sign == '+' ? PAINT_ADDED : PAINT_REMOVED);
        bool is_left_out = i == first + MOST_ROWS;
        for (unsigned column = 0; !is_left_out && rest.length && column < 2 * LONG_LINE;)
            column += draw_character(canvas->out, &rest, column);
        if (is_left_out || rest.length)
            text_append_string(canvas->out, ELLIPSIS);
        display_paint(canvas->out, canvas->style, PAINT_NONE);
        end_row(canvas->out);
    }
}

static void draw_change(const Canvas *canvas, Change *change)
{
    Rows before = split_rows(&change->before);
    Rows after = split_rows(&change->after);
    while (before.count && after.count &&
           slice_equals(*VECTOR_LAST(&before), *VECTOR_LAST(&after))) {
        before.count--;
        after.count--;
    }
    uint32_t first = 0;
    while (first < MIN(before.count, after.count) &&
           slice_equals(before.items[first], after.items[first]))
        first++;
    draw_rows(canvas, change, &before, first, '-');
    draw_rows(canvas, change, &after, first, '+');
}

static void keep(Change *change, Slice text)
{
    text_append(&change->before, text);
    text_append(&change->after, text);
}

// Draws the edits that share a line with the first one, and returns the next.
static const Edit *draw_neighbours(const Canvas *canvas, const Edit *edit, const Edit *edits_end)
{
    Source *source = edit->location.source;
    Change change = {source_line(source, edit->location.span.start),
                     .before = {.arena = canvas->out->arena},
                     .after = {.arena = canvas->out->arena}};
    Span line = source_line_span(source, change.line);
    uint32_t done = context_start(source, line, MIN(edit->location.span.start, line.end));
    keep(&change, slice_of(done > line.start ? ELLIPSIS : ""));

    uint32_t end = edit->location.span.start;
    for (; edit < edits_end && edit->location.span.start <= end; edit++) {
        Span span = edit->location.span;
        keep(&change, source_slice(source, (Span){MIN(done, span.start), span.start}));
        text_append(&change.before, source_slice(source, span));
        for (const char *at = edit->text; *at; at++)
            text_append_char(&change.after, *at == '\r' && at[1] != '\n' ? '\n' : *at);
        done = span.end;
        line = source_line_span(source, source_line(source, done));
        end = context_end(source, line, done);
    }
    keep(&change, source_slice(source, (Span){done, end}));
    keep(&change, slice_of(end < line.end ? ELLIPSIS : ""));
    draw_change(canvas, &change);
    return edit;
}

void excerpt_fix(const Canvas *canvas, const Fix *fix)
{
    Edit *edits = arena_copy(canvas->out->arena, fix->edits.items, fix->edits.count * sizeof(Edit));
    qsort(edits, fix->edits.count, sizeof(Edit), edit_compare);
    const Edit *edit = edits;
    const Edit *end = edits + fix->edits.count;
    for (int changes = 0; edit < end && changes < MOST_ROWS; changes++)
        edit = draw_neighbours(canvas, edit, end);
}
