// Puts operands, expectations and lists of modifiers into words.
#ifndef PTXTIDY_MATCH_DESCRIBE_H
#define PTXTIDY_MATCH_DESCRIBE_H

#include "match/fit.h"

typedef VECTOR(IsaWordId) WordList;

void word_list_add(Arena *arena, WordList *words, IsaWordId word);
// ".rn, .rz or .rm", shortened if the list is long.
const char *describe_words(Arena *arena, const WordList *words);
// A slot's or operand's name, with spaces for its underscores.
const char *describe_name(Arena *arena, IsaText name);
// "rounding", or "type for A" of a_type.
const char *describe_slot(Arena *arena, const IsaSlot *slot);
const char *with_article(Arena *arena, const char *noun);

// "a 32-bit register or an integer"
const char *describe_expectation(Arena *arena, const Expectation *expected);
// ".u32, .b32 or .s32", or the widths if those are what matters: "32-bit".
const char *describe_register_types(Arena *arena, const Expectation *expected);
const char *describe_register_widths(Arena *arena, const Expectation *expected);
// "0 to 15", "4, 8 or 16"
const char *describe_intervals(Arena *arena, IsaRange intervals);
// "d|p, a, [address], {4 registers}"
const char *describe_signature(Arena *arena, const Signature *signature);

// What it is: "a .shared variable".
const char *describe_operand(Arena *arena, const Operand *operand);
// Its text, shortened if it is long.
const char *quote_operand(Arena *arena, const Source *source, const Operand *operand);

#endif
