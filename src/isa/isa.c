#include "isa/isa.h"

#include <stdlib.h>

static int compare_with_text(Slice name, IsaText text)
{
    const char *other = isa_text(text);
    size_t length = strlen(other);
    int order = name.length ? memcmp(name.bytes, other, MIN(name.length, length)) : 0;
    return order ? order : (name.length > length) - (name.length < length);
}

static int compare_with_word(const void *name, const void *word)
{
    return compare_with_text(*(const Slice *)name, isa_word(*(const IsaWordId *)word)->name);
}

// Both IsaOp and IsaSpecial start with their name.
static int compare_with_entry(const void *name, const void *entry)
{
    return compare_with_text(*(const Slice *)name, *(const IsaText *)entry);
}

IsaWordId isa_find_word(Slice name)
{
    const IsaWordId *found = bsearch(&name, isa.words_by_name.items, isa.words_by_name.count,
                                     sizeof *found, compare_with_word);
    return found ? *found : 0;
}

const IsaOp *isa_find_op(Slice name)
{
    return bsearch(&name, isa.ops.items, isa.ops.count, sizeof(IsaOp), compare_with_entry);
}

const IsaSpecial *isa_find_special(Slice name)
{
    return bsearch(&name, isa.specials.items, isa.specials.count, sizeof(IsaSpecial),
                   compare_with_entry);
}

const IsaOp *isa_longest_op(Slice opcode)
{
    for (size_t length = opcode.length; length > 0; length--) {
        bool ends_a_word = length == opcode.length || opcode.bytes[length] == '.';
        const IsaOp *op = ends_a_word ? isa_find_op((Slice){opcode.bytes, length}) : NULL;
        if (op)
            return op;
    }
    return NULL;
}

bool isa_intervals_hold(IsaRange intervals, int64_t value)
{
    ISA_EACH (IsaInterval, interval, intervals, intervals)
        if (value >= interval->low && value <= interval->high &&
            ((uint64_t)value - (uint64_t)interval->low) % (uint64_t)interval->step == 0)
            return true;
    return intervals.count == 0;
}

IsaEffects isa_effects(IsaRange deeds, const IsaContext *context)
{
    IsaEffects effects = 0;
    ISA_EACH (IsaDeed, deed, deeds, deeds)
        if (isa_evaluate(deed->condition, context))
            effects |= (IsaEffects)1 << deed->effect;
    return effects;
}
