// Standard output and standard error. One thread at a time may use them.
#ifndef PTXTIDY_CLI_CONSOLE_H
#define PTXTIDY_CLI_CONSOLE_H

#include <stdio.h>

#include "cli/command.h"

void console_open(void);
// After a failure the rest is dropped, and the work goes on.
void console_write(FILE *stream, Slice text);
// Prints "ptx-tidy: problem" on standard error.
ExitStatus console_complain(Arena *arena, const char *problem);
// Prints "ptx-tidy: note: ..." there.
void console_note(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
// Shows a line on a terminal once the run has taken a while. Any other output takes it away.
void console_show_progress(const char *activity, uint32_t done, uint32_t total);
void console_hide_progress(void);
bool console_has_colour(FILE *stream, ColourChoice choice);
// Returns `status`, unless output was lost. A reader that closes its pipe early has lost nothing.
ExitStatus console_close(ExitStatus status);

#endif
