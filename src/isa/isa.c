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

static int compare_with_op(const void *name, const void *index)
{
    return compare_with_text(*(const Slice *)name, isa.ops.items[*(const uint32_t *)index].name);
}

static int compare_with_special(const void *name, const void *special)
{
    return compare_with_text(*(const Slice *)name, ((const IsaSpecial *)special)->name);
}

IsaWordId isa_find_word(Slice name)
{
    const IsaWordId *found = bsearch(&name, isa.words_by_name.items, isa.words_by_name.count,
                                     sizeof *found, compare_with_word);
    return found ? *found : 0;
}

int32_t isa_word_attribute(IsaWordId word, const char *key)
{
    ISA_EACH (IsaAttribute, attribute, attributes, isa_word(word)->attributes)
        if (string_equals(isa_text(attribute->key), key))
            return attribute->value;
    return 0;
}

IsaWordId isa_find_meaning(Slice foreign)
{
    return (IsaWordId)isa_word_attribute(isa_find_word(foreign), "means");
}

const IsaOp *isa_find_op(Slice name)
{
    const uint32_t *found =
        bsearch(&name, isa.ops_by_name.items, isa.ops.count, sizeof *found, compare_with_op);
    return found ? &isa.ops.items[*found] : NULL;
}

const IsaSpecial *isa_find_special(Slice name)
{
    return bsearch(&name, isa.specials.items, isa.specials.count, sizeof(IsaSpecial),
                   compare_with_special);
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

const IsaConduct *isa_conduct(IsaRange conducts, const IsaContext *context)
{
    ISA_EACH (IsaConduct, conduct, conducts, conducts)
        if (isa_evaluate(conduct->condition, context))
            return conduct;
    return NULL;
}
