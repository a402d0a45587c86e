// Describes instructions and special registers from the tables, for `explain` and for editors.
#ifndef PTXTIDY_MANUAL_MANUAL_H
#define PTXTIDY_MANUAL_MANUAL_H

#include "match/match.h"

typedef struct {
    const char *name; // "d" or ".type"
    const char *meaning;
} Term;

typedef VECTOR(Term) Terms;

// One form, narrowed to the modifiers that were asked about.
typedef struct {
    const char *spelling; // "add{.cc}{.sat}.type"
    Strings usages;       // "d, a, b": one for each way to give the operands
    Terms slots, operands;
    Strings limits;       // on how modifiers and operands combine
    Strings availability; // the first line is for the form as a whole
} FormEntry;

typedef VECTOR(FormEntry) FormEntries;

// The forms that can take the modifiers of `opcode`, such as "ld" or "ld.global.v4".
FormEntries manual_forms(Arena *arena, const Catalog *catalog, Slice opcode);
// With every modifier settled, so that each operand has its own type.
FormEntry manual_match(Arena *arena, const Catalog *catalog, const Match *match);

// These write plain text for a fixed-width font.
void manual_write_form(Text *out, const FormEntry *form);
void manual_write_special(Text *out, const Catalog *catalog, const IsaSpecial *special);
// A line for each instruction.
void manual_write_index(Text *out);
// The summary, the forms and the related instructions. False if `opcode` names none.
bool manual_write_instruction(Text *out, const Catalog *catalog, Slice opcode);

#endif
