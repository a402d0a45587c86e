// Shows lines of a file: with marks under them, or as a fix would change them.
#ifndef PTXTIDY_REPORT_EXCERPT_H
#define PTXTIDY_REPORT_EXCERPT_H

#include "report/display.h"

typedef struct {
    Text *out;
    Style style;
    int number_width; // of the gutter's line numbers
} Canvas;

// Starts a row: the line number, unless it is 0, then `sign` and a space.
void excerpt_gutter(const Canvas *canvas, uint32_t line, char sign);
// Sorts `spans`, and draws `mark` under each.
void excerpt_marks(const Canvas *canvas, Source *source, Span *spans, size_t count, char mark,
                   Paint paint);
void excerpt_fix(const Canvas *canvas, const Fix *fix);

#endif
