// Looks up what modifiers mean, in grammar/manual/modifiers.txt.
#include "base/ascii.h"
#include "manual/details.h"
#include "match/describe.h"

// Replaces each {name} with that attribute of the word.
static const char *fill_in(Arena *arena, const char *meaning, IsaWordId word)
{
    Text text = {.arena = arena};
    Slice rest = slice_of(meaning);
    for (text_append(&text, slice_split(&rest, '{')); rest.length;
         text_append(&text, slice_split(&rest, '{'))) {
        const char *key = slice_copy(arena, slice_split(&rest, '}'));
        text_format(&text, "%d",
                    string_equals(key, "bits") ? isa_word(word)->bits
                                               : isa_word_attribute(word, key));
    }
    return text_string(&text);
}

static const char *find_meaning(Arena *arena, const Section *section, IsaWordId word)
{
    Slice dotted = slice_of(string_format(arena, ".%s", isa_word_name(word)));
    VECTOR_EACH (const Term, row, &section->rows)
        if (words_match(row->name, dotted))
            return fill_in(arena, row->meaning, word);
    return NULL;
}

// Where several types or layouts are told apart by their order, the slot says which this one is.
static const char *with_role(const Spelling *spelling, const IsaSlot *slot, const char *meaning)
{
    unsigned count = 0;
    for (unsigned i = 0; i < spelling->asked.form->slots.count; i++)
        count +=
            spelling->binding.words[i] && isa_slot(spelling->asked.form, i)->order == slot->order;
    if (!slot->order || count < 2 || slot->is_literal)
        return meaning;
    Arena *arena = spelling->asked.arena;
    return string_format(arena, "%s: %s", describe_name(arena, slot->name), meaning);
}

Terms modifiers_explain(const Spelling *spelling)
{
    const Choices *asked = &spelling->asked;
    Sections sections = table_read(asked->arena, TABLE_MODIFIERS);
    Terms terms = {0};
    for (unsigned i = 0; i < asked->form->slots.count; i++) {
        IsaWordId word = asked->binding.words[i];
        const char *meaning = NULL;
        VECTOR_EACH (const Section, section, &sections)
            if (word && !meaning && section_applies(section, spelling, NULL))
                meaning = find_meaning(asked->arena, section, word);
        if (meaning)
            VECTOR_PUSH(asked->arena, &terms,
                        (Term){string_format(asked->arena, ".%s", isa_word_name(word)),
                               with_role(spelling, isa_slot(asked->form, i), meaning)});
    }
    return terms;
}

Terms modifier_meanings(Arena *arena, Slice word)
{
    IsaWordId id = isa_find_word(word);
    Terms terms = {0};
    if (!isa_word(id)->is_modifier)
        return terms;
    Sections sections = table_read(arena, TABLE_MODIFIERS);
    VECTOR_EACH (const Section, section, &sections) {
        const char *meaning = find_meaning(arena, section, id);
        bool is_general = !section_value(section, "op");
        if (meaning)
            VECTOR_PUSH(arena, &terms,
                        (Term){!is_general   ? section->title
                               : terms.count ? "elsewhere"
                                             : "Meaning",
                               meaning});
    }
    return terms;
}
