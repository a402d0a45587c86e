#include "isa/form.h"

bool isa_slot_takes(const IsaSlot *slot, IsaWordId word)
{
    ISA_EACH (IsaWordId, other, word_lists, slot->words)
        if (*other == word)
            return true;
    return false;
}

int isa_find_slot(const IsaForm *form, const char *name)
{
    for (unsigned i = 0; i < form->slots.count; i++)
        if (string_equals(isa_text(isa_slot(form, i)->name), name))
            return (int)i;
    return -1;
}

typedef struct {
    const IsaForm *form;
    IsaBinding *binding;
    IsaContext context;
    bool knows_module;
    const IsaConditions *avoided;
    uint32_t constrained; // the slots that some rule names
} Search;

// Whether `filled` decides the expression and `before` did not.
static bool is_newly_decided(const IsaExpr *expr, uint32_t filled, uint32_t before)
{
    return !(expr->slots & ~filled) && (filled == before || expr->slots & ~before);
}
static bool new_rules_hold(const Search *search, uint32_t filled, uint32_t before)
{
    ISA_EACH (IsaRule, rule, rules, search->form->rules) {
        const IsaExpr *test = isa_expr(rule->test);
        if (is_newly_decided(test, filled, before) &&
            (search->knows_module || !test->names_facts) &&
            isa_decide(rule->test, &search->context) == ISA_FALSE)
            return false;
    }
    VECTOR_EACH (const IsaExprId, condition, search->avoided)
        if (is_newly_decided(isa_expr(*condition), filled, before) &&
            isa_decide(*condition, &search->context) == ISA_TRUE)
            return false;
    return true;
}

static bool fill_from(const Search *search, unsigned index, uint32_t filled)
{
    while (index < search->form->slots.count && filled >> index & 1)
        index++;
    if (index == search->form->slots.count)
        return true;
    const IsaSlot *slot = isa_slot(search->form, index);
    uint32_t with_this = filled | 1U << index;
    for (int choice = slot->is_optional ? -1 : 0; choice < (int)slot->words.count; choice++) {
        search->binding->words[index] =
            choice < 0 ? 0 : isa.word_lists.items[slot->words.first + (unsigned)choice];
        if (new_rules_hold(search, with_this, filled) && fill_from(search, index + 1, with_this))
            return true;
        if (!(search->constrained >> index & 1))
            break;
    }
    return false;
}

bool isa_complete(const IsaForm *form, IsaBinding *binding, uint32_t fixed,
                  const IsaContext *module)
{
    return isa_complete_avoiding(form, binding, fixed, module, &(IsaConditions){0});
}

bool isa_complete_avoiding(const IsaForm *form, IsaBinding *binding, uint32_t fixed,
                           const IsaContext *module, const IsaConditions *avoided)
{
    Search search = {
        .form = form, .binding = binding, .knows_module = module != NULL, .avoided = avoided};
    if (module)
        search.context = *module;
    search.context.binding = binding;
    ISA_EACH (IsaRule, rule, rules, form->rules)
        search.constrained |= isa_expr(rule->test)->slots;
    VECTOR_EACH (const IsaExprId, condition, avoided)
        search.constrained |= isa_expr(*condition)->slots;
    return new_rules_hold(&search, fixed, fixed) && fill_from(&search, 0, fixed);
}
