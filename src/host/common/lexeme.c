#include "host/common/lexeme.h"

#include <assert.h>
#include <errno.h>

// In MLIR, < and > enclose the parameters of types. One that is left open is only a sign.
static void pair_brackets(Arena *arena, LexemeList *list, bool has_angles)
{
    const char *openings = has_angles ? "([{<" : "([{", *closings = has_angles ? ")]}>" : ")]}";
    VECTOR(Lexeme *) open = {0};
    VECTOR_EACH (Lexeme, lexeme, list) {
        if (lexeme->kind != LEXEME_SIGN || lexeme->text.length != 1 || !*lexeme->text.bytes)
            continue;
        if (strchr(openings, *lexeme->text.bytes))
            VECTOR_PUSH(arena, &open, lexeme);
        const char *closing = strchr(closings, *lexeme->text.bytes);
        while (closing && *closing != '>' && open.count && lexeme_is(*VECTOR_LAST(&open), "<"))
            open.count--;
        if (closing && open.count &&
            *(*VECTOR_LAST(&open))->text.bytes == openings[closing - closings]) {
            Lexeme *opening = open.items[--open.count];
            opening->reach = (uint32_t)(lexeme - opening);
        }
    }
}

Lexemes lexemes_read(Arena *arena, Language language, Slice text)
{
    LexemeList list = {0};
    for (int i = 0; i < LEXEME_PADDING; i++)
        VECTOR_PUSH(arena, &list, (Lexeme){{text.bytes, 0}});
    scan_lexemes(arena, language, text, &list);
    for (int i = 0; i < LEXEME_PADDING; i++)
        VECTOR_PUSH(arena, &list, (Lexeme){{text.bytes + text.length, 0}, .starts_line = true});
    pair_brackets(arena, &list, language == LANGUAGE_MLIR);
    return (Lexemes){list.items + LEXEME_PADDING, list.items + list.count - LEXEME_PADDING};
}

const Lexeme *lexemes_find(Lexemes run, const char *text)
{
    LEXEMES_EACH(lexeme, run)
    if (lexeme_is(lexeme, text))
        return lexeme;
    return NULL;
}

LexemeRuns lexemes_split(Arena *arena, Lexemes run)
{
    LexemeRuns items = {0};
    while (!lexemes_are_empty(run)) {
        const Lexeme *comma = lexemes_find(run, ",");
        VECTOR_PUSH(arena, &items, (Lexemes){run.at, comma ? comma : run.end});
        run.at = comma ? comma + 1 : run.end;
    }
    return items;
}

Span lexeme_span(const Source *source, const Lexeme *lexeme)
{
    uint32_t start = (uint32_t)(lexeme->text.bytes - source->bytes);
    assert(start + lexeme->text.length <= source->size);
    return (Span){start, start + (uint32_t)lexeme->text.length};
}

Span lexemes_span(const Source *source, Lexemes run)
{
    assert(!lexemes_are_empty(run));
    return span_join(lexeme_span(source, run.at), lexeme_span(source, run.end - 1));
}

bool lexeme_integer(const Lexeme *lexeme, int64_t *value)
{
    char digits[80], *end = digits;
    if (lexeme->kind != LEXEME_NUMBER || lexeme->text.length >= sizeof digits)
        return false;
    for (size_t i = 0; i < lexeme->text.length; i++)
        if (lexeme->text.bytes[i] != '_')
            *end++ = lexeme->text.bytes[i];
    *end = '\0';
    int base = digits[0] != '0' ? 10 : digits[1] == 'b' ? 2 : (digits[1] | 0x20) == 'x' ? 16 : 10;
    errno = 0;
    *value = strtoll(digits + (base == 10 ? 0 : 2), &end, base);
    return !*end && !errno;
}
