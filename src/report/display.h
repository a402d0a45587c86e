// Writes text for a terminal. Nothing from a user's file can act as a control code there.
#ifndef PTXTIDY_REPORT_DISPLAY_H
#define PTXTIDY_REPORT_DISPLAY_H

#include "report/report.h"

typedef enum {
    PAINT_NONE,
    PAINT_BOLD,
    PAINT_RED,
    PAINT_YELLOW,
    PAINT_GREEN,
    PAINT_BLUE,
    PAINT_CYAN,
    PAINT_ADDED,
    PAINT_REMOVED,
} Paint;

// Lasts until the next call. Does nothing in a style without colour.
void display_paint(Text *out, Style style, Paint paint);
Paint display_severity_paint(Severity severity);

// Appends the character that starts `text`, or a name such as <U+001B> for one that cannot be
// seen. Returns the columns that it takes.
unsigned display_character(Text *out, Slice text, Character character);
// Likewise for a UTF-8 string. One that quotes an enormous name loses its middle.
void display_string(Text *out, const char *string);
// Likewise, but keeps tabs and line ends.
void display_lines(Text *out, Slice text);

#endif
