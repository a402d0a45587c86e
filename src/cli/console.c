#include "cli/console.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "report/display.h"

static int output_error;

void console_open(void)
{
    // Either would end the run in the middle of replacing a file.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

void console_write(FILE *stream, Slice text)
{
    if (!text.length || (stream == stdout && output_error))
        return;
    bool is_written = fwrite(text.bytes, text.length, 1, stream) == 1 && fflush(stream) == 0;
    if (!is_written && stream == stdout)
        output_error = errno;
}

ExitStatus console_complain(Arena *arena, const char *problem)
{
    Text line = {.arena = arena};
    text_append_string(&line, "ptx-tidy: ");
    display_string(&line, problem);
    text_append_char(&line, '\n');
    console_write(stderr, text_slice(&line));
    return EXIT_TROUBLE;
}

bool console_has_colour(FILE *stream, ColourChoice choice)
{
    if (choice != COLOUR_AUTO)
        return choice == COLOUR_ALWAYS;
    const char *no_colour = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return !(no_colour && *no_colour) && !(terminal && string_equals(terminal, "dumb")) &&
           isatty(fileno(stream));
}

ExitStatus console_close(ExitStatus status)
{
    if (!output_error || output_error == EPIPE)
        return status;
    fprintf(stderr, "ptx-tidy: cannot write the output: %s\n", strerror(output_error));
    return EXIT_TROUBLE;
}
