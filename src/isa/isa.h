// Looks things up in the instruction tables.
#ifndef PTXTIDY_ISA_ISA_H
#define PTXTIDY_ISA_ISA_H

#include "isa/form.h"

// ISA_EFFECT_CALLS for `effect calls`, and so on.
typedef enum {
#include "isa/effects.inc"
    ISA_EFFECT_COUNT
} IsaEffect;

typedef uint64_t IsaEffects; // a bit for each IsaEffect

#define EFFECT(name) ((IsaEffects)1 << ISA_EFFECT_##name)

// A search that fails gives 0 or NULL.
IsaWordId isa_find_word(Slice name);
const IsaOp *isa_find_op(Slice name);
const IsaSpecial *isa_find_special(Slice name);

// 0 if the word has no such attribute.
int32_t isa_word_attribute(IsaWordId word, const char *key);
// The modifier that a word of another language stands for, such as s32 for i32.
IsaWordId isa_find_meaning(Slice foreign);

// The op with the longest name that is `opcode`, or that `opcode` continues with a dot.
const IsaOp *isa_longest_op(Slice opcode);

bool isa_intervals_hold(IsaRange intervals, int64_t value);
IsaEffects isa_effects(IsaRange deeds, const IsaContext *context);
// The first of the `performs` lines whose condition holds, or NULL.
const IsaConduct *isa_conduct(IsaRange conducts, const IsaContext *context);

static inline IsaExprId isa_conduct_argument(const IsaConduct *conduct, unsigned index)
{
    return isa.index_lists.items[conduct->arguments.first + index];
}

#endif
