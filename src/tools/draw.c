#include "tools/draw.h"

#include <inttypes.h>

#include "match/context.h"

enum { REGISTERS_OF_A_TYPE = 140, BINDING_ATTEMPTS = 20, STRAY_ODDS = 8, ODDITY_ODDS = 32 };

static const char *const REGISTER_STEMS[SCALAR_F64 + 1] = {
    [SCALAR_PRED] = "p", [SCALAR_B8] = "c",   [SCALAR_B16] = "h",  [SCALAR_B32] = "r",
    [SCALAR_B64] = "rd", [SCALAR_B128] = "q", [SCALAR_U16] = "us", [SCALAR_U32] = "u",
    [SCALAR_U64] = "ud", [SCALAR_S16] = "ss", [SCALAR_S32] = "s",  [SCALAR_S64] = "sd",
    [SCALAR_F16] = "hf", [SCALAR_F32] = "f",  [SCALAR_F64] = "fd", [SCALAR_F16X2] = "hh",
};

// Old modules cannot declare these, so they are drawn less often.
static const ScalarSet NEWER_SCALARS = 1U << SCALAR_F16X2 | 1U << SCALAR_B128;

// SplitMix64.
unsigned dice_roll(Dice *dice, size_t sides)
{
    uint64_t bits = dice->state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return sides ? (unsigned)((bits ^ bits >> 31) % sides) : 0;
}

const char *draw_register(Dice *dice, Scalar type)
{
    const char *stem = REGISTER_STEMS[type] ? REGISTER_STEMS[type] : REGISTER_STEMS[SCALAR_B8];
    return string_format(dice->arena, "%%%s%u", stem, ++dice->next_register % REGISTERS_OF_A_TYPE);
}

static Scalar draw_scalar(Dice *dice, ScalarSet scalars)
{
    // A predicate in place of a number, or the reverse, often crashes ptxas, which takes time.
    if (scalars >> SCALAR_PRED & 1 && dice_roll(dice, ODDITY_ODDS))
        scalars = scalars >> SCALAR_B32 & 1 ? scalars & ~(1U << SCALAR_PRED) : 1U << SCALAR_PRED;
    if (scalars & ~NEWER_SCALARS && dice_roll(dice, 4))
        scalars &= ~NEWER_SCALARS;
    Scalar scalar = SCALAR_B32;
    while (scalars && !(scalars >> (scalar = dice_roll(dice, SCALAR_F64 + 1)) & 1))
        continue;
    return scalar;
}

static const char *draw_constant(Dice *dice, unsigned sorts)
{
    static const char *const CONSTANTS[][3] = {{"0", "1", "32"},
                                               {"0f3F800000", "0f00000000", "0f3F000000"},
                                               {"1.0", "0.5", "0d3FE0000000000000"}};
    unsigned sort = 0;
    while (sorts && !(sorts >> (sort = dice_roll(dice, COUNT_OF(CONSTANTS))) & 1))
        continue;
    return DICE_PICK(dice, CONSTANTS[sort]);
}

static const char *draw_immediate(Dice *dice, IsaRange intervals)
{
    if (!intervals.count)
        return draw_constant(dice, ISA_CONSTANT_INTEGER);
    const IsaInterval *interval =
        &isa.intervals.items[intervals.first + dice_roll(dice, intervals.count)];
    int64_t steps = MIN((interval->high - interval->low) / interval->step, INT16_MAX);
    return string_format(dice->arena, "%" PRId64,
                         interval->low + interval->step * dice_roll(dice, (size_t)steps + 1));
}

// A pattern is literal characters and [ranges].
static const char *draw_selector(Dice *dice, const char *patterns)
{
    Strings choices = {0};
    for (Slice rest = slice_of(patterns); rest.length;)
        VECTOR_PUSH(dice->arena, &choices, slice_copy(dice->arena, slice_split(&rest, ' ')));
    if (!choices.count || dice_roll(dice, 3) == 0)
        return "";
    Text text = {.arena = dice->arena};
    text_append_char(&text, '.');
    for (const char *at = choices.items[dice_roll(dice, choices.count)]; *at; at++) {
        size_t length = *at == '[' ? strcspn(at, "]") : 0;
        if (length && at[2] == '-')
            text_append_char(&text, (char)(at[1] + dice_roll(dice, (size_t)(at[3] - at[1]) + 1)));
        else
            text_append_char(&text, at[length ? 1 + dice_roll(dice, length - 1) : 0]);
        at += length;
    }
    return text_string(&text);
}

static const char *draw_value(Dice *dice, const Expectation *expected)
{
    if (!expected->registers || (expected->constants && dice_roll(dice, 5) == 0))
        return draw_constant(dice, expected->constants);
    bool is_negated = expected->kind->flags & ISA_FLAG_NEGATE && dice_roll(dice, 4) == 0;
    const char *name = draw_register(dice, draw_scalar(dice, expected->registers));
    return string_format(dice->arena, "%s%s%s", is_negated ? "-" : "", name,
                         draw_selector(dice, isa_text(expected->kind->selectors)));
}

static const char *draw_special(Dice *dice, const IsaWord *type)
{
    const IsaSpecial *special = NULL;
    for (int attempt = 0; attempt < BINDING_ATTEMPTS; attempt++) {
        special = &isa.specials.items[dice_roll(dice, isa.specials.count)];
        if (isa_word(special->type)->bits == type->bits)
            break;
    }
    return string_format(dice->arena, "%s%s", isa_text(special->name),
                         special->vector_length ? ".y" : "");
}

static const char *variable_in(Space space)
{
    static const char *const VARIABLES[SPACE_COUNT] = {[SPACE_SHARED] = "svar",
                                                       [SPACE_CONST] = "cvar",
                                                       [SPACE_LOCAL] = "lvar",
                                                       [SPACE_PARAM] = "param0"};
    return VARIABLES[space] ? VARIABLES[space] : "gvar";
}

static const char *draw_address(Dice *dice, Space space)
{
    static const char *const OFFSETS[] = {"", "", "+16", "+-32"};
    bool is_narrow = space == SPACE_SHARED && dice_roll(dice, 2);
    const char *base = dice_roll(dice, 5) ? draw_register(dice, is_narrow ? SCALAR_B32 : SCALAR_B64)
                                          : variable_in(space);
    return string_format(dice->arena, "[%s%s]", base, DICE_PICK(dice, OFFSETS));
}

static const char *draw_operand(Dice *dice, const Expectation *expected);

static const char *draw_items(Dice *dice, const Expectation *expected)
{
    bool is_vector = expected->shape == ISA_SHAPE_VECTOR;
    uint32_t count =
        is_vector ? MAX(1, MIN(expected->count, REGISTERS_OF_A_TYPE)) : expected->item_count;
    Scalar type = draw_scalar(dice, expected->items->registers);
    Text text = {.arena = dice->arena};
    for (uint32_t i = 0; i < count; i++)
        text_format(&text, "%s%s", i ? ", " : "",
                    is_vector && expected->items->registers
                        ? draw_register(dice, type)
                        : draw_operand(dice, &expected->items[is_vector ? 0 : i]));
    return string_format(dice->arena, expected->shape == ISA_SHAPE_TUPLE ? "[%s]" : "{%s}",
                         text_string(&text));
}

static const char *draw_operand(Dice *dice, const Expectation *expected)
{
    switch (expected->shape) {
    case ISA_SHAPE_CHOICE:
        return expected->item_count
                   ? draw_operand(dice, &expected->items[dice_roll(dice, expected->item_count)])
                   : "0";
    case ISA_SHAPE_IMMEDIATE:
        return draw_immediate(dice, expected->kind->intervals);
    case ISA_SHAPE_SPECIAL:
        return draw_special(dice, isa_word(expected->word));
    case ISA_SHAPE_VARIABLE:
        return string_format(dice->arena, "%s%s", variable_in(isa_word(expected->word)->space),
                             dice_roll(dice, 3) ? "" : "+4");
    case ISA_SHAPE_FUNCTION:
    case ISA_SHAPE_CALL:
        return "callee";
    case ISA_SHAPE_LABEL:
    case ISA_SHAPE_TARGETS:
        return "done";
    case ISA_SHAPE_OPAQUE:
        return expected->count == SCALAR_SURFREF ? "surf0" : "tex0";
    case ISA_SHAPE_SINK:
        return "_";
    case ISA_SHAPE_ADDRESS:
        return draw_address(dice, isa_word(expected->word)->space);
    case ISA_SHAPE_VECTOR:
    case ISA_SHAPE_TUPLE:
    case ISA_SHAPE_GROUP:
        return draw_items(dice, expected);
    default:
        return draw_value(dice, expected);
    }
}

static IsaWordId draw_word(Dice *dice, const IsaSlot *slot)
{
    return isa.word_lists.items[slot->words.first + dice_roll(dice, slot->words.count)];
}

IsaWordId draw_kin(Dice *dice, IsaWordId word)
{
    uint32_t start = dice_roll(dice, isa.slots.count);
    for (uint32_t i = 0; i < isa.slots.count; i++) {
        const IsaSlot *slot = &isa.slots.items[(start + i) % isa.slots.count];
        if (slot->words.count > 1 && isa_slot_takes(slot, word))
            return draw_word(dice, slot);
    }
    return 0;
}

// Fills one slot with no regard for the rules, or with a word that it does not take.
static void stray(Dice *dice, const IsaForm *form, IsaBinding *binding)
{
    unsigned slot = dice_roll(dice, form->slots.count);
    IsaWordId word = draw_word(dice, isa_slot(form, slot));
    binding->words[slot] = dice_roll(dice, 3) ? draw_kin(dice, word) : word;
}

// Chooses every slot at random, then lets the rules decide more and more of them.
static void draw_binding(Dice *dice, const IsaForm *form, IsaBinding *binding,
                         const IsaContext *module)
{
    for (unsigned attempt = 0; attempt <= BINDING_ATTEMPTS; attempt++) {
        uint32_t fixed = 0;
        for (unsigned i = 0; i < form->slots.count; i++) {
            const IsaSlot *slot = isa_slot(form, i);
            bool is_empty =
                slot->is_optional && dice_roll(dice, slot->is_tolerated ? ODDITY_ODDS : 2);
            binding->words[i] = is_empty ? 0 : draw_word(dice, slot);
            if (dice_roll(dice, BINDING_ATTEMPTS) >= attempt)
                fixed |= 1U << i;
        }
        if (isa_complete(form, binding, fixed, module))
            return;
    }
}

Draft draw_statement(Dice *dice, const IsaOp *op, const Dialect *dialect)
{
    const IsaForm *form = isa_op_form(op, dice_roll(dice, op->forms.count));
    while (form->is_quirk && dice_roll(dice, ODDITY_ODDS))
        form = isa_op_form(op, dice_roll(dice, op->forms.count));
    IsaBinding binding = {0};
    IsaContext context = dialect_context(dialect);
    draw_binding(dice, form, &binding, &context);
    if (form->slots.count && dice_roll(dice, STRAY_ODDS) == 0)
        stray(dice, form, &binding);
    context.binding = &binding;

    Draft draft = {.op = op, .guard = "", .name = isa_text(op->name)};
    for (unsigned i = 0; i < form->slots.count; i++)
        if (binding.words[i])
            VECTOR_PUSH(dice->arena, &draft.modifiers, isa_word_name(binding.words[i]));
    Signatures signatures = signatures_resolve(dice->arena, form, &context, 0);
    const Signature *signature = &signatures.items[dice_roll(dice, signatures.count)];
    dice->next_register = 0;
    for (const Parameter *parameter = signature->parameters;
         parameter < signature->parameters + signature->count; parameter++)
        VECTOR_PUSH(dice->arena, &draft.operands,
                    string_format(dice->arena, "%s%s", parameter->flags & OPERAND_PIPED ? "|" : "",
                                  draw_operand(dice, &parameter->expected)));
    return draft;
}

const char *draft_text(Arena *arena, const Draft *draft)
{
    Text text = {.arena = arena};
    text_format(&text, "%s%s", draft->guard, draft->name);
    VECTOR_EACH (const char *, modifier, &draft->modifiers)
        text_format(&text, ".%s", *modifier);
    for (uint32_t i = 0; i < draft->operands.count; i++) {
        const char *operand = draft->operands.items[i];
        text_format(&text, "%s%s", i == 0 ? " " : operand[0] == '|' ? "" : ", ", operand);
    }
    text_append_char(&text, ';');
    return text_string(&text);
}

static void declare_registers(Text *text, Scalar type)
{
    text_format(text, ".reg .%s %%%s<%d>; ", scalar_name(type), REGISTER_STEMS[type],
                REGISTERS_OF_A_TYPE);
}

// Registers of the newer types are declared on the line that uses them, which gets the blame.
static void append_statement(Text *text, const char *statement)
{
    text_append_string(text, "{ ");
    for (Scalar type = SCALAR_PRED; type <= SCALAR_F64; type++)
        if (NEWER_SCALARS >> type & 1 &&
            strstr(statement, string_format(text->arena, "%%%s", REGISTER_STEMS[type])))
            declare_registers(text, type);
    text_format(text, "%s }\n", statement);
}

const char *draw_module(Arena *arena, PtxVersion version, const Target *target,
                        const Strings *statements, unsigned *first_line)
{
    Text text = {.arena = arena};
    text_format(&text, ".version %u.%u\n.target %s\n.address_size 64\n", VERSION_ARGS(version),
                target->name);
    text_append_string(&text, ".global .align 16 .b32 gvar[64];\n"
                              ".shared .align 16 .b32 svar[64];\n"
                              ".const .align 16 .b32 cvar[64];\n"
                              ".global .texref tex0;\n"
                              ".global .surfref surf0;\n"
                              ".func callee() { ret; }\n"
                              ".visible .entry kernel(.param .u64 param0) {\n"
                              ".local .align 16 .b32 lvar[64];\n"
                              ".reg .v2 .b32 %vr<4>; .reg .v4 .f32 %vf<4>;\n");
    for (Scalar type = SCALAR_PRED; type <= SCALAR_F64; type++)
        if (REGISTER_STEMS[type] && !(NEWER_SCALARS >> type & 1))
            declare_registers(&text, type);
    text_append_char(&text, '\n');
    *first_line = 1;
    for (const char *at = text_string(&text); (at = strchr(at, '\n')); at++)
        ++*first_line;
    VECTOR_EACH (const char *, statement, statements)
        append_statement(&text, *statement);
    text_append_string(&text, "done: ret;\n}\n");
    return text_string(&text);
}
