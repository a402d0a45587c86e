// The slips that turn a drawn statement into a nearly valid one.
#include "tools/draw.h"

static void insert_at(Dice *dice, Strings *list, uint32_t index, const char *item)
{
    VECTOR_PUSH(dice->arena, list, item);
    memmove(&list->items[index + 1], &list->items[index], (list->count - 1 - index) * sizeof item);
    list->items[index] = item;
}

static void insert_any(Dice *dice, Strings *list, const char *item)
{
    insert_at(dice, list, dice_roll(dice, list->count + 1), item);
}

static const char *remove_any(Dice *dice, Strings *list)
{
    if (!list->count)
        return NULL;
    uint32_t index = dice_roll(dice, list->count--);
    const char *item = list->items[index];
    memmove(&list->items[index], &list->items[index + 1], (list->count - index) * sizeof item);
    return item;
}

static void replace_any(Dice *dice, Strings *list, const char *item)
{
    if (list->count)
        list->items[dice_roll(dice, list->count)] = item;
}

static const char *modifier_of(Dice *dice, const IsaOp *op)
{
    const IsaForm *form = isa_op_form(op, dice_roll(dice, op->forms.count));
    if (!form->slots.count)
        return "sync";
    IsaRange words = isa_slot(form, dice_roll(dice, form->slots.count))->words;
    return isa_word_name(isa.word_lists.items[words.first + dice_roll(dice, words.count)]);
}

static void add_modifier(Dice *dice, Draft *draft)
{
    insert_any(dice, &draft->modifiers, modifier_of(dice, draft->op));
}

static void add_foreign_modifier(Dice *dice, Draft *draft)
{
    const IsaOp *other = &isa.ops.items[dice_roll(dice, isa.ops.count)];
    insert_any(dice, &draft->modifiers, modifier_of(dice, other));
}

static void drop_modifier(Dice *dice, Draft *draft)
{
    remove_any(dice, &draft->modifiers);
}

static void move_modifier(Dice *dice, Draft *draft)
{
    const char *moved = remove_any(dice, &draft->modifiers);
    if (moved)
        insert_any(dice, &draft->modifiers, moved);
}

static void change_modifier(Dice *dice, Draft *draft)
{
    if (!draft->modifiers.count)
        return;
    const char **changed = &draft->modifiers.items[dice_roll(dice, draft->modifiers.count)];
    IsaWordId kin = draw_kin(dice, isa_find_word(slice_of(*changed)));
    *changed = kin ? isa_word_name(kin) : modifier_of(dice, draft->op);
}

// Ops that are near in the tables are alike, so one may have a form that only the other lists.
static void change_op(Dice *dice, Draft *draft)
{
    enum { REACH = 4 };
    size_t index = (size_t)(draft->op - isa.ops.items) + dice_roll(dice, 2 * REACH + 1);
    draft->name = isa_text(isa.ops.items[(index + isa.ops.count - REACH) % isa.ops.count].name);
}

static void misspell(Dice *dice, Draft *draft)
{
    uint32_t index = dice_roll(dice, draft->modifiers.count + 1);
    const char **word = index ? &draft->modifiers.items[index - 1] : &draft->name;
    int cut = 1 + (int)dice_roll(dice, strlen(*word));
    *word = string_format(dice->arena, "%.*s%s", cut, *word, *word + cut - 1);
}

static const char *any_register(Dice *dice)
{
    return draw_register(dice, SCALAR_PRED + dice_roll(dice, SCALAR_F64));
}

static void change_register(Dice *dice, Draft *draft)
{
    if (!draft->operands.count)
        return;
    const char **operand = &draft->operands.items[dice_roll(dice, draft->operands.count)];
    const char *at = strchr(*operand + dice_roll(dice, strlen(*operand)), '%');
    at = at ? at : strchr(*operand, '%');
    if (at)
        *operand = string_format(dice->arena, "%.*s%s%s", (int)(at - *operand), *operand,
                                 any_register(dice), at + strcspn(at, ".,+]}"));
}

static void change_operand_kind(Dice *dice, Draft *draft)
{
    static const char *const OPERANDS[] = {
        "%r9",        "%rd9",    "%p9",      "!%p9",    "%vr1",       "%vf1",     "{%r9}",
        "{%r8, %r9}", "[%r9]",   "[%rd9]",   "[gvar]",  "[svar]",     "gvar",     "svar",
        "%rd9+16",    "%tid.x",  "_",        "%laneid", "done",       "tex0",     "cvar+4",
        "gvar[1]",    "lvar",    "param0",   "%vr1.y",  "-%r9",       "%f9",      "%r9+1",
        "callee",     "WARP_SZ", "[%rd9+4]", "[64]",    "{%f8, %f9}", "{%r9, _}", "%clock64"};
    replace_any(dice, &draft->operands, DICE_PICK(dice, OPERANDS));
}

static void change_to_constant(Dice *dice, Draft *draft)
{
    static const char *const CONSTANTS[] = {
        "0",  "1",  "2",   "3",   "5",    "-1",  "-2",          "8",          "16",
        "17", "33", "255", "256", "1024", "1.0", "0x1ffffffff", "0f40000000", "0d4000000000000000"};
    replace_any(dice, &draft->operands, DICE_PICK(dice, CONSTANTS));
}

static void change_operand_count(Dice *dice, Draft *draft)
{
    if (dice_roll(dice, 2))
        remove_any(dice, &draft->operands);
    else
        insert_at(dice, &draft->operands, draft->operands.count, any_register(dice));
}

static void shorten_vector(Dice *dice, Draft *draft)
{
    VECTOR_EACH (const char *, operand, &draft->operands) {
        const char *close = strchr(*operand, '}');
        const char *comma = strrchr(*operand, ',');
        if (close && comma && comma > strchr(*operand, '{') && dice_roll(dice, 2)) {
            *operand =
                string_format(dice->arena, "%.*s%s", (int)(comma - *operand), *operand, close);
            return;
        }
    }
}

static void add_guard(Dice *dice, Draft *draft)
{
    static const char *const GUARDS[] = {"@%p9 ", "@!%p9 ", "@%r9 "};
    draft->guard = DICE_PICK(dice, GUARDS);
}

void draft_damage(Dice *dice, Draft *draft)
{
    static void (*const SLIPS[])(Dice *, Draft *) = {
        add_modifier,       add_modifier,         add_foreign_modifier,
        drop_modifier,      drop_modifier,        move_modifier,
        change_modifier,    change_modifier,      change_modifier,
        misspell,           change_register,      change_register,
        change_register,    shorten_vector,       change_operand_kind,
        change_to_constant, change_operand_count, add_guard,
        change_op,          change_operand_kind};
    DICE_PICK(dice, SLIPS)(dice, draft);
}
