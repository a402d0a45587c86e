#include "cli/console.h"

#include <errno.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/os.h"
#include "report/display.h"

enum { QUIET_MILLISECONDS = 400, MILLISECONDS_BETWEEN_UPDATES = 100 };

static int output_error;
static FILE *report_stream;

static struct {
    bool is_wanted, is_shown;
    int64_t next_time;
} progress;

static bool is_capable_terminal(FILE *stream)
{
    const char *terminal = getenv("TERM");
    return !(terminal && string_equals(terminal, "dumb")) && os_is_terminal(stream);
}

static void hide_progress(void)
{
    if (progress.is_shown)
        fputs("\r\033[K", stderr);
    progress.is_shown = false;
}

// Shows a line on a terminal once the run has taken a while. Any other output takes it away.
static void show_progress(const char *activity, uint32_t done, uint32_t total)
{
    if (done == total) {
        hide_progress();
    } else if (progress.is_wanted && clock_milliseconds() >= progress.next_time) {
        fprintf(stderr, "\r%s: %u of %u\033[K", activity, done, total);
        progress.is_shown = true;
        progress.next_time = clock_milliseconds() + MILLISECONDS_BETWEEN_UPDATES;
    }
}

void console_open(void)
{
    os_start_program();
    progress.is_wanted = is_capable_terminal(stderr);
    progress.next_time = clock_milliseconds() + QUIET_MILLISECONDS;
}

void console_write(FILE *stream, Slice text)
{
    if (!text.length || (stream == stdout && output_error))
        return;
    hide_progress();
    // In one piece: a stream may hand a console the bytes of a character one by one.
    int error = os_write(fileno(stream), text);
    if (stream == stdout)
        output_error = error;
}

static void print_message(Arena *arena, const char *message)
{
    Text line = {.arena = arena};
    text_append_string(&line, "ptx-tidy: ");
    display_string(&line, message);
    text_append_char(&line, '\n');
    console_write(stderr, text_slice(&line));
}

ExitStatus console_fail(Arena *arena, const char *format, ...)
{
    const char *problem;
    FORMAT_ARGUMENTS(problem, arena, format);
    print_message(arena, problem);
    return EXIT_TROUBLE;
}

static void print_report(Slice text)
{
    console_write(report_stream, text);
}

// A patch or a fixed text is exact, but a terminal must not obey the control codes in it.
static void print_product(Arena *arena, Slice product)
{
    if (product.length && os_is_terminal(stdout)) {
        Text shown = {.arena = arena};
        display_lines(&shown, product);
        product = text_slice(&shown);
    }
    console_write(stdout, product);
}

Output console_output(FILE *stream)
{
    report_stream = stream;
    return (Output){print_report, print_product, print_message, show_progress};
}

bool console_has_colour(FILE *stream, ColourChoice choice)
{
    if (choice != COLOUR_AUTO)
        return choice == COLOUR_ALWAYS;
    const char *no_colour = getenv("NO_COLOR");
    return !(no_colour && *no_colour) && is_capable_terminal(stream);
}

ExitStatus console_close(ExitStatus status)
{
    if (!output_error || output_error == EPIPE)
        return status;
    fprintf(stderr, "ptx-tidy: cannot write the output: %s\n", strerror(output_error));
    return EXIT_TROUBLE;
}
