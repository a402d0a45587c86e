// Nearly all of a large file is plain instructions, labels, .loc lines and section data. Read
// directly they cost a fraction of what tokens and reductions do. A shortcut reports nothing: at
// anything unusual it gives up, and the grammar reads that unit from its start. So shortcuts can
// change the speed but never the language, and a test holds them against the grammar.
//
// Each reader returns the end of what it has read, or NULL. The NUL after the text stops them all.
#ifndef PTXTIDY_SYNTAX_SHORTCUT_H
#define PTXTIDY_SYNTAX_SHORTCUT_H

#include "syntax/build.h"
#include "syntax/bytes.h"

// These read the plainest statements of a body or section, up to the first other.
void shortcut_statements(Parser *parser);
void shortcut_section_data(Parser *parser);

// So many decimal digits always fit in 63 bits, and in 32.
enum { SAFE_DIGITS = 18, SMALL_DIGITS = 9 };

typedef struct {
    Parser *parser;
    const char *text; // where offsets count from
    const char *end;
} Reader;

static inline Reader reader_of(Parser *parser)
{
    const char *text = parser->scanner.source->bytes;
    return (Reader){parser, text, text + parser->scanner.end};
}

static inline Span span_of(const Reader *reader, const char *start, const char *end)
{
    return (Span){(uint32_t)(start - reader->text), (uint32_t)(end - reader->text)};
}

// `prefix` is no longer than the source's padding.
static inline bool starts_with(const Reader *reader, const char *at, const char *prefix)
{
    return at < reader->end && memcmp(at, prefix, strlen(prefix)) == 0;
}

// Skips blanks and line comments.
static inline const char *skip_gap(const Reader *reader, const char *at)
{
    for (;;) {
        at = skip_blanks(at);
        if (at[0] != '/' || at[1] != '/' || at >= reader->end)
            return at;
        const char *line_end = memchr(at, '\n', (size_t)(reader->end - at));
        if (!line_end)
            return at;
        at = line_end;
    }
}

static inline const char *read_decimal(const char *at, ptrdiff_t most_digits, uint64_t *value)
{
    const char *end = at;
    uint64_t sum = 0;
    for (unsigned digit; (digit = (uint8_t)*end - (unsigned)'0') <= 9; end++)
        sum = sum * 10 + digit;
    *value = sum;
    bool is_octal = *at == '0' && end - at > 1;
    return end == at || end - at > most_digits || is_octal || is_in_word(*end) ? NULL : end;
}

#endif
