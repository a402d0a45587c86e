// Cuts C++ text into lines and tokens. Nothing is an error here: an unclosed literal ends with its
// line, as compilers have it in skipped groups.
#ifndef PTXTIDY_HOST_CUDA_LEX_H
#define PTXTIDY_HOST_CUDA_LEX_H

#include "host/cuda/token.h"

typedef struct {
    const char *start, *at, *end; // a NUL or a line end lies at `end`
    bool is_gbk;                  // the second byte of a character may then be a backslash
    const char *unclosed;         // the comment or raw string that was found to have no end
} Cursor;

// Skips white space and comments, but no line end outside a comment.
void lex_skip_blanks(Cursor *cursor);
// Moves to the line end that no backslash, comment or raw string hides.
void lex_skip_line(Cursor *cursor);
// Appends all the tokens that are left.
void lex_tokens(Lexicon *lexicon, Cursor cursor, Arena *arena, CTokens *tokens);

// The length of the backslash and line end at `at`, or 0. Compilers allow blanks between them.
static inline size_t lex_splice_length(const char *at)
{
    if (at[0] != '\\')
        return 0;
    size_t length = 1 + strspn(at + 1, " \t\r");
    return at[length] == '\n' ? length + 1 : 0;
}

#endif
