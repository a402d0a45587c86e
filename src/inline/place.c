// The way back from a snippet's text, through its template and its literals, to the source.
#include <ctype.h>

#include "inline/inspection.h"

Diagnostics *pending_at(Inspection *inspection, Location location)
{
    inspection->pending.source = location.source;
    return &inspection->pending;
}

void note_at(Diagnostic *diagnostic, Location location, const char *message)
{
    diag_note(diagnostic, "%s", message);
    VECTOR_LAST(&diagnostic->notes)->location = location;
}

const ByteOrigins *snippet_origins(Inspection *inspection, Snippet *snippet)
{
    const CUnit *unit = inspection->unit;
    if (!snippet->origins.count)
        literal_text(unit->arena, unit->tokens, snippet->statement->literals, &snippet->origins);
    return &snippet->origins;
}

Location snippet_locate(const Inspection *inspection, const Snippet *snippet)
{
    const AsmStatement *statement = snippet->statement;
    return unit_locate_range(inspection->unit,
                             (TokenRange){statement->keyword, statement->close + 1});
}

Location locate_byte(const CUnit *unit, ByteOrigin origin)
{
    const CToken *token = &unit->tokens[origin.token];
    Location location = unit_locate(unit, token);
    if (!(token->flags & TOKEN_FROM_MACRO))
        location.span = (Span){token->offset + origin.span.start, token->offset + origin.span.end};
    return location;
}

ByteOrigin origin_of_point(const ByteOrigins *origins, uint32_t offset)
{
    ByteOrigin origin = origins->items[offset ? MIN(offset, origins->count) - 1 : 0];
    origin.span = span_at(offset ? origin.span.end : origin.span.start);
    return origin;
}

Location place_in_template(Inspection *inspection, Snippet *snippet, Span written)
{
    const CUnit *unit = inspection->unit;
    const ByteOrigins *origins = snippet_origins(inspection, snippet);
    if (!origins->count)
        return unit_locate(unit, &unit->tokens[snippet->statement->keyword]);
    written.end = MIN(written.end, origins->count);
    if (written.start >= written.end)
        return locate_byte(unit, origin_of_point(origins, written.start));
    Location first = locate_byte(unit, origins->items[written.start]);
    Location last = locate_byte(unit, origins->items[written.end - 1]);
    if (last.source == first.source)
        first.span.end = MAX(first.span.end, last.span.end);
    return first;
}

Span place_written(const Snippet *snippet, Span span)
{
    const Span *written = snippet->written.items;
    span.end = MIN(span.end, snippet->written.count);
    if (span.start < span.end)
        return span_join(written[span.start], written[span.end - 1]);
    return span_at(span.end ? written[span.end - 1].end : 0);
}

void note_macro_text(Inspection *inspection, Snippet *snippet, Diagnostic *diagnostic, Span written)
{
    enum { LONGEST_QUOTE = 160 };
    const ByteOrigins *origins = snippet_origins(inspection, snippet);
    if (!origins->count)
        return;
    uint32_t start = MIN(written.start, origins->count - 1), end = start;
    if (!(inspection->unit->tokens[origins->items[start].token].flags & TOKEN_FROM_MACRO))
        return;
    const char *text = snippet->statement->text.bytes;
    while (start && text[start - 1] != ';' && end - start < LONGEST_QUOTE)
        start--;
    end += (uint32_t)strcspn(text + end, ";");
    end = MIN(end + (text[end] == ';'), start + 2 * LONGEST_QUOTE);
    Text quote = {.arena = diagnostic->arena};
    for (uint32_t at = start; at < end; at++)
        if (!isspace((unsigned char)text[at]))
            text_append_char(&quote, text[at]);
        else if (quote.length && at + 1 < end && !isspace((unsigned char)text[at + 1]))
            text_append_char(&quote, ' ');
    diag_note(diagnostic, "with its macros expanded, the asm text is: %s", text_string(&quote));
}
