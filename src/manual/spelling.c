// Finds the form that an opcode means, and matches it against the sections of the manual's tables.
#include "manual/spelling.h"

#include "base/ascii.h"

bool choices_take_opcode(Choices *choices, const Opcode *opcode)
{
    Faults faults = {0};
    Filling filling = opcode_fill(opcode, choices->form, &faults);
    for (unsigned i = 0; i < opcode->count; i++) {
        unsigned slot = filling.slot_of[i];
        if (slot == NO_SLOT ||
            !isa_slot_takes(isa_slot(choices->form, slot), opcode->modifiers[i].word))
            return false;
        choices->binding.words[slot] = opcode->modifiers[i].word;
        choices->chosen |= 1U << slot;
    }
    return choices_valid(choices, 0).count;
}

// Completion prefers empty slots, so it adds a word only where one is needed.
static void complete(Spelling *spelling, Slice asked)
{
    const Choices *choices = &spelling->asked;
    spelling->binding = choices->binding;
    isa_complete(choices->form, &spelling->binding, choices->chosen,
                 &(IsaContext){.facts = {[ISA_FACT_ADDRESS_SIZE] = 64}});
    spelling->is_whole = true;
    Text text = {.arena = choices->arena};
    text_append_string(&text, isa_text(spelling->opcode.op->name));
    for (unsigned i = 0; i < choices->form->slots.count; i++) {
        IsaWordId word = spelling->binding.words[i];
        spelling->is_whole &= word == choices->binding.words[i];
        if (word)
            text_format(&text, ".%s", isa_word_name(word));
    }
    spelling->text = spelling->is_whole ? slice_copy(choices->arena, asked) : text_string(&text);
    spelling->signatures = signatures_resolve(choices->arena, choices->form,
                                              &(IsaContext){.binding = &spelling->binding}, 0);
}

const Spelling *spelling_find(Arena *arena, Slice opcode)
{
    Spelling *first = NULL;
    Opcode parts = opcode_split(opcode, opcode.length);
    for (unsigned i = 0; parts.op && i < parts.op->forms.count; i++) {
        Spelling spelling = {parts, {.arena = arena, .form = isa_op_form(parts.op, i)}};
        if (spelling.asked.form->is_quirk || !choices_take_opcode(&spelling.asked, &parts))
            continue;
        complete(&spelling, opcode);
        if (!first || spelling.is_whole)
            first = arena_copy(arena, &spelling, sizeof spelling);
        if (spelling.is_whole)
            break;
    }
    return first;
}

IsaWordId spelling_word(const Spelling *spelling, const char *slot)
{
    int index = isa_find_slot(spelling->asked.form, slot);
    return index < 0 ? 0 : spelling->binding.words[index];
}

// A condition is a modifier, perhaps ending in a star, or slot=modifier.
static bool condition_holds(const Spelling *spelling, Slice condition)
{
    Arena *arena = spelling->asked.arena;
    const char *name = slice_copy(arena, slice_split(&condition, '='));
    if (condition.length)
        return slice_is(condition, isa_word_name(spelling_word(spelling, name)));
    for (unsigned i = 0; i < spelling->asked.form->slots.count; i++)
        if (spelling->binding.words[i] &&
            words_match(name, slice_of(isa_word_name(spelling->binding.words[i]))))
            return true;
    return false;
}

bool section_applies(const Section *section, const Spelling *spelling, const char *operand)
{
    const char *ops = section_value(section, "op"), *when = section_value(section, "when");
    if (ops && !words_match(ops, slice_of(isa_text(spelling->opcode.op->name))))
        return false;
    WORDS_EACH (condition, when ? when : "") {
        bool is_negated = *condition.bytes == '!';
        if (condition_holds(spelling, slice_after(condition, is_negated)) == is_negated)
            return false;
    }
    return !operand || words_match(section_value(section, "operands"), slice_of(operand));
}
