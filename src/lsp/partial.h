// What an opcode that is still being typed can become.
#ifndef PTXTIDY_LSP_PARTIAL_H
#define PTXTIDY_LSP_PARTIAL_H

#include "match/match.h"

// A spelling is valid if any of them takes it.
typedef VECTOR(Dialect) Dialects;
typedef VECTOR(Match) Matches;

// Whether adding modifiers, or none, makes `opcode` a valid spelling of its instruction.
bool partial_is_viable(Arena *arena, Slice opcode, const Dialects *dialects);
// The forms of which it is a valid spelling as it stands. They have no signature.
Matches partial_matches(Arena *arena, Slice opcode, const Dialects *dialects);

typedef struct {
    const char *word; // without its dot
    const char *slot; // what it chooses; NULL for a part of an instruction's name
    bool is_late;     // it is valid here, but is usually written before a word that is there
} NextWord;

typedef VECTOR(NextWord) NextWords;

// The words that leave the opcode viable when put between `before` and `after`, in their usual
// order. `before` is such as "ld.global", and `after` is empty or such as ".u32".
NextWords partial_next_words(Arena *arena, Slice before, Slice after, const Dialects *dialects);

#endif
