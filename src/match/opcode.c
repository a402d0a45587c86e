// Splits an opcode at its dots and assigns the modifiers to a form's slots. Most may come in any
// order; types and state spaces keep theirs.
#include "match/opcode.h"

#include <assert.h>

Opcode opcode_split(Slice text, size_t attached_length)
{
    Opcode opcode = {.op = isa_longest_op((Slice){text.bytes, MIN(text.length, attached_length)})};
    Slice rest = text;
    opcode.name = opcode.op ? (Slice){text.bytes, strlen(isa_text(opcode.op->name))}
                            : slice_split(&rest, '.');
    size_t taken = MIN(opcode.name.length + 1, text.length);
    for (rest = (Slice){text.bytes + taken, text.length - taken}; rest.length;) {
        Modifier *modifier = &opcode.modifiers[opcode.count++];
        modifier->text = slice_split(&rest, opcode.count < MAX_MODIFIERS ? '.' : '\0');
        const IsaWord *word = isa_word(modifier->word = isa_find_word(modifier->text));
        if (!word->is_modifier && !word->ignored_group)
            modifier->word = 0;
    }
    return opcode;
}

Opcode opcode_of(const Instruction *instruction)
{
    return opcode_split(name_slice(instruction->opcode), instruction->attached_length);
}

typedef struct {
    const Opcode *opcode;
    const IsaForm *form;
    Filling filling;
    uint32_t taken; // a bit for each slot that a right or wrong modifier stands in
    Faults *faults;
} Filler;

static bool is_free(const Filler *filler, unsigned slot)
{
    return !(filler->taken >> slot & 1);
}

static void put(Filler *filler, unsigned modifier, unsigned slot)
{
    IsaWordId word = filler->opcode->modifiers[modifier].word;
    filler->taken |= 1U << slot;
    filler->filling.slot_of[modifier] = (uint8_t)slot;
    if (isa_slot_takes(isa_slot(filler->form, slot), word)) {
        filler->filling.binding.words[slot] = word;
        return;
    }
    filler->filling.unsettled |= 1U << slot;
    faults_add(filler->faults, (Fault){FAULT_WRONG_MODIFIER, (uint8_t)modifier, (uint8_t)slot});
}

static unsigned required_slots_from(const IsaForm *form, unsigned first, unsigned order)
{
    unsigned count = 0;
    for (unsigned i = first; i < form->slots.count; i++)
        count += isa_slot(form, i)->order == order && !isa_slot(form, i)->is_optional;
    return count;
}

static unsigned words_from(const Opcode *opcode, unsigned first, unsigned order)
{
    unsigned count = 0;
    for (unsigned i = first; i < opcode->count; i++)
        count += isa_word(opcode->modifiers[i].word)->order == order;
    return count;
}

// The slot after the last one that a word of this order has taken.
static unsigned first_open_slot(const Filler *filler, unsigned modifier, unsigned order)
{
    unsigned first = 0;
    for (unsigned i = 0; i < modifier; i++) {
        unsigned slot = filler->filling.slot_of[i];
        if (slot == NO_SLOT || isa_slot(filler->form, slot)->is_tolerated)
            continue;
        if (isa_word(filler->opcode->modifiers[i].word)->order == order ||
            isa_slot(filler->form, slot)->order == order)
            first = slot + 1;
    }
    return first;
}

// Words of one order fill their slots from left to right. Counting what is still to come tells an
// omitted word from a wrong one.
static unsigned ordered_slot(const Filler *filler, unsigned modifier, unsigned order)
{
    IsaWordId word = filler->opcode->modifiers[modifier].word;
    unsigned words_left = words_from(filler->opcode, modifier, order);
    for (unsigned i = first_open_slot(filler, modifier, order); i < filler->form->slots.count;
         i++) {
        const IsaSlot *slot = isa_slot(filler->form, i);
        if (slot->is_tolerated || !is_free(filler, i))
            continue;
        unsigned needed = required_slots_from(filler->form, i, order);
        if (isa_slot_takes(slot, word) &&
            (!slot->is_optional || slot->order != order || words_left > needed))
            return i;
        if (slot->order == order && !slot->is_optional && words_left >= needed)
            return words_left == needed ? i : NO_SLOT;
    }
    return NO_SLOT;
}

// An unknown word with a number in it, such as .i32, stands for a type if one is lacking.
static unsigned slot_for_unknown(const Filler *filler, unsigned modifier)
{
    Slice text = filler->opcode->modifiers[modifier].text;
    unsigned first = first_open_slot(filler, modifier, ISA_TYPE_ORDER);
    bool has_number = text.length && text.bytes[text.length - 1] <= '9';
    if (!has_number || words_from(filler->opcode, modifier, ISA_TYPE_ORDER) >=
                           required_slots_from(filler->form, first, ISA_TYPE_ORDER))
        return NO_SLOT;
    while (isa_slot(filler->form, first)->order != ISA_TYPE_ORDER ||
           isa_slot(filler->form, first)->is_optional)
        first++;
    return first;
}

static unsigned slot_for(const Filler *filler, unsigned modifier)
{
    IsaWordId word = filler->opcode->modifiers[modifier].word;
    if (!word)
        return slot_for_unknown(filler, modifier);
    unsigned order = isa_word(word)->order;
    // A tolerated type follows the real ones.
    bool may_stray = order != ISA_TYPE_ORDER || words_from(filler->opcode, modifier, order) == 1;
    unsigned found = order ? ordered_slot(filler, modifier, order) : NO_SLOT;
    for (unsigned i = 0; i < filler->form->slots.count && found == NO_SLOT; i++) {
        const IsaSlot *slot = isa_slot(filler->form, i);
        if ((!order || (slot->is_tolerated && may_stray)) && is_free(filler, i) &&
            isa_slot_takes(slot, word))
            found = i;
    }
    return found;
}

static bool is_harmless(const Filler *filler, unsigned modifier)
{
    IsaWordId id = filler->opcode->modifiers[modifier].word;
    const IsaWord *word = isa_word(id);
    for (unsigned i = 0; i < filler->opcode->count; i++) {
        IsaWordId other = filler->opcode->modifiers[i].word;
        bool has_slot = filler->filling.slot_of[i] != NO_SLOT;
        if (i != modifier && other == id && word->is_repeatable && has_slot)
            return true;
        if ((i < modifier || has_slot) && isa_word(other)->ignored_group == word->ignored_group)
            if (word->ignored_group)
                return false;
    }
    return word->ignored_group != 0;
}

static unsigned missing_slot(const Filler *filler, unsigned first)
{
    for (unsigned i = first; i < filler->form->slots.count; i++)
        if (is_free(filler, i) && !isa_slot(filler->form, i)->is_optional)
            return i;
    return NO_SLOT;
}

static void settle_leftover(Filler *filler, unsigned modifier)
{
    IsaWordId word = filler->opcode->modifiers[modifier].word;
    for (unsigned i = 0; i < filler->form->slots.count; i++) {
        if (filler->filling.binding.words[i] && isa_slot_takes(isa_slot(filler->form, i), word)) {
            faults_add(filler->faults,
                       (Fault){FAULT_RIVAL_MODIFIER, (uint8_t)modifier, (uint8_t)i});
            return;
        }
    }
    unsigned missing = missing_slot(filler, 0);
    if (missing != NO_SLOT &&
        (!word || isa_word(word)->order == isa_slot(filler->form, missing)->order) &&
        !isa_slot_takes(isa_slot(filler->form, missing), word))
        put(filler, modifier, missing);
    else
        faults_add(filler->faults, (Fault){FAULT_SURPLUS_MODIFIER, (uint8_t)modifier});
}

bool opcode_may_fill(const Opcode *opcode, const IsaForm *form)
{
    // Forms differ most in their last slots.
    for (unsigned i = form->slots.count; i-- > 0;) {
        const IsaSlot *slot = isa_slot(form, i);
        bool is_served = slot->is_optional;
        for (unsigned j = 0; j < opcode->count && !is_served; j++)
            is_served = isa_slot_takes(slot, opcode->modifiers[j].word);
        if (!is_served)
            return false;
    }
    return true;
}

Filling opcode_fill(const Opcode *opcode, const IsaForm *form, Faults *faults)
{
    Filler filler = {.opcode = opcode, .form = form, .faults = faults};
    memset(filler.filling.slot_of, NO_SLOT, sizeof filler.filling.slot_of);
    for (unsigned i = 0; i < opcode->count; i++) {
        unsigned slot = slot_for(&filler, i);
        if (slot != NO_SLOT)
            put(&filler, i, slot);
    }
    for (unsigned i = 0; i < opcode->count; i++) {
        unsigned slot = filler.filling.slot_of[i];
        if (slot == NO_SLOT ? is_harmless(&filler, i) : isa_slot(form, slot)->is_tolerated)
            filler.filling.idle |= 1U << i;
        else if (slot == NO_SLOT)
            settle_leftover(&filler, i);
    }
    for (unsigned i = missing_slot(&filler, 0); i != NO_SLOT; i = missing_slot(&filler, i + 1)) {
        filler.filling.unsettled |= 1U << i;
        faults_add(faults, (Fault){FAULT_MISSING_MODIFIER, .slot = (uint8_t)i});
    }
    return filler.filling;
}

Span opcode_modifier_span(const Opcode *opcode, unsigned index, const Instruction *instruction,
                          const Source *source)
{
    assert(index < opcode->count);
    // The source may have white space and comments between the modifiers, so each is searched for.
    Span whole = instruction->opcode_span;
    Span found = span_at(whole.start + (uint32_t)opcode->name.length);
    for (unsigned i = 0; i <= index; i++) {
        Slice text = opcode->modifiers[i].text;
        uint32_t at = found.end;
        while (at + text.length < whole.end &&
               !(source->bytes[at] == '.' &&
                 slice_equals((Slice){source->bytes + at + 1, text.length}, text)))
            at++;
        if (at + text.length >= whole.end)
            return whole;
        found = (Span){at, at + 1 + (uint32_t)text.length};
    }
    return found;
}
