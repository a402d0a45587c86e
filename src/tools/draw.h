// Draws random statements from the instruction tables, valid or nearly so.
#ifndef PTXTIDY_TOOLS_DRAW_H
#define PTXTIDY_TOOLS_DRAW_H

#include "match/match.h"

// The same seed gives the same statements on every machine.
typedef struct {
    Arena *arena;
    uint64_t state;
    unsigned next_register;
} Dice;

unsigned dice_roll(Dice *dice, size_t sides);

#define DICE_PICK(dice, array) ((array)[dice_roll(dice, COUNT_OF(array))])

typedef struct {
    const IsaOp *op;
    const char *guard, *name;
    Strings modifiers;
    Strings operands; // one that follows a bar starts with it
} Draft;

// Most results have modifiers that the tables allow. The others have one that they may not, with
// operands to match, so that ptxas can show a form to be lacking.
Draft draw_statement(Dice *dice, const IsaOp *op, const Dialect *dialect);
const char *draw_register(Dice *dice, Scalar type);
// Another word from some slot, of any op, that takes `word`. 0 if there is none.
IsaWordId draw_kin(Dice *dice, IsaWordId word);
// Changes the statement in one place.
void draft_damage(Dice *dice, Draft *draft);
const char *draft_text(Arena *arena, const Draft *draft);

// Returns a module with each statement on a line of its own, from `*first_line` on.
const char *draw_module(Arena *arena, PtxVersion version, const Target *target,
                        const Strings *statements, unsigned *first_line);

#endif
