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

void fix_remove_statement(Fix *fix, Span statement)
{
    const Source *source = fix->source;
    uint32_t start = skip_blanks_back(source, statement.start);
    uint32_t end = statement.end;
    while (end < source->size && is_blank(source->bytes[end]))
        end++;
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
