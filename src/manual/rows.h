// Lays text out for a fixed-width font: indented, and wrapped at the page's width.
#ifndef PTXTIDY_MANUAL_ROWS_H
#define PTXTIDY_MANUAL_ROWS_H

#include "manual/table.h"

// Names in a column, and their meanings beside them.
void rows_write(Text *out, const Terms *rows);
void rows_write_paragraph(Text *out, const char *text);
// Its further lines are indented more.
void rows_write_statement(Text *out, const char *text);

#endif
