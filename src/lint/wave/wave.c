// What the rules for wider warps share: the constants in operands, and the edits that keep lane
// numbers within groups of 32.
#include "lint/wave/wave.h"

#include "check/edits.h"
#include "match/describe.h"

bool wave_constant(const Wave *wave, const Operand *operand, uint64_t *number)
{
    const Register *reg = flow_register(wave->flow, operand);
    if (reg && reg->symbol->is_given_constant && !reg->definition_count) {
        *number = (uint64_t)reg->symbol->given_value;
        return true;
    }
    Value value = flow_value(wave->flow, wave->step, operand);
    *number = value.number;
    return value_is_constant(&value);
}

const char *wave_quote(const Wave *wave, const Operand *operand)
{
    return quote_operand(wave->flow->arena, wave->diagnostics->source, operand);
}

void wave_note_origin(const Wave *wave, Diagnostic *diagnostic, const Operand *operand)
{
    Value value = flow_value(wave->flow, wave->step, operand);
    if (value_is_constant(&value) && value.origin && value.origin != operand)
        diag_note_at(diagnostic, value.origin->span, "%s gets its value here",
                     wave_quote(wave, operand));
}

static bool is_masked_next(const Step *step)
{
    const Instruction *next = step[1].instruction;
    return next && step[1].operation == ISA_ANDS &&
           next->operands->next->name == step->instruction->operands->name;
}

void wave_keep_groups(Wave *wave, Fix *fix)
{
    // In inline asm the C++ holds the lane numbers, and its rules port them.
    if (wave->has_ported_lanes || wave->flow->is_template)
        return;
    wave->has_ported_lanes = true;
    FLOW_EACH_STEP (step, wave->flow) {
        if (step->operation != ISA_COPIES || step->instruction->guard)
            continue;
        const Operand *result = step->instruction->operands, *value = result->next;
        Slice written = source_slice(fix->source, value->span);
        if (slice_is(written, "WARP_SZ"))
            fix_replace(fix, value->span, "32");
        else if (slice_is(written, "%laneid") && result->name && !is_masked_next(step))
            fix_append_statement(fix, step->instruction->span,
                                 string_format(fix->arena, "and.b32 %s, %s, 31;",
                                               result->name->text, result->name->text));
    }
}
