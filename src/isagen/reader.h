// Splits the table files into logical lines of tokens.
#ifndef PTXTIDY_ISAGEN_READER_H
#define PTXTIDY_ISAGEN_READER_H

#include "base/text.h"

extern Arena *isagen_arena;

typedef enum { TOKEN_WORD, TOKEN_STRING, TOKEN_PUNCTUATION } TokenKind;

typedef struct {
    TokenKind kind;
    const char *text;
} Token;

typedef struct {
    const char *path;
    unsigned number;
    bool is_indented;
    bool is_shared; // serves several forms, so it may name a slot that one of them lacks
    VECTOR(Token) tokens;
} Line;

typedef VECTOR(Line) Lines;

typedef struct {
    const Line *line;
    uint32_t position;
} Cursor;

void lines_read(Lines *lines, const char *path);
// Replaces each `use` with its block, and drops the blocks.
Lines lines_splice_blocks(const Lines *lines);
// Replaces the name of each `kind` in `args` lines with its definition in parentheses, and drops
// the definitions.
Lines lines_expand_kinds(const Lines *lines);
// The tokens of `text`, as if they stood on `origin`.
Line line_from_text(const Line *origin, Slice text);

bool line_is(const Line *line, const char *keyword);
// Starts after the keyword.
Cursor cursor_on(const Line *line);
bool cursor_at_end(const Cursor *cursor);
bool cursor_sees(const Cursor *cursor, const char *text);
bool cursor_sees_kind(const Cursor *cursor, TokenKind kind);
bool cursor_accept(Cursor *cursor, const char *text);
void cursor_expect(Cursor *cursor, const char *text);
void cursor_expect_end(const Cursor *cursor);
const char *cursor_take(Cursor *cursor, TokenKind kind);
bool cursor_accept_number(Cursor *cursor, int64_t *value);
int64_t cursor_take_number(Cursor *cursor);

_Noreturn void fail(const Line *line, const char *format, ...) PRINTF_LIKE(2);

#endif
