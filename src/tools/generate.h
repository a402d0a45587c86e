// Generates random statements from the instruction tables, valid or nearly so.
#ifndef PTXTIDY_TOOLS_GENERATE_H
#define PTXTIDY_TOOLS_GENERATE_H

#include "match/match.h"

// The same seed gives the same statements on every machine.
typedef struct {
    Arena *arena;
    uint64_t state;
    unsigned next_register;
} Random;

unsigned random_below(Random *random, size_t limit);

#define RANDOM_PICK(random, array) ((array)[random_below(random, COUNT_OF(array))])

typedef struct {
    const IsaOp *op;
    const char *guard, *name;
    Strings modifiers;
    Strings operands; // one that follows a bar starts with it
} Statement;

// Most results have modifiers that the tables allow. The others have one that they may not, with
// operands to match, so that ptxas can show a form to be lacking.
Statement generate_statement(Random *random, const IsaOp *op, const Dialect *dialect);
const char *generate_register(Random *random, Scalar type);
// Another word from some slot, of any op, that takes `word`. 0 if there is none.
IsaWordId generate_alternative(Random *random, IsaWordId word);
// Changes the statement in one place.
void statement_mutate(Random *random, Statement *sample);
const char *statement_text(Arena *arena, const Statement *sample);

// Returns a module with each statement on a line of its own, from `*first_line` on.
const char *generate_module(Arena *arena, PtxVersion version, const Target *target,
                            const Strings *statements, unsigned *first_line);

#endif
