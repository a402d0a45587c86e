// An opcode as a reader asks about it, completed to one valid spelling.
#ifndef PTXTIDY_MANUAL_SPELLING_H
#define PTXTIDY_MANUAL_SPELLING_H

#include "manual/choices.h"
#include "manual/table.h"
#include "match/opcode.h"
#include "match/signature.h"

typedef struct {
    Opcode opcode;      // as it was asked about
    Choices asked;      // its modifiers in their form
    bool is_whole;      // it needs no more of them
    IsaBinding binding; // with those that it needs
    const char *text;   // likewise
    Signatures signatures;
} Spelling;

// Puts the modifiers into the slots of `choices->form`. Returns whether a valid spelling has them.
bool choices_take_opcode(Choices *choices, const Opcode *opcode);
// NULL if no form has the modifiers. A form for which they are enough comes first.
const Spelling *spelling_find(Arena *arena, Slice opcode);
// The word in the slot of that name, or 0.
IsaWordId spelling_word(const Spelling *spelling, const char *slot);
// Whether the rows `op`, `when` and `operands` of the section allow it. `operand` may be NULL.
bool section_applies(const Section *section, const Spelling *spelling, const char *operand);

#endif
