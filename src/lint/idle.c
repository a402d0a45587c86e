// Operands that cannot affect an instruction's result. Compilers leave such registers unwritten.
#include <assert.h>

#include "lint/families.h"

static bool is_constant(const Lint *lint, const Step *step, const Operand *operand,
                        uint64_t *number)
{
    Value value = flow_value(lint->flow, step, operand);
    *number = value.number;
    return value_is_constant(&value);
}

// A funnel shift by 0 takes nothing from `fill`, and one clamped at 32 takes nothing else.
static bool is_shifted_out(const Lint *lint, const Use *use, const Operand *fill)
{
    enum { WORD_BITS = 32 };
    const Instruction *instruction = use->step->instruction;
    const Operand *amount = match_operand(instruction, "amount");
    uint64_t bits;
    if (use->operand == amount || !is_constant(lint, use->step, amount, &bits))
        return false;
    bool wraps = string_equals(match_modifier(instruction->match, "mode"), "wrap");
    bits = wraps ? bits % WORD_BITS : MIN((uint32_t)bits, WORD_BITS);
    return bits == (use->operand == fill ? 0 : WORD_BITS);
}

// The inputs a, b and c give bits 2, 1 and 0 of the index into the table.
static bool is_outside_table(const Lint *lint, const Use *use)
{
    static const struct {
        char name[2];
        uint8_t step, where_clear;
    } INPUTS[] = {{"a", 4, 0x0f}, {"b", 2, 0x33}, {"c", 1, 0x55}};
    const Instruction *instruction = use->step->instruction;
    uint64_t table;
    if (!is_constant(lint, use->step, match_operand(instruction, "table"), &table))
        return false;
    for (size_t i = 0; i < COUNT_OF(INPUTS); i++)
        if (use->operand == match_operand(instruction, INPUTS[i].name))
            return !((table ^ table >> INPUTS[i].step) & INPUTS[i].where_clear);
    return false;
}

// x & 0, x * 0, x | -1, x ^ x and x - x.
static bool is_cancelled(const Lint *lint, const Use *use)
{
    const Step *step = use->step;
    const Operand *first = step->instruction->operands->next, *second = first->next;
    if (use->operand != first && use->operand != second)
        return false;
    const Operand *other = use->operand == first ? second : first;
    if (step->operation == ISA_XORS || step->operation == ISA_SUBTRACTS)
        return other->name == use->operand->name && other->flags == use->operand->flags;
    uint64_t number;
    return is_constant(lint, step, other, &number) &&
           number == (step->operation == ISA_ORS ? UINT64_MAX : 0);
}

static bool is_not_selected(const Lint *lint, const Use *use)
{
    const Instruction *instruction = use->step->instruction;
    uint64_t holds;
    return is_constant(lint, use->step, match_operand(instruction, "condition"), &holds) &&
           use->operand == match_operand(instruction, holds ? "b" : "a");
}

// A scale that is no constant is how a loop ignores the accumulator in its first turn.
static bool is_scaled_away(const Lint *lint, const Use *use)
{
    uint64_t scale;
    return use->operand->flags & OPERAND_WRITTEN &&
           (!is_constant(lint, use->step, match_operand(use->step->instruction, "scale_d"),
                         &scale) ||
            !scale);
}

bool use_is_idle(const Lint *lint, const Use *use)
{
    assert(use->step->instruction->match);
    const Step *step = use->step;
    if (use->operand == step->instruction->guard)
        return false;
    if (step_does(step, EFFECT(PINS_ACCUMULATOR)))
        return is_scaled_away(lint, use);
    if (step_does(step, EFFECT(APPLIES_TRUTH_TABLE)))
        return is_outside_table(lint, use);
    switch (step->operation) {
    case ISA_ANDS:
    case ISA_ORS:
    case ISA_XORS:
    case ISA_SUBTRACTS:
    case ISA_MULTIPLIES:
        return is_cancelled(lint, use);
    case ISA_SELECTS:
        return is_not_selected(lint, use);
    default:
        return funnel_fill(step) && is_shifted_out(lint, use, funnel_fill(step));
    }
}

const Operand *funnel_fill(const Step *step)
{
    return match_operand(step->instruction, "amount") ? match_operand(step->instruction, "fill")
                                                      : NULL;
}
