// Puts a form's operands into words: their usage line, and the kind of each.
#include "manual/operands.h"

#include <inttypes.h>

#include "match/describe.h"

static const IsaKind *first_item(const IsaKind *kind)
{
    return &isa.kinds.items[kind->items.first];
}

// A type that no modifier spells is known to users by its width.
static const char *name_type(Arena *arena, IsaWordId type)
{
    if (isa_word(type)->is_modifier)
        return string_format(arena, ".%s", isa_word_name(type));
    return describe_register_widths(arena, &(Expectation){.word = type});
}

static const char *describe_type(const Choices *choices, IsaExprId type)
{
    const IsaExpr *expr = isa_expr(type);
    Outcomes types = choices_outcomes(choices, type);
    if (expr->op == ISA_SLOT && types.count > 1)
        return string_format(choices->arena, ".%s",
                             isa_text(isa_slot(choices->form, (unsigned)expr->value)->name));
    Strings names = {0};
    VECTOR_EACH (const int64_t, word, &types)
        strings_add_once(choices->arena, &names, name_type(choices->arena, (IsaWordId)*word));
    return string_join(choices->arena, &names, "or");
}

static const char *describe_length(const Choices *choices, IsaExprId length)
{
    if (!length)
        return "1, 2 or 4";
    Outcomes lengths = choices_outcomes(choices, length);
    int64_t lowest = INT64_MAX;
    int64_t highest = 0;
    VECTOR_EACH (const int64_t, each, &lengths) {
        lowest = MIN(lowest, *each);
        highest = MAX(highest, *each);
    }
    if (lowest == highest)
        return string_format(choices->arena, "%" PRId64, lowest);
    return string_format(choices->arena, "%" PRId64 " %s %" PRId64, lowest,
                         lengths.count == 2 ? "or" : "to", highest);
}

static const char *describe_value(const Choices *choices, const IsaKind *kind, bool is_written)
{
    bool takes_constants = false;
    Outcomes types = choices_outcomes(choices, kind->argument);
    VECTOR_EACH (const int64_t, type, &types)
        takes_constants |= isa_word((IsaWordId)*type)->constants != 0;
    takes_constants &= !is_written && kind->shape != ISA_SHAPE_REGISTER;
    return string_format(
        choices->arena, "%s%s register%s%s%s", describe_type(choices, kind->argument),
        kind->shape == ISA_SHAPE_WIDE ? " or wider" : "",
        kind->flags & ISA_FLAG_NEGATE ? " (may be negated)" : "",
        kind->selectors ? " (may have a selector)" : "", takes_constants ? " or constant" : "");
}

static const char *describe_space(const Choices *choices, IsaExprId space, const char *noun)
{
    Outcomes spaces = choices_outcomes(choices, space);
    if (!space || spaces.count != 1)
        return noun;
    if (!spaces.items[0])
        return string_format(choices->arena, "generic %s", noun);
    return string_format(choices->arena, ".%s %s", isa_word_name((IsaWordId)spaces.items[0]), noun);
}

static const char *describe_kind(const Choices *choices, const IsaKind *kind, bool is_written);

static const char *describe_items(const Choices *choices, const IsaKind *kind, bool is_written)
{
    const char *separator = kind->shape == ISA_SHAPE_CHOICE ? ", or " : "; ";
    Text text = {.arena = choices->arena};
    ISA_EACH (IsaKind, item, kinds, kind->items) {
        IsaVerdict applies = choices_decide(choices, item->when);
        if (item->flags & ISA_FLAG_QUIRK || applies == ISA_FALSE)
            continue;
        text_format(&text, "%s%s", text.length ? separator : "",
                    describe_kind(choices, item, is_written));
        if (applies == ISA_UNDECIDED)
            text_format(&text, " (with %s)", choices_describe(choices, item->when));
    }
    return text_string(&text);
}

static const char *describe_kind(const Choices *choices, const IsaKind *kind, bool is_written)
{
    Arena *arena = choices->arena;
    switch ((IsaShape)kind->shape) {
    case ISA_SHAPE_CHOICE:
        return describe_items(choices, kind, is_written);
    case ISA_SHAPE_TUPLE:
        return string_format(arena, "[%s]", describe_items(choices, kind, is_written));
    case ISA_SHAPE_GROUP:
        return string_format(arena, "{%s}", describe_items(choices, kind, is_written));
    case ISA_SHAPE_VECTOR:
        return string_format(arena, "{%s x %s}", describe_length(choices, kind->argument),
                             describe_kind(choices, first_item(kind), is_written));
    case ISA_SHAPE_VALUE:
    case ISA_SHAPE_REGISTER:
    case ISA_SHAPE_WIDE:
        return describe_value(choices, kind, is_written);
    case ISA_SHAPE_CONSTANT:
        return string_format(arena, "%s constant", describe_type(choices, kind->argument));
    case ISA_SHAPE_ADDRESS:
        return describe_space(choices, kind->argument, "address");
    case ISA_SHAPE_VARIABLE:
        return describe_space(choices, kind->argument, "variable");
    case ISA_SHAPE_CALL:
        return "(results), function, (arguments); through a register, a prototype or targets last";
    default:
        break;
    }
    // The other shapes depend on no modifier, so they read as they do in messages.
    Expectation expected = {.kind = kind, .shape = kind->shape};
    if (kind->shape == ISA_SHAPE_OPAQUE)
        expected.count = (uint32_t)isa_expr(kind->argument)->value;
    Slice words = slice_of(describe_expectation(arena, &expected));
    if (slice_starts_with(words, "a ") || slice_starts_with(words, "an "))
        slice_split(&words, ' ');
    return words.bytes;
}

// Returns the name to show. One that another usage has for something else gets a number.
static const char *add_term(FormEntry *entry, const Choices *choices, const IsaOperand *operand)
{
    Text meaning = {.arena = choices->arena};
    if (operand->is_written)
        text_append_string(&meaning, operand->is_read ? "read and written: " : "written: ");
    if (choices_decide(choices, operand->condition) == ISA_UNDECIDED)
        text_format(&meaning, "only with %s: ", choices_describe(choices, operand->condition));
    text_append_string(
        &meaning, describe_kind(choices, &isa.kinds.items[operand->kind], operand->is_written));
    Term term = {isa_text(operand->name), text_string(&meaning)};
    unsigned number = 1;
    VECTOR_EACH (const Term, other, &entry->operands) {
        if (!string_equals(other->name, term.name))
            continue;
        if (string_equals(other->meaning, term.meaning))
            return term.name;
        term.name = string_format(choices->arena, "%s%u", isa_text(operand->name), ++number);
    }
    VECTOR_PUSH(choices->arena, &entry->operands, term);
    return term.name;
}

static void write_usage(Text *usage, const IsaOperand *operand, const char *name, bool is_optional)
{
    IsaShape shape = isa.kinds.items[operand->kind].shape;
    const char *separator = operand->is_piped ? "|" : ", ";
    bool has_brackets = shape == ISA_SHAPE_ADDRESS || shape == ISA_SHAPE_TUPLE;
    text_format(usage, "%s%s%s%s%s%s", is_optional ? "{" : "", usage->length ? separator : "",
                has_brackets ? "[" : "", name, has_brackets ? "]" : "", is_optional ? "}" : "");
}

uint32_t manual_add_operands(FormEntry *entry, const Choices *choices)
{
    uint32_t present = 0;
    ISA_EACH (IsaRange, operands, signatures, choices->form->signatures) {
        Text usage = {.arena = choices->arena};
        ISA_EACH (IsaOperand, operand, operands, *operands) {
            IsaVerdict is_present = choices_decide(choices, operand->condition);
            if (is_present == ISA_FALSE)
                continue;
            write_usage(&usage, operand, add_term(entry, choices, operand),
                        operand->is_optional || is_present == ISA_UNDECIDED);
            present |= 1U << operand->id;
        }
        strings_add_once(choices->arena, &entry->usages, text_string(&usage));
    }
    return present;
}
