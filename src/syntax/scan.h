// Turns text into tokens. The scanner keeps no position, so any part can be read again.
#ifndef PTXTIDY_SYNTAX_SCAN_H
#define PTXTIDY_SYNTAX_SCAN_H

#include "diag/diagnostic.h"
#include "syntax/grammar.h"

typedef struct {
    TokenKind kind;
    Span span;
    Slice text; // a string's has no quotes
} Token;

typedef struct {
    uint64_t words[(TOKEN_COUNT + 63) / 64];
} TokenSet;

static inline void token_set_add(TokenSet *set, TokenKind kind)
{
    set->words[kind / 64] |= (uint64_t)1 << (kind % 64);
}

static inline bool token_set_has(const TokenSet *set, TokenKind kind)
{
    return set->words[kind / 64] >> (kind % 64) & 1;
}

// The automaton of grammar/ptx.l.
typedef struct Lexer Lexer;
Lexer *lexer_create(Arena *arena, Slice text);
void lexer_restart(Lexer *lexer, Slice text);
// `start` lies within the text.
TokenKind lexer_match(Lexer *lexer, uint32_t start, uint32_t *length);

typedef struct {
    Arena *arena;
    Source *source;
    uint32_t end;
    Diagnostics *diagnostics;
    uint32_t reported_end; // the faults before this are known, so a second reading is silent
    Span quoteless;        // the last text that was searched for a plain quote
    bool is_template;
    bool is_truncated; // an open comment took the rest of the text
    Lexer *lexer;
    Lexer *respelling_lexer; // reads copies in which look-alike characters are made ASCII
} Scanner;

void scanner_start(Scanner *scanner, Arena *arena, Diagnostics *diagnostics, Span span);
// The first token at or after `offset`. What comes before it is reported if need be, and skipped.
Token scanner_token(Scanner *scanner, uint32_t offset);

#endif
