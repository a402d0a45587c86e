// Builds edits on whole statements. A statement that has a line to itself keeps one, with the same
// indentation and line ending.
#include "check/edits.h"

static bool is_blank(char character)
{
    return character == ' ' || character == '\t' || character == '\r';
}

static uint32_t skip_blanks_back(const Source *source, uint32_t offset)
{
    while (offset && is_blank(source->bytes[offset - 1]))
        offset--;
    return offset;
}

static uint32_t skip_blanks(const Source *source, uint32_t offset)
{
    while (offset < source->size && is_blank(source->bytes[offset]))
        offset++;
    return offset;
}

static bool starts_line(const Source *source, uint32_t offset)
{
    return !offset || source->bytes[offset - 1] == '\n';
}

void fix_insert_statement(Fix *fix, uint32_t offset, const char *text)
{
    const Source *source = fix->source;
    Span indentation = {skip_blanks_back(source, offset), offset};
    if (starts_line(source, indentation.start))
        text = string_format(fix->arena, "%s%s%.*s", text, source_line_end(source),
                             SLICE_ARGS(source_slice(source, indentation)));
    else
        text = string_format(fix->arena, "%s ", text);
    fix_replace(fix, span_at(offset), text);
}

void fix_append_statement(Fix *fix, Span statement, const char *text)
{
    Source *source = fix->source;
    uint32_t line_end = source_line_span(source, source_line(source, statement.end)).end;
    uint32_t next = skip_blanks(source, statement.end);
    if (next < line_end && !string_starts_with(source->bytes + next, "//"))
        fix_replace(fix, span_at(statement.end), string_format(fix->arena, " %s", text));
    else
        fix_replace(fix, span_at(line_end),
                    string_format(fix->arena, "%s%.*s%s", source_line_end(source),
                                  SLICE_ARGS(source_indentation(source, statement.start)), text));
}

void fix_remove_statement(Fix *fix, Span statement)
{
    const Source *source = fix->source;
    uint32_t start = skip_blanks_back(source, statement.start);
    uint32_t end = skip_blanks(source, statement.end);
    if (!starts_line(source, start))
        statement.start = start;
    else if (source->bytes[end] == '\n')
        statement = (Span){start, end + 1};
    else
        statement.end = end;
    fix_replace(fix, statement, "");
}

void fix_move_statement(Fix *fix, Span statement, uint32_t offset)
{
    fix_insert_statement(fix, offset, slice_copy(fix->arena, source_slice(fix->source, statement)));
    fix_remove_statement(fix, statement);
}
