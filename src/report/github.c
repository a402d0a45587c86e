// The `github` format: workflow commands, which GitHub Actions shows beside the code.
#include "report/display.h"
#include "report/repository.h"

// The runner splits a command at these, and decodes %XX.
static const char SPECIAL_IN_MESSAGE[] = "%\r\n";
static const char SPECIAL_IN_PROPERTY[] = "%\r\n:,";

static void write_escaped(Text *out, Slice text, const char *special)
{
    for (size_t i = 0; i < text.length; i++) {
        if (strchr(special, text.bytes[i]))
            text_format(out, "%%%02X", (unsigned)text.bytes[i]);
        else
            text_append_char(out, text.bytes[i]);
    }
}

static void start_command(Text *out, Arena *scratch, Severity severity, const char *path)
{
    Text shown = {.arena = scratch};
    display_string(&shown, repository_path(scratch, path));
    text_format(out, "::%s file=", severity == SEVERITY_NOTE ? "notice" : severity_name(severity));
    write_escaped(out, text_slice(&shown), SPECIAL_IN_PROPERTY);
}

// The log shows only the message, so that is the whole diagnostic as a terminal has it.
static void end_command(Text *out, Arena *scratch, const Report *report, Style style)
{
    Text drawn = {.arena = scratch};
    style.has_colour = false;
    FORMAT_TEXT.write_report(&drawn, report, style);
    while (drawn.length && drawn.bytes[drawn.length - 1] == '\n')
        drawn.length--;
    text_append_string(out, "::");
    write_escaped(out, text_slice(&drawn), SPECIAL_IN_MESSAGE);
    text_append_char(out, '\n');
}

static void write_annotation(Text *out, Arena *scratch, const Finding *finding, Style style)
{
    const Diagnostic *diagnostic = finding->diagnostic;
    Location location = diagnostic->location;
    Position start = source_position(location.source, location.span.start);
    Position end = source_position(location.source, location.span.end);
    start_command(out, scratch, diagnostic->severity, location.source->path);
    text_format(out, ",line=%u,endLine=%u", start.line, end.line);
    // GitHub refuses columns on a range of several lines.
    if (start.line == end.line)
        text_format(out, ",col=%u,endColumn=%u", start.column, end.column);
    text_format(out, ",title=ptx-tidy (%s)", rule_get(diagnostic->rule)->name);

    Report alone = {0};
    VECTOR_PUSH(scratch, &alone.findings, *finding);
    end_command(out, scratch, &alone, style);
}

static void write_github(Text *out, const Report *report, Style style)
{
    Arena *scratch = arena_create_child(out->arena);
    VECTOR_EACH (const Finding, finding, &report->findings) {
        write_annotation(out, scratch, finding, style);
        arena_reset(scratch);
    }
    if (report->summary.omitted) {
        start_command(out, scratch, SEVERITY_NOTE, report->path);
        end_command(out, scratch, &(Report){.path = report->path, .summary = report->summary},
                    style);
    }
    arena_destroy(scratch);
}

static void write_github_summary(Text *out, const Summary *summary, Style style)
{
    FORMAT_TEXT.write_summary(out, summary, style);
}

const Format FORMAT_GITHUB = {"github", "", "", write_github, write_github_summary};
