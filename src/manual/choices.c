// Enumerates the ways to fill a form's open slots, and so decides or describes the conditions in
// it.
#include "manual/choices.h"

#include "match/describe.h"

enum { LONGEST_LIST = 6 };

static void fill_slots(const Choices *choices, Bindings *found, IsaBinding binding, uint32_t open)
{
    if (!open) {
        VECTOR_PUSH(choices->arena, found, binding);
        return;
    }
    unsigned index = 0;
    while (!(open >> index & 1))
        index++;
    open &= open - 1;
    const IsaSlot *slot = isa_slot(choices->form, index);
    if (slot->is_optional)
        fill_slots(choices, found, binding, open);
    if (slot->is_tolerated)
        return;
    ISA_EACH (IsaWordId, word, word_lists, slot->words) {
        binding.words[index] = *word;
        fill_slots(choices, found, binding, open);
    }
}

Bindings choices_all(const Choices *choices, uint32_t slots)
{
    Bindings found = {0};
    fill_slots(choices, &found, choices->binding, slots & ~choices->chosen);
    return found;
}

Bindings choices_valid(const Choices *choices, uint32_t slots)
{
    Bindings all = choices_all(choices, slots);
    Bindings valid = {0};
    VECTOR_EACH (const IsaBinding, binding, &all) {
        IsaBinding whole = *binding;
        if (isa_complete(choices->form, &whole, choices->chosen | slots, NULL))
            VECTOR_PUSH(choices->arena, &valid, *binding);
    }
    return valid;
}

Outcomes choices_outcomes(const Choices *choices, IsaExprId expression)
{
    Outcomes outcomes = {0};
    Bindings bindings = choices_valid(choices, isa_expr(expression)->slots);
    VECTOR_EACH (const IsaBinding, binding, &bindings) {
        int64_t value = isa_evaluate(expression, &(IsaContext){.binding = binding});
        uint32_t i = 0;
        while (i < outcomes.count && outcomes.items[i] != value)
            i++;
        if (i == outcomes.count)
            VECTOR_PUSH(choices->arena, &outcomes, value);
    }
    return outcomes;
}

IsaVerdict choices_decide(const Choices *choices, IsaExprId condition)
{
    if (isa_expr(condition)->names_facts)
        return ISA_UNDECIDED;
    unsigned seen = 0;
    Bindings bindings = choices_valid(choices, isa_expr(condition)->slots);
    VECTOR_EACH (const IsaBinding, binding, &bindings)
        seen |= 1U << isa_decide(condition, &(IsaContext){.binding = binding});
    if (seen == 1U << ISA_TRUE)
        return ISA_TRUE;
    return seen & ~(1U << ISA_FALSE) ? ISA_UNDECIDED : ISA_FALSE;
}

// The words that `binding` has in `slots`: ".v8.f32".
static const char *spell(const Choices *choices, const IsaBinding *binding, uint32_t slots)
{
    Text words = {.arena = choices->arena};
    for (unsigned i = 0; i < choices->form->slots.count; i++)
        if (slots >> i & 1 && binding->words[i])
            text_format(&words, ".%s", isa_word_name(binding->words[i]));
    return text_string(&words);
}

static const char *name_slots(const Choices *choices, uint32_t slots)
{
    Strings names = {0};
    for (unsigned i = 0; i < choices->form->slots.count; i++) {
        const char *name = isa_text(isa_slot(choices->form, i)->name);
        if (slots >> i & 1)
            VECTOR_PUSH(choices->arena, &names, string_format(choices->arena, ".%s", name));
    }
    return string_join(choices->arena, &names, "or");
}

// Lists the spellings for which a condition about modifiers holds.
static const char *describe_spellings(const Choices *choices, IsaExprId condition)
{
    Arena *arena = choices->arena;
    uint32_t slots = isa_expr(condition)->slots & ~choices->chosen;
    Bindings bindings = choices_valid(choices, slots);
    Strings holding = {0};
    bool holds_without = false;
    bool holds_for_all = true;
    VECTOR_EACH (const IsaBinding, binding, &bindings) {
        const char *words = spell(choices, binding, slots);
        bool holds = isa_evaluate(condition, &(IsaContext){.binding = binding});
        if (!*words)
            holds_without = holds;
        else if (holds)
            VECTOR_PUSH(arena, &holding, words);
        else
            holds_for_all = false;
    }
    if (holds_for_all && holding.count > 1)
        return string_format(arena, "any %s", name_slots(choices, slots));
    if (holding.count > LONGEST_LIST) {
        holding.items[LONGEST_LIST - 2] = "the like";
        holding.count = LONGEST_LIST - 1;
    }
    if (holds_without)
        VECTOR_PUSH(arena, &holding, string_format(arena, "no %s", name_slots(choices, slots)));
    return string_join(arena, &holding, "or");
}

static const char *name_operands(const Choices *choices, uint32_t ids)
{
    Strings names = {0};
    ISA_EACH (IsaRange, operands, signatures, choices->form->signatures) {
        ISA_EACH (IsaOperand, operand, operands, *operands) {
            if (ids >> operand->id & 1)
                VECTOR_PUSH(choices->arena, &names, isa_text(operand->name));
            ids &= ~(1U << operand->id);
        }
    }
    return string_join(choices->arena, &names, "and");
}

static const char *describe_operands(const Choices *choices, const IsaExpr *condition)
{
    static const char *const FORMS[ISA_PROPERTY_COUNT] = {
        [ISA_IS_PRESENT] = "the operand",
        [ISA_IS_CONSTANT] = "a constant as",
        [ISA_IS_REGISTER] = "a register as",
        [ISA_IS_VARIABLE] = "a variable as",
        [ISA_IS_SINK] = "_ as",
        [ISA_IS_VECTOR] = "a vector as",
        [ISA_IS_NEGATED] = "a sign on",
        [ISA_HAS_SELECTOR] = "a selector on",
        [ISA_HAS_OFFSET] = "an offset in",
    };
    const char *form = condition->op == ISA_OPERAND ? FORMS[condition->left] : NULL;
    return string_format(choices->arena, "%s %s", form ? form : "some choices of",
                         name_operands(choices, condition->operands));
}

const char *choices_describe(const Choices *choices, IsaExprId condition)
{
    const IsaExpr *expr = isa_expr(condition);
    uint32_t open = expr->slots & ~choices->chosen;
    bool is_about_modifiers = !expr->is_per_statement && !expr->names_facts;
    if ((expr->op == ISA_AND || expr->op == ISA_OR) &&
        (!is_about_modifiers ||
         !(isa_expr(expr->left)->slots & isa_expr(expr->right)->slots & open))) {
        if (choices_decide(choices, expr->left) != ISA_UNDECIDED)
            return choices_describe(choices, expr->right);
        if (choices_decide(choices, expr->right) != ISA_UNDECIDED)
            return choices_describe(choices, expr->left);
        return string_format(choices->arena, expr->op == ISA_AND ? "%s and %s" : "%s or %s",
                             choices_describe(choices, expr->left),
                             choices_describe(choices, expr->right));
    }
    if (expr->operands)
        return describe_operands(choices, expr);
    return is_about_modifiers ? describe_spellings(choices, condition) : "some modules";
}
