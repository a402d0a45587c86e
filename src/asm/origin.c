#include "asm/origin.h"

#include <assert.h>

#include "asm/code.h"

Span asm_written(const AsmStatement *statement, Span span)
{
    const Span *written = statement->ptx.written.items;
    span.end = MIN(span.end, statement->ptx.written.count);
    if (span.start < span.end)
        return span_join(written[span.start], written[span.end - 1]);
    return span_at(span.end ? written[span.end - 1].end : 0);
}

const Origin *asm_origin(AsmStatement *statement, uint32_t offset)
{
    assert(statement->template.length);
    if (!statement->origins)
        statement->origins = statement->host->trace(statement);
    return &statement->origins[MIN(offset, statement->template.length - 1)];
}

// A point between two bytes clings to the one before it.
static Origin origin_of_point(AsmStatement *statement, uint32_t offset)
{
    Origin origin = *asm_origin(statement, offset ? offset - 1 : 0);
    Span *span = &origin.location.span;
    if (!origin.is_indirect)
        *span = span_at(offset ? span->end : span->start);
    return origin;
}

Location asm_locate(AsmStatement *statement, Span written)
{
    if (!statement->template.length)
        return statement->location;
    if (written.start >= MIN(written.end, statement->template.length))
        return origin_of_point(statement, written.start).location;
    Location first = asm_origin(statement, written.start)->location;
    Location last = asm_origin(statement, written.end - 1)->location;
    if (last.source == first.source)
        first.span.end = MAX(first.span.end, last.span.end);
    return first;
}

// On one line, with single spaces.
static const char *quote_instruction(const AsmStatement *statement, uint32_t offset)
{
    enum { LONGEST_SIDE = 160 };
    const char *text = statement->template.bytes;
    uint32_t start = MIN(offset, (uint32_t)statement->template.length - 1), end = start;
    while (start && text[start - 1] != ';' && end - start < LONGEST_SIDE)
        start--;
    end += (uint32_t)strcspn(text + end, ";");
    end = MIN(end + (text[end] == ';'), start + 2 * LONGEST_SIDE);
    Text quote = {.arena = statement->arena};
    for (uint32_t at = start; at < end; at++)
        if (text[at] > '\0' && text[at] < '\a') // a host's mark for what it does not know
            text_append_string(&quote, "...");
        else if (!strchr(CODE_BLANKS, text[at]))
            text_append_char(&quote, text[at]);
        else if (quote.length && at + 1 < end && !strchr(CODE_BLANKS, text[at + 1]))
            text_append_char(&quote, ' ');
    return text_string(&quote);
}

AsmFinding asm_report(Diagnostics *diagnostics, AsmStatement *statement, RuleId rule, Span written,
                      const char *format, ...)
{
    const char *message;
    FORMAT_ARGUMENTS(message, statement->arena, format);
    Diagnostic *diagnostic =
        diag_report_at(diagnostics, rule, asm_locate(statement, written), "%s", message);
    if (statement->template.length && asm_origin(statement, written.start)->is_indirect)
        diag_note(diagnostic, "the asm text is: %s", quote_instruction(statement, written.start));
    return (AsmFinding){diagnostic, statement, written};
}

void asm_advise(AsmFinding finding, int operand)
{
    if (operand >= 0)
        VECTOR_PUSH(finding.statement->arena, &finding.operands, (uint32_t)operand);
    finding.statement->host->advise(&finding);
}

static bool edit_literal(const AsmStatement *statement, Fix *fix, Origin origin, Slice text)
{
    if (!origin.quoting || origin.location.source != fix->source)
        return false;
    const char *quoted = statement->host->quote(statement->arena, &origin, text);
    if (quoted)
        fix_replace(fix, origin.location.span, quoted);
    return quoted;
}

// The span may lie in several literals. The first takes the new text, and the others lose theirs.
bool asm_edit_template(AsmStatement *statement, Fix *fix, Span written, Slice text)
{
    if (!statement->template.length || written.end > statement->template.length)
        return false;
    if (written.start == written.end)
        return edit_literal(statement, fix, origin_of_point(statement, written.start), text);
    for (uint32_t at = written.start; at < written.end; text.length = 0) {
        Origin run = *asm_origin(statement, at);
        for (const Origin *next; ++at < written.end;
             run.location.span.end = next->location.span.end) {
            next = asm_origin(statement, at);
            if (next->quoting != run.quoting || next->location.span.start != run.location.span.end)
                break;
        }
        if (!edit_literal(statement, fix, run, text))
            return false;
    }
    return true;
}

// Whether the offset lies inside what one part of the template became, such as %0 or %%.
static bool splits_a_part(const AsmPtx *ptx, uint32_t offset)
{
    const Span *written = ptx->written.items;
    return offset && offset < ptx->written.count &&
           written[offset - 1].start == written[offset].start;
}

bool asm_edit_ptx(AsmStatement *statement, Fix *fix, Span span, Slice ptx)
{
    const char *old = statement->ptx.text.bytes;
    if (span.end > statement->ptx.written.count)
        return false;
    // Only what changes is edited, so that the rest keeps its spelling and its literals.
    for (; ptx.length && span.start < span.end && old[span.start] == ptx.bytes[0]; span.start++)
        ptx = slice_after(ptx, 1);
    for (; ptx.length && span.start < span.end && old[span.end - 1] == ptx.bytes[ptx.length - 1];
         span.end--)
        ptx.length--;
    Span whole = span;
    while (splits_a_part(&statement->ptx, whole.start))
        whole.start--;
    while (splits_a_part(&statement->ptx, whole.end))
        whole.end++;
    const char *text = string_format(statement->arena, "%.*s%.*s%.*s",
                                     (int)(span.start - whole.start), old + whole.start,
                                     SLICE_ARGS(ptx), (int)(whole.end - span.end), old + span.end);
    // A new value for a constant operand goes into its expression.
    int index = asm_operand_at(statement, whole);
    const AsmOperand *operand = index < 0 ? NULL : &statement->operands.items[index];
    if (operand && operand->kind == ASM_CONSTANT && ascii_is_digit(*text)) {
        fix_replace(fix, operand->number.span, text);
        return operand->number.source == fix->source;
    }
    return asm_edit_template(statement, fix, asm_written(statement, whole),
                             statement->host->spell(statement, slice_of(text)));
}
