// Describes instructions, special registers, directives and constants from the tables, for
// `explain` and for editors.
#ifndef PTXTIDY_MANUAL_MANUAL_H
#define PTXTIDY_MANUAL_MANUAL_H

#include "manual/table.h"
#include "match/match.h"

// One form, narrowed to the modifiers that were asked about.
typedef struct {
    const char *spelling; // "add{.cc}{.sat}.type"
    Strings usages;       // "d, a, b": one for each way to give the operands
    Terms slots, operands;
    Strings limits;        // on how modifiers and operands combine
    Strings availability;  // the first line is for the form as a whole
    const char *additions; // the modifiers that a whole spelling could still take, or NULL
} FormEntry;

typedef VECTOR(FormEntry) FormEntries;

// The forms that can take the modifiers of `opcode`, such as "ld" or "ld.global.v4". A spelling
// that has modifiers and needs no more gives only itself.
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
// What the modifiers of `opcode` mean, an example, and the pictures of its fragments.
void manual_write_details(Text *out, const Catalog *catalog, Slice opcode);

// A directive, a state space or a modifier, given without its dot. False if it is none.
bool manual_write_dotted(Text *out, Slice word);
// The name and the summary of each directive and state space.
Terms manual_directives(Arena *arena);
void manual_write_directive_index(Text *out);

#define MANUAL_ANY_OPERAND UINT32_MAX

// These return false, and write nothing, if `literal` has nothing to decode. `position` counts the
// operands from 0.
bool manual_write_float(Text *out, Slice literal);
bool manual_write_constant(Text *out, Slice opcode, uint32_t position, Slice literal);
// For what follows an opcode: all its operands, one constant, or a formula for a truth table.
// Returns NULL, or why there is nothing to show.
const char *manual_write_operands(Text *out, Slice opcode, const char *operands);

#endif
