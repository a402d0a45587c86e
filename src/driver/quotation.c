// The compiler puts its own registers for the operands, so only the opcode can be recognised, and
// only if the asm statement has it once.
#include "driver/quotation.h"

#include "base/ascii.h"

// Of a statement, in bytes. It keeps the search short in a file that is one long line.
enum { FARTHEST = 16 * 1024 };

static bool is_in_opcode(char character)
{
    return ascii_is_in_name(character) || (character && strchr(".:%@", character));
}

Span quotation_statement(Location place)
{
    const char *bytes = place.source->bytes;
    Span span = span_at(place.span.start);
    while (span.start && place.span.start - span.start < FARTHEST &&
           !strchr(";\n", bytes[span.start - 1]))
        span.start--;
    span.start += (uint32_t)strspn(bytes + span.start, " \t{}");
    span.end = MAX(span.start, span.end);
    while (span.end - place.span.start < FARTHEST && !strchr(";\r\n", bytes[span.end]))
        span.end++;
    span.end += bytes[span.end] == ';';
    return span;
}

// The next word in `rest`, which is taken off. Empty at the end.
static Span take_word(const Source *source, Span *rest)
{
    // In a literal, \n or \t may come right before an opcode.
    while (rest->start < rest->end && !is_in_opcode(source->bytes[rest->start]))
        rest->start += source->bytes[rest->start] == '\\' ? 2 : 1;
    Span word = span_at(rest->start);
    while (word.end < rest->end && is_in_opcode(source->bytes[word.end]))
        word.end++;
    rest->start = word.end;
    return word;
}

// It passes over a label and a guard.
static Span find_opcode(Location compiled)
{
    const char *bytes = compiled.source->bytes;
    Span rest = quotation_statement(compiled);
    Span word;
    do
        word = take_word(compiled.source, &rest);
    while (!span_is_empty(word) && (bytes[word.end - 1] == ':' || bytes[word.start] == '@' ||
                                    (word.start && bytes[word.start - 1] == '!')));
    return word;
}

static bool starts_asm(const Source *source, uint32_t offset)
{
    Span rest = {offset, source->size};
    if (!strchr("a_", source->bytes[offset]) || (offset && is_in_opcode(source->bytes[offset - 1])))
        return false;
    Slice word = source_slice(source, take_word(source, &rest));
    return slice_is(word, "asm") || slice_is(word, "__asm") || slice_is(word, "__asm__");
}

// The one that holds `near`, or an empty span. nvcc's .loc may name its last operand.
static Span find_asm_statement(Location near)
{
    const char *bytes = near.source->bytes;
    uint32_t start = near.span.start;
    while (!starts_asm(near.source, start))
        if (!start || near.span.start - --start > FARTHEST)
            return span_at(0);
    uint32_t end = start;
    for (int depth = 0, is_quoted = false; bytes[end] && end - start < FARTHEST; end++) {
        is_quoted ^= bytes[end] == '"' && bytes[end - 1] != '\\';
        depth += !is_quoted && bytes[end] == '(';
        if (!is_quoted && bytes[end] == ')' && --depth <= 0)
            break;
    }
    return end >= near.span.start ? (Span){start, end} : span_at(0);
}

Quotation quotation_find(Location compiled, Location near)
{
    Quotation quotation = {find_opcode(compiled)};
    Slice opcode = source_slice(compiled.source, quotation.compiled);
    unsigned count = 0;
    Span rest = find_asm_statement(near);
    for (Span word; !span_is_empty(word = take_word(near.source, &rest));) {
        if (slice_equals(source_slice(near.source, word), opcode))
            quotation.written = count++ ? (Location){0} : (Location){near.source, word};
    }
    return quotation;
}

bool quotation_move(const Quotation *quotation, Span *span)
{
    Span opcode = quotation->compiled;
    if (!quotation->written.source || span->start < opcode.start || span->end > opcode.end)
        return false;
    uint32_t start = quotation->written.span.start;
    *span = (Span){start + span->start - opcode.start, start + span->end - opcode.start};
    return true;
}
