// The phrases that messages and the manual use for operands, modifiers and what a form expects.
#include "match/describe.h"

#include <ctype.h>
#include <inttypes.h>

enum { LONGEST_LIST = 16, LONGEST_QUOTE = 48 };

void word_list_add(Arena *arena, WordList *words, IsaWordId word)
{
    VECTOR_EACH (const IsaWordId, other, words)
        if (*other == word)
            return;
    VECTOR_PUSH(arena, words, word);
}

const char *describe_words(Arena *arena, const WordList *words)
{
    Strings names = {0};
    uint32_t shown = words->count > LONGEST_LIST ? LONGEST_LIST - 4 : words->count;
    for (uint32_t i = 0; i < shown; i++)
        VECTOR_PUSH(arena, &names, string_format(arena, ".%s", isa_word_name(words->items[i])));
    if (shown < words->count)
        VECTOR_PUSH(arena, &names, string_format(arena, "%u others", words->count - shown));
    return string_join(arena, &names, "or");
}

const char *describe_name(Arena *arena, IsaText name)
{
    char *words = string_copy(arena, isa_text(name));
    for (char *at = words; (at = strchr(at, '_'));)
        *at = ' ';
    return words;
}

const char *describe_slot(Arena *arena, const IsaSlot *slot)
{
    const char *name = describe_name(arena, slot->name);
    if (name[0] && name[1] == ' ')
        return string_format(arena, "%s for %c", name + 2, toupper((unsigned char)name[0]));
    return name;
}

// ptxas also takes .f16x2 registers for integers and predicates, but messages do not suggest that.
static ScalarSet usual_registers(const Expectation *expected)
{
    ScalarSet registers =
        expected->registers ? expected->registers : isa_word(expected->word)->registers;
    if (registers >> SCALAR_PRED & 1)
        registers =
            registers >> SCALAR_B32 & 1 ? registers & ~(1U << SCALAR_PRED) : 1U << SCALAR_PRED;
    TypeKind kind = isa_word(expected->word)->kind;
    bool is_integer =
        kind_is_integer(kind) || (registers >> SCALAR_U32 & 1 && !(registers >> SCALAR_F32 & 1));
    return is_integer ? registers & ~(1U << SCALAR_F16X2) : registers;
}

const char *describe_register_types(Arena *arena, const Expectation *expected)
{
    Strings names = {0};
    for (Scalar scalar = SCALAR_PRED; scalar < SCALAR_COUNT; scalar++)
        if (usual_registers(expected) >> scalar & 1)
            VECTOR_PUSH(arena, &names, string_format(arena, ".%s", scalar_name(scalar)));
    return string_join(arena, &names, "or");
}

const char *describe_register_widths(Arena *arena, const Expectation *expected)
{
    ScalarSet registers = usual_registers(expected);
    if (registers == 1U << SCALAR_PRED)
        return "predicate";
    Strings widths = {0};
    for (Scalar scalar = SCALAR_B8; scalar < SCALAR_COUNT; scalar++)
        if (registers >> scalar & 1)
            strings_add_once(arena, &widths, string_format(arena, "%u-bit", scalar_bits(scalar)));
    if (widths.count > 1 && expectation_find(expected, ISA_SHAPE_WIDE))
        return string_format(arena, "%s or wider", widths.items[0]);
    return string_join(arena, &widths, "or");
}

const char *describe_intervals(Arena *arena, IsaRange intervals)
{
    Strings parts = {0};
    ISA_EACH (IsaInterval, interval, intervals, intervals) {
        Text part = {.arena = arena};
        if (interval->step > 1)
            text_format(&part, "a multiple of %" PRId64 " from ", interval->step);
        text_format(&part, "%" PRId64, interval->low);
        if (interval->high > interval->low)
            text_format(&part, " to %" PRId64, interval->high);
        VECTOR_PUSH(arena, &parts, text_string(&part));
    }
    return string_join(arena, &parts, "or");
}

const char *with_article(Arena *arena, const char *noun)
{
    return string_format(arena, "%s %s", strchr("8Laeio", noun[0]) ? "an" : "a", noun);
}

static const char *describe_tuple(Arena *arena, const Expectation *expected)
{
    Text text = {.arena = arena};
    for (uint32_t i = 0; i < expected->item_count; i++)
        text_format(&text, "%s%s", i ? ", then " : "",
                    describe_expectation(arena, &expected->items[i]));
    return string_format(arena, "brackets around %s%s", text_string(&text),
                         expected->item_count > 1 ? "," : "");
}

static const char *describe_vector(Arena *arena, const Expectation *expected)
{
    Text text = {.arena = arena};
    text_format(&text, "%u register%s ", expected->count, plural(expected->count));
    if (expected->items->registers)
        text_format(&text, "(%s) ", describe_register_widths(arena, expected->items));
    text_append_string(&text, "in braces");
    return text_string(&text);
}

static const char *describe_shape(Arena *arena, const Expectation *expected)
{
    switch (expected->shape) {
    case ISA_SHAPE_IMMEDIATE:
        if (!expected->kind->intervals.count)
            return "an integer constant";
        return string_format(arena, "a constant (%s)",
                             describe_intervals(arena, expected->kind->intervals));
    case ISA_SHAPE_SPECIAL:
        return "a special register";
    case ISA_SHAPE_VARIABLE:
        return expected->word ? string_format(arena, "a .%s variable",
                                              space_name(isa_word(expected->word)->space))
                              : "a variable";
    case ISA_SHAPE_FUNCTION:
        return "a function";
    case ISA_SHAPE_LABEL:
        return "a label";
    case ISA_SHAPE_TARGETS:
        return "the label of a .branchtargets list";
    case ISA_SHAPE_OPAQUE:
        return string_format(arena, "a .%s variable", scalar_name(expected->count));
    case ISA_SHAPE_SINK:
        return "_";
    case ISA_SHAPE_ADDRESS:
        return "an address in brackets";
    case ISA_SHAPE_VECTOR:
        return describe_vector(arena, expected);
    case ISA_SHAPE_TUPLE:
        return describe_tuple(arena, expected);
    case ISA_SHAPE_GROUP:
        return string_format(arena, "%u elements in braces", expected->item_count);
    default:
        return "an operand";
    }
}

// Braces around one register add nothing to the register, and tuples take so many words that the
// first stands for all.
static bool is_worth_naming(const Expectation *choice, const Expectation *item)
{
    if (item->shape == ISA_SHAPE_VECTOR)
        return item->count != 1 || !choice->registers;
    return item->shape != ISA_SHAPE_TUPLE || item == expectation_find(choice, ISA_SHAPE_TUPLE);
}

static void collect_alternatives(Arena *arena, Strings *parts, const Expectation *expected)
{
    if (expected->shape == ISA_SHAPE_CHOICE) {
        for (uint32_t i = 0; i < expected->item_count; i++)
            if (is_worth_naming(expected, &expected->items[i]))
                collect_alternatives(arena, parts, &expected->items[i]);
        return;
    }
    if (expected->registers) {
        const char *widths = describe_register_widths(arena, expected);
        strings_add_once(arena, parts,
                         with_article(arena, string_format(arena, "%s register", widths)));
    }
    if (expected->constants & ISA_CONSTANT_INTEGER)
        strings_add_once(arena, parts, "an integer constant");
    else if (expected->constants)
        strings_add_once(arena, parts, "a floating-point constant");
    if (!expected->registers && !expected->constants)
        strings_add_once(arena, parts, describe_shape(arena, expected));
}

const char *describe_expectation(Arena *arena, const Expectation *expected)
{
    Strings parts = {0};
    collect_alternatives(arena, &parts, expected);
    return string_join(arena, &parts, "or");
}

const char *describe_signature(Arena *arena, const Signature *signature)
{
    Text text = {.arena = arena};
    for (uint32_t i = 0; i < signature->count; i++) {
        const Parameter *parameter = &signature->parameters[i];
        IsaShape shape = parameter->expected.shape;
        const char *name = isa_text(parameter->operand->name);
        if (i)
            text_append_string(&text, parameter->flags & OPERAND_PIPED ? "|" : ", ");
        if (shape == ISA_SHAPE_ADDRESS || shape == ISA_SHAPE_TUPLE)
            text_format(&text, "[%s]", name);
        else
            text_format(
                &text, shape == ISA_SHAPE_VECTOR || shape == ISA_SHAPE_GROUP ? "{%s}" : "%s", name);
    }
    return text_string(&text);
}

static const char *describe_symbol(Arena *arena, const Operand *operand)
{
    const Symbol *symbol = operand->symbol;
    switch (symbol ? symbol->kind : SYMBOL_BROKEN) {
    case SYMBOL_REGISTER:
        if (symbol->vector_length && !operand->selector)
            return string_format(arena, "a .v%u .%s register", symbol->vector_length,
                                 scalar_name(symbol->type));
        return string_format(arena, "a .%s register", scalar_name(symbol->type));
    case SYMBOL_SPECIAL:
        return symbol->vector_length && !operand->selector ? "a vector of special registers"
                                                           : "a special register";
    case SYMBOL_VARIABLE:
        return string_format(arena, "a .%s variable",
                             scalar_kind(symbol->type) == KIND_OPAQUE ? scalar_name(symbol->type)
                                                                      : space_name(symbol->space));
    case SYMBOL_FUNCTION:
        return "a function";
    case SYMBOL_LABEL:
        return "a label";
    case SYMBOL_BRANCH_TARGETS:
    case SYMBOL_CALL_TARGETS:
        return "a list of targets";
    case SYMBOL_PROTOTYPE:
        return "a prototype";
    default:
        return "not declared";
    }
}

const char *describe_operand(Arena *arena, const Operand *operand)
{
    switch ((OperandKind)operand->kind) {
    case OPERAND_NAME:
        return describe_symbol(arena, operand);
    case OPERAND_OFFSET:
        return "a sum";
    case OPERAND_ELEMENT:
        return operand->symbol && operand->symbol->is_array ? "an array element"
                                                            : "an index into what is no array";
    case OPERAND_INTEGER:
        return "an integer constant";
    case OPERAND_SINGLE:
        return "a 32-bit floating-point constant";
    case OPERAND_DOUBLE:
        return "a 64-bit floating-point constant";
    case OPERAND_SINK:
        return "the sink";
    case OPERAND_ADDRESS:
        return operand->item_count == 1
                   ? "an address"
                   : string_format(arena, "an address of %u parts", operand->item_count);
    case OPERAND_VECTOR:
        return string_format(arena, "a vector of %u", operand->item_count);
    default:
        return "a list in parentheses";
    }
}

const char *quote_operand(Arena *arena, const Source *source, const Operand *operand)
{
    Slice text = source_slice(source, operand->span);
    size_t shown = 0;
    while (shown < text.length && shown < LONGEST_QUOTE && text.bytes[shown] != '\n' &&
           text.bytes[shown] != '\r')
        shown++;
    return string_format(arena, "%.*s%s", (int)shown, text.bytes, shown < text.length ? "..." : "");
}
