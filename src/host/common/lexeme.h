// The tokens of the host languages other than C++, with their brackets paired.
#ifndef PTXTIDY_HOST_COMMON_LEXEME_H
#define PTXTIDY_HOST_COMMON_LEXEME_H

#include "project/language.h"

typedef enum {
    LEXEME_END,
    LEXEME_NAME,
    LEXEME_NUMBER,
    LEXEME_STRING,
    LEXEME_SIGN,     // or anything else
    LEXEME_UNCLOSED, // a string or comment that runs to the end of the file
} LexemeKind;

typedef struct {
    Slice text;     // in the source
    uint32_t reach; // of an opening bracket: how far on its partner is. 0 if it has none
    uint8_t kind;   // LexemeKind
    bool starts_line;
} Lexeme;

typedef VECTOR(Lexeme) LexemeList;

// A run of lexemes. `end` is exclusive.
typedef struct {
    const Lexeme *at, *end;
} Lexemes;

typedef VECTOR(Lexemes) LexemeRuns;

// Code may look this far beyond either end of what lexemes_read() gives, and finds LEXEME_END.
enum { LEXEME_PADDING = 4 };

Lexemes lexemes_read(Arena *arena, Language language, Slice text);
// grammar/hosts.l: appends them, with no pairing.
void scan_lexemes(Arena *arena, Language language, Slice text, LexemeList *list);

static inline bool lexeme_is(const Lexeme *lexeme, const char *text)
{
    return *lexeme->text.bytes == *text && slice_is(lexeme->text, text);
}

// Past the lexeme, or past the brackets that it opens.
static inline const Lexeme *lexeme_skip(const Lexeme *lexeme)
{
    return lexeme + lexeme->reach + 1;
}

static inline Lexemes lexeme_inside(const Lexeme *open)
{
    return (Lexemes){open + 1, open + MAX(open->reach, 1)};
}

static inline bool lexemes_are_empty(Lexemes run)
{
    return run.at >= run.end;
}

static inline bool lexemes_are(Lexemes run, const char *text)
{
    return run.end == run.at + 1 && lexeme_is(run.at, text);
}

// `lexeme` is each in turn that no bracket of the run encloses.
#define LEXEMES_EACH(lexeme, run)                                                                  \
    for (const Lexeme *lexeme = (run).at; lexeme < (run).end; lexeme = lexeme_skip(lexeme))

// The first such lexeme with that text, or NULL.
const Lexeme *lexemes_find(Lexemes run, const char *text);
// The items between its commas. A comma at the end starts none.
LexemeRuns lexemes_split(Arena *arena, Lexemes run);
// The run must not be empty.
Span lexemes_span(const Source *source, Lexemes run);
Span lexeme_span(const Source *source, const Lexeme *lexeme);
// Returns false unless it is an integer that fits.
bool lexeme_integer(const Lexeme *lexeme, int64_t *value);

#endif
