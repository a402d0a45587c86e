// Which bracket closes which, in an array of tokens.
#ifndef PTXTIDY_HOST_CUDA_BRACKETS_H
#define PTXTIDY_HOST_CUDA_BRACKETS_H

#include "host/cuda/token.h"

enum { TOKENS_PER_STRETCH = 32 };

typedef struct {
    uint32_t openings; // a bit for each token
    uint32_t earlier;  // how many openings come before the stretch
} TokenStretch;

// A unit has millions of tokens and few of them open a bracket, so only those get a partner.
typedef struct {
    TokenStretch *stretches;
    VECTOR(uint32_t) partners;
} Brackets;

// A brace closes whatever other brackets are open, and they close nothing beyond a brace. One that
// stays open is its own partner, but a brace reaches to the end.
Brackets brackets_match(Arena *arena, const CToken *tokens, uint32_t count);

static inline bool is_opening(const CToken *token)
{
    return token->word == '(' || token->word == '[' || token->word == '{';
}

// `open` is the index of an opening bracket.
static inline uint32_t *brackets_partner(const Brackets *brackets, uint32_t open)
{
    TokenStretch stretch = brackets->stretches[open / TOKENS_PER_STRETCH];
    uint32_t before = stretch.openings & ((1U << open % TOKENS_PER_STRETCH) - 1);
    return &brackets->partners.items[stretch.earlier + (uint32_t)__builtin_popcount(before)];
}

#endif
