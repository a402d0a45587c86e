// Standard output and standard error. One thread at a time may use them.
#ifndef PTXTIDY_CLI_CONSOLE_H
#define PTXTIDY_CLI_CONSOLE_H

#include <stdio.h>

#include "driver/request.h"

typedef enum { COLOUR_AUTO, COLOUR_ALWAYS, COLOUR_NEVER } ColourChoice;

void console_open(void);
// After a failure the rest is dropped, and the work goes on.
void console_write(FILE *stream, Slice text);
// Prints "ptx-tidy: problem" on standard error.
ExitStatus console_fail(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
// For a run whose report goes to that stream.
Output console_output(FILE *stream);
bool console_has_colour(FILE *stream, ColourChoice choice);
// Returns `status`, unless output was lost. A reader that closes its pipe early has lost nothing.
ExitStatus console_close(ExitStatus status);

#endif
