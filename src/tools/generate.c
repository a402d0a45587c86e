// Builds a random statement for an op: picks a form, fills its slots, and makes operands to match.
#include "tools/generate.h"

#include <inttypes.h>

#include "match/context.h"

enum { REGISTERS_OF_A_TYPE = 140, BINDING_ATTEMPTS = 20, STRAY_ODDS = 8, ODDITY_ODDS = 32 };

static const char *const REGISTER_STEMS[SCALAR_F64 + 1] = {
    [SCALAR_PRED] = "p", [SCALAR_B8] = "c",   [SCALAR_B16] = "h",  [SCALAR_B32] = "r",
    [SCALAR_B64] = "rd", [SCALAR_B128] = "q", [SCALAR_U16] = "us", [SCALAR_U32] = "u",
    [SCALAR_U64] = "ud", [SCALAR_S16] = "ss", [SCALAR_S32] = "s",  [SCALAR_S64] = "sd",
    [SCALAR_F16] = "hf", [SCALAR_F32] = "f",  [SCALAR_F64] = "fd", [SCALAR_F16X2] = "hh",
};

// Old modules cannot declare these, so they are generated less often.
static const ScalarSet NEWER_SCALARS = 1U << SCALAR_F16X2 | 1U << SCALAR_B128;

// SplitMix64.
unsigned random_below(Random *random, size_t limit)
{
    uint64_t bits = random->state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return limit ? (unsigned)((bits ^ bits >> 31) % limit) : 0;
}

const char *generate_register(Random *random, Scalar type)
{
    const char *stem = REGISTER_STEMS[type] ? REGISTER_STEMS[type] : REGISTER_STEMS[SCALAR_B8];
    return string_format(random->arena, "%%%s%u", stem,
                         ++random->next_register % REGISTERS_OF_A_TYPE);
}

static Scalar generate_scalar(Random *random, ScalarSet scalars)
{
    // A predicate in place of a number, or the reverse, often crashes ptxas, which takes time.
    if (scalars >> SCALAR_PRED & 1 && random_below(random, ODDITY_ODDS))
        scalars = scalars >> SCALAR_B32 & 1 ? scalars & ~(1U << SCALAR_PRED) : 1U << SCALAR_PRED;
    if (scalars & ~NEWER_SCALARS && random_below(random, 4))
        scalars &= ~NEWER_SCALARS;
    Scalar scalar = SCALAR_B32;
    while (scalars && !(scalars >> (scalar = random_below(random, SCALAR_F64 + 1)) & 1))
        continue;
    return scalar;
}

static const char *generate_constant(Random *random, unsigned sorts)
{
    static const char *const CONSTANTS[][3] = {{"0", "1", "32"},
                                               {"0f3F800000", "0f00000000", "0f3F000000"},
                                               {"1.0", "0.5", "0d3FE0000000000000"}};
    unsigned sort = 0;
    while (sorts && !(sorts >> (sort = random_below(random, COUNT_OF(CONSTANTS))) & 1))
        continue;
    return RANDOM_PICK(random, CONSTANTS[sort]);
}

static const char *generate_immediate(Random *random, IsaRange intervals)
{
    if (!intervals.count)
        return generate_constant(random, ISA_CONSTANT_INTEGER);
    const IsaInterval *interval =
        &isa.intervals.items[intervals.first + random_below(random, intervals.count)];
    int64_t steps = MIN((interval->high - interval->low) / interval->step, INT16_MAX);
    return string_format(random->arena, "%" PRId64,
                         interval->low + interval->step * random_below(random, (size_t)steps + 1));
}

// A pattern is literal characters and [ranges].
static const char *generate_selector(Random *random, const char *patterns)
{
    Strings choices = {0};
    for (Slice rest = slice_of(patterns); rest.length;)
        VECTOR_PUSH(random->arena, &choices, slice_copy(random->arena, slice_split(&rest, ' ')));
    if (!choices.count || random_below(random, 3) == 0)
        return "";
    Text text = {.arena = random->arena};
    text_append_char(&text, '.');
    for (const char *at = choices.items[random_below(random, choices.count)]; *at; at++) {
        size_t length = *at == '[' ? strcspn(at, "]") : 0;
        if (length && at[2] == '-')
            text_append_char(&text,
                             (char)(at[1] + random_below(random, (size_t)(at[3] - at[1]) + 1)));
        else
            text_append_char(&text, at[length ? 1 + random_below(random, length - 1) : 0]);
        at += length;
    }
    return text_string(&text);
}

static const char *generate_value(Random *random, const Expectation *expected)
{
    if (!expected->registers || (expected->constants && random_below(random, 5) == 0))
        return generate_constant(random, expected->constants);
    bool is_negated = expected->kind->flags & ISA_FLAG_NEGATE && random_below(random, 4) == 0;
    const char *name = generate_register(random, generate_scalar(random, expected->registers));
    return string_format(random->arena, "%s%s%s", is_negated ? "-" : "", name,
                         generate_selector(random, isa_text(expected->kind->selectors)));
}

static const char *generate_special(Random *random, const IsaWord *type)
{
    const IsaSpecial *special = NULL;
    for (int attempt = 0; attempt < BINDING_ATTEMPTS; attempt++) {
        special = &isa.specials.items[random_below(random, isa.specials.count)];
        if (isa_word(special->type)->bits == type->bits)
            break;
    }
    return string_format(random->arena, "%s%s", isa_text(special->name),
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

static const char *generate_address(Random *random, Space space)
{
    static const char *const OFFSETS[] = {"", "", "+16", "+-32"};
    bool is_narrow = space == SPACE_SHARED && random_below(random, 2);
    const char *base = random_below(random, 5)
                           ? generate_register(random, is_narrow ? SCALAR_B32 : SCALAR_B64)
                           : variable_in(space);
    return string_format(random->arena, "[%s%s]", base, RANDOM_PICK(random, OFFSETS));
}

static const char *generate_operand(Random *random, const Expectation *expected);

static const char *generate_items(Random *random, const Expectation *expected)
{
    bool is_vector = expected->shape == ISA_SHAPE_VECTOR;
    uint32_t count =
        is_vector ? MAX(1, MIN(expected->count, REGISTERS_OF_A_TYPE)) : expected->item_count;
    Scalar type = generate_scalar(random, expected->items->registers);
    Text text = {.arena = random->arena};
    for (uint32_t i = 0; i < count; i++)
        text_format(&text, "%s%s", i ? ", " : "",
                    is_vector && expected->items->registers
                        ? generate_register(random, type)
                        : generate_operand(random, &expected->items[is_vector ? 0 : i]));
    return string_format(random->arena, expected->shape == ISA_SHAPE_TUPLE ? "[%s]" : "{%s}",
                         text_string(&text));
}

static const char *generate_operand(Random *random, const Expectation *expected)
{
    switch (expected->shape) {
    case ISA_SHAPE_CHOICE:
        return expected->item_count
                   ? generate_operand(random,
                                      &expected->items[random_below(random, expected->item_count)])
                   : "0";
    case ISA_SHAPE_IMMEDIATE:
        return generate_immediate(random, expected->kind->intervals);
    case ISA_SHAPE_SPECIAL:
        return generate_special(random, isa_word(expected->word));
    case ISA_SHAPE_VARIABLE:
        return string_format(random->arena, "%s%s", variable_in(isa_word(expected->word)->space),
                             random_below(random, 3) ? "" : "+4");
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
        return generate_address(random, isa_word(expected->word)->space);
    case ISA_SHAPE_VECTOR:
    case ISA_SHAPE_TUPLE:
    case ISA_SHAPE_GROUP:
        return generate_items(random, expected);
    default:
        return generate_value(random, expected);
    }
}

static IsaWordId generate_word(Random *random, const IsaSlot *slot)
{
    return isa.word_lists.items[slot->words.first + random_below(random, slot->words.count)];
}

IsaWordId generate_alternative(Random *random, IsaWordId word)
{
    uint32_t start = random_below(random, isa.slots.count);
    for (uint32_t i = 0; i < isa.slots.count; i++) {
        const IsaSlot *slot = &isa.slots.items[(start + i) % isa.slots.count];
        if (slot->words.count > 1 && isa_slot_takes(slot, word))
            return generate_word(random, slot);
    }
    return 0;
}

// Fills one slot with no regard for the rules, or with a word that it does not take.
static void stray(Random *random, const IsaForm *form, IsaBinding *binding)
{
    unsigned slot = random_below(random, form->slots.count);
    IsaWordId word = generate_word(random, isa_slot(form, slot));
    binding->words[slot] = random_below(random, 3) ? generate_alternative(random, word) : word;
}

// Chooses every slot at random, then lets the rules decide more and more of them.
static void generate_binding(Random *random, const IsaForm *form, IsaBinding *binding,
                             const IsaContext *module)
{
    for (unsigned attempt = 0; attempt <= BINDING_ATTEMPTS; attempt++) {
        uint32_t fixed = 0;
        for (unsigned i = 0; i < form->slots.count; i++) {
            const IsaSlot *slot = isa_slot(form, i);
            bool is_empty =
                slot->is_optional && random_below(random, slot->is_tolerated ? ODDITY_ODDS : 2);
            binding->words[i] = is_empty ? 0 : generate_word(random, slot);
            if (random_below(random, BINDING_ATTEMPTS) >= attempt)
                fixed |= 1U << i;
        }
        if (isa_complete(form, binding, fixed, module))
            return;
    }
}

Statement generate_statement(Random *random, const IsaOp *op, const Dialect *dialect)
{
    const IsaForm *form = isa_op_form(op, random_below(random, op->forms.count));
    while (form->is_quirk && random_below(random, ODDITY_ODDS))
        form = isa_op_form(op, random_below(random, op->forms.count));
    IsaBinding binding = {0};
    IsaContext context = dialect_context(dialect);
    generate_binding(random, form, &binding, &context);
    if (form->slots.count && random_below(random, STRAY_ODDS) == 0)
        stray(random, form, &binding);
    context.binding = &binding;

    Statement sample = {.op = op, .guard = "", .name = isa_text(op->name)};
    for (unsigned i = 0; i < form->slots.count; i++)
        if (binding.words[i])
            VECTOR_PUSH(random->arena, &sample.modifiers, isa_word_name(binding.words[i]));
    Signatures signatures = signatures_resolve(random->arena, form, &context, 0);
    const Signature *signature = &signatures.items[random_below(random, signatures.count)];
    random->next_register = 0;
    for (const Parameter *parameter = signature->parameters;
         parameter < signature->parameters + signature->count; parameter++)
        VECTOR_PUSH(random->arena, &sample.operands,
                    string_format(random->arena, "%s%s",
                                  parameter->flags & OPERAND_PIPED ? "|" : "",
                                  generate_operand(random, &parameter->expected)));
    return sample;
}

const char *statement_text(Arena *arena, const Statement *sample)
{
    Text text = {.arena = arena};
    text_format(&text, "%s%s", sample->guard, sample->name);
    VECTOR_EACH (const char *, modifier, &sample->modifiers)
        text_format(&text, ".%s", *modifier);
    for (uint32_t i = 0; i < sample->operands.count; i++) {
        const char *operand = sample->operands.items[i];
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

const char *generate_module(Arena *arena, PtxVersion version, const Target *target,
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
