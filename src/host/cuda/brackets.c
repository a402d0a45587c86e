#include "host/cuda/brackets.h"

Brackets brackets_match(Arena *arena, const CToken *tokens, uint32_t count)
{
    Brackets brackets = {ARENA_NEW_ARRAY(arena, TokenStretch, count / TOKENS_PER_STRETCH + 1)};
    VECTOR(uint32_t) open = {0};
    for (uint32_t i = 0; i < count; i++) {
        uint8_t word = tokens[i].word;
        if (is_opening(&tokens[i])) {
            TokenStretch *stretch = &brackets.stretches[i / TOKENS_PER_STRETCH];
            if (!stretch->openings)
                stretch->earlier = brackets.partners.count;
            stretch->openings |= 1U << i % TOKENS_PER_STRETCH;
            VECTOR_PUSH(arena, &brackets.partners, word == '{' ? count : i);
            VECTOR_PUSH(arena, &open, i);
        } else if (word == '}') {
            while (open.count && tokens[*VECTOR_LAST(&open)].word != '{')
                open.count--;
            if (open.count)
                *brackets_partner(&brackets, open.items[--open.count]) = i;
        } else if (word == ')' || word == ']') {
            if (open.count && tokens[*VECTOR_LAST(&open)].word == (word == ')' ? '(' : '['))
                *brackets_partner(&brackets, open.items[--open.count]) = i;
        }
    }
    return brackets;
}
