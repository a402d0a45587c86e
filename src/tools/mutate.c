// The mutations that turn a generated statement into a nearly valid one.
#include "tools/generate.h"

static void insert_at(Random *random, Strings *list, uint32_t index, const char *item)
{
    VECTOR_PUSH(random->arena, list, item);
    memmove(&list->items[index + 1], &list->items[index], (list->count - 1 - index) * sizeof item);
    list->items[index] = item;
}

static void insert_any(Random *random, Strings *list, const char *item)
{
    insert_at(random, list, random_below(random, list->count + 1), item);
}

static const char *remove_any(Random *random, Strings *list)
{
    if (!list->count)
        return NULL;
    uint32_t index = random_below(random, list->count--);
    const char *item = list->items[index];
    memmove(&list->items[index], &list->items[index + 1], (list->count - index) * sizeof item);
    return item;
}

static void replace_any(Random *random, Strings *list, const char *item)
{
    if (list->count)
        list->items[random_below(random, list->count)] = item;
}

static const char *modifier_of(Random *random, const IsaOp *op)
{
    const IsaForm *form = isa_op_form(op, random_below(random, op->forms.count));
    if (!form->slots.count)
        return "sync";
    IsaRange words = isa_slot(form, random_below(random, form->slots.count))->words;
    return isa_word_name(isa.word_lists.items[words.first + random_below(random, words.count)]);
}

static void add_modifier(Random *random, Statement *sample)
{
    insert_any(random, &sample->modifiers, modifier_of(random, sample->op));
}

static void add_foreign_modifier(Random *random, Statement *sample)
{
    const IsaOp *other = &isa.ops.items[random_below(random, isa.ops.count)];
    insert_any(random, &sample->modifiers, modifier_of(random, other));
}

static void drop_modifier(Random *random, Statement *sample)
{
    remove_any(random, &sample->modifiers);
}

static void move_modifier(Random *random, Statement *sample)
{
    const char *moved = remove_any(random, &sample->modifiers);
    if (moved)
        insert_any(random, &sample->modifiers, moved);
}

static void change_modifier(Random *random, Statement *sample)
{
    if (!sample->modifiers.count)
        return;
    const char **changed = &sample->modifiers.items[random_below(random, sample->modifiers.count)];
    IsaWordId alternative = generate_alternative(random, isa_find_word(slice_of(*changed)));
    *changed = alternative ? isa_word_name(alternative) : modifier_of(random, sample->op);
}

// Ops that are near in the tables are alike, so one may have a form that only the other lists.
static void change_op(Random *random, Statement *sample)
{
    enum { REACH = 4 };
    size_t index = (size_t)(sample->op - isa.ops.items) + random_below(random, 2 * REACH + 1);
    sample->name = isa_text(isa.ops.items[(index + isa.ops.count - REACH) % isa.ops.count].name);
}

static void misspell(Random *random, Statement *sample)
{
    uint32_t index = random_below(random, sample->modifiers.count + 1);
    const char **word = index ? &sample->modifiers.items[index - 1] : &sample->name;
    int cut = 1 + (int)random_below(random, strlen(*word));
    *word = string_format(random->arena, "%.*s%s", cut, *word, *word + cut - 1);
}

static const char *any_register(Random *random)
{
    return generate_register(random, SCALAR_PRED + random_below(random, SCALAR_F64));
}

static void change_register(Random *random, Statement *sample)
{
    if (!sample->operands.count)
        return;
    const char **operand = &sample->operands.items[random_below(random, sample->operands.count)];
    const char *at = strchr(*operand + random_below(random, strlen(*operand)), '%');
    at = at ? at : strchr(*operand, '%');
    if (at)
        *operand = string_format(random->arena, "%.*s%s%s", (int)(at - *operand), *operand,
                                 any_register(random), at + strcspn(at, ".,+]}"));
}

static void change_operand_kind(Random *random, Statement *sample)
{
    static const char *const OPERANDS[] = {
        "%r9",        "%rd9",    "%p9",      "!%p9",    "%vr1",       "%vf1",     "{%r9}",
        "{%r8, %r9}", "[%r9]",   "[%rd9]",   "[gvar]",  "[svar]",     "gvar",     "svar",
        "%rd9+16",    "%tid.x",  "_",        "%laneid", "done",       "tex0",     "cvar+4",
        "gvar[1]",    "lvar",    "param0",   "%vr1.y",  "-%r9",       "%f9",      "%r9+1",
        "callee",     "WARP_SZ", "[%rd9+4]", "[64]",    "{%f8, %f9}", "{%r9, _}", "%clock64"};
    replace_any(random, &sample->operands, RANDOM_PICK(random, OPERANDS));
}

static void change_to_constant(Random *random, Statement *sample)
{
    static const char *const CONSTANTS[] = {
        "0",  "1",  "2",   "3",   "5",    "-1",  "-2",          "8",          "16",
        "17", "33", "255", "256", "1024", "1.0", "0x1ffffffff", "0f40000000", "0d4000000000000000"};
    replace_any(random, &sample->operands, RANDOM_PICK(random, CONSTANTS));
}

static void change_operand_count(Random *random, Statement *sample)
{
    if (random_below(random, 2))
        remove_any(random, &sample->operands);
    else
        insert_at(random, &sample->operands, sample->operands.count, any_register(random));
}

static void shorten_vector(Random *random, Statement *sample)
{
    VECTOR_EACH (const char *, operand, &sample->operands) {
        const char *close = strchr(*operand, '}');
        const char *comma = strrchr(*operand, ',');
        if (close && comma && comma > strchr(*operand, '{') && random_below(random, 2)) {
            *operand =
                string_format(random->arena, "%.*s%s", (int)(comma - *operand), *operand, close);
            return;
        }
    }
}

static void add_guard(Random *random, Statement *sample)
{
    static const char *const GUARDS[] = {"@%p9 ", "@!%p9 ", "@%r9 "};
    sample->guard = RANDOM_PICK(random, GUARDS);
}

void statement_mutate(Random *random, Statement *sample)
{
    static void (*const SLIPS[])(Random *, Statement *) = {
        add_modifier,       add_modifier,         add_foreign_modifier,
        drop_modifier,      drop_modifier,        move_modifier,
        change_modifier,    change_modifier,      change_modifier,
        misspell,           change_register,      change_register,
        change_register,    shorten_vector,       change_operand_kind,
        change_to_constant, change_operand_count, add_guard,
        change_op,          change_operand_kind};
    RANDOM_PICK(random, SLIPS)(random, sample);
}
