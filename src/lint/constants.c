// Reports constants that are wider than their operand, and divisions by zero.
#include <inttypes.h>

#include "lint/families.h"

enum { TRUTH_TABLE_BITS = 8 };

// 0 if the operand has no width to exceed.
static unsigned constant_bits(const Lint *lint, const Expectation *expected)
{
    if (expects_lane_mask(expected))
        return lint->flow->warp_width;
    if (expected->shape == ISA_SHAPE_CHOICE) {
        for (uint32_t i = 0; i < expected->item_count; i++)
            if (expected->items[i].constants & ISA_CONSTANT_INTEGER)
                return constant_bits(lint, &expected->items[i]);
        return 0;
    }
    const IsaWord *type = isa_word(expected->word);
    return expected->constants & ISA_CONSTANT_INTEGER && type->kind != KIND_PREDICATE ? type->bits
                                                                                      : 0;
}

// ~x sets the bits above the operand's width, and dropping those loses nothing.
static bool loses_bits(int64_t value, unsigned bits)
{
    uint64_t upper = (uint64_t)value & ~low_bits(bits);
    return bits && upper && upper != ~low_bits(bits);
}

static void check_width(const Lint *lint, const Operand *constant, unsigned bits)
{
    if (constant->kind != OPERAND_INTEGER || constant->flags & OPERAND_UNKNOWN ||
        !loses_bits(constant->integer, bits))
        return;
    uint64_t kept = (uint64_t)constant->integer & low_bits(bits);
    diag_report(lint->diagnostics, RULE_TRUNCATED_CONSTANT, constant->span,
                "%s does not fit the %u bits of this operand, and becomes 0x%" PRIx64,
                lint_quote(lint, constant), bits, kept);
}

// mov packs two halves or four quarters, so the length chooses among the alternatives.
static const Expectation *element_expectation(const Expectation *expected, const Operand *vector)
{
    if (expected->shape == ISA_SHAPE_VECTOR)
        return expected->count == vector->item_count && expected->item_count ? expected->items
                                                                             : NULL;
    const Expectation *found = NULL;
    for (uint32_t i = 0; !found && expected->shape == ISA_SHAPE_CHOICE && i < expected->item_count;
         i++)
        found = element_expectation(&expected->items[i], vector);
    return found;
}

void constants_check_operand(const Lint *lint, const Step *step, const Operand *operand,
                             const Parameter *parameter)
{
    if (operand->kind == OPERAND_VECTOR) {
        LIST_EACH (const Operand, item, operand->items) {
            const Expectation *element = item->kind == OPERAND_INTEGER
                                             ? element_expectation(&parameter->expected, operand)
                                             : NULL;
            if (element)
                check_width(lint, item, constant_bits(lint, element));
        }
    } else if (step_does(step, EFFECT(APPLIES_TRUTH_TABLE)) &&
               operand == match_operand(step->instruction, "table")) {
        check_width(lint, operand, TRUTH_TABLE_BITS);
    } else {
        check_width(lint, operand, constant_bits(lint, &parameter->expected));
    }
}

void constants_check_divisor(const Lint *lint, const Step *step)
{
    const Operand *divisor = match_operand(step->instruction, "b");
    if (!(flow_hints(lint->flow, divisor) & HINT_FIXED))
        return;
    Value value = flow_value(lint->flow, step, divisor);
    if (!value_is_constant(&value) || value.number || !lint_can_run(lint, step))
        return;
    Diagnostic *diagnostic = diag_report(
        lint->diagnostics, RULE_DIVISION_BY_ZERO, divisor->span,
        "%s divides by zero, which gives an unspecified value and no fault", step_name(step));
    lint_note_origin(diagnostic, step, &value, "the divisor becomes 0 here");
}
