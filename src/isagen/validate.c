// Refuses forms that could not be matched as they are meant.
#include "isa/form.h"
#include "isagen/isagen.h"

// A word that two slots take needs an order to say which one it fills.
static void refuse_ambiguous_slots(const IsaForm *form, const Line *line)
{
    for (unsigned later = 1; later < form->slots.count; later++) {
        const IsaSlot *slot = isa_slot(form, later);
        for (unsigned earlier = 0; earlier < later; earlier++) {
            const IsaSlot *other = isa_slot(form, earlier);
            if (slot->is_tolerated)
                continue;
            if (slot->name == other->name && !slot->is_literal)
                fail(line, "two slots are named %s", isa_text(slot->name));
            ISA_EACH (IsaWordId, word, word_lists, slot->words)
                if (!isa_word(*word)->order && isa_slot_takes(other, *word))
                    fail(line, "the slots %s and %s both take %s, which has no order",
                         isa_text(other->name), isa_text(slot->name), isa_word_name(*word));
        }
    }
}

void form_validate(const IsaForm *form, const Line *line)
{
    refuse_ambiguous_slots(form, line);
    IsaBinding binding = {0};
    if (!isa_complete(form, &binding, 0, NULL))
        fail(line, "no modifiers satisfy this form's rules");
}
