// Lane masks of 32 bits where the target's have 64. The tables say which operands are lane masks.
#include <inttypes.h>

#include "lint/wave/wave.h"
#include "match/fit.h"
#include "match/signature.h"

// How many copies and logical operations a mask is followed back through.
enum { FARTHEST_MASK = 4 };

static const char FULL_MASK[] = "0xffffffffffffffff";

static bool is_narrow_register(const Wave *wave, const Operand *operand)
{
    Scalar type = operand_register_type(operand);
    return type && scalar_bits(type) < wave->gpu->lane_mask_width;
}

// "shfl.sync", "bar.warp.sync"
static const char *synchronising_name(const Wave *wave)
{
    return string_format(wave->flow->arena, "%s.sync",
                         isa_text(wave->step->instruction->match->op->name));
}

static void offer_grouped_shuffle(Wave *wave, Diagnostic *diagnostic, const Operand *mask,
                                  const char *control)
{
    Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "name all lanes, and keep groups of 32 with c = %s",
                        control);
    Span written = shuffle_control(wave->step)->span;
    if (!slice_is(source_slice(fix->source, written), control))
        fix_replace(fix, written, control);
    fix_replace(fix, mask->span, FULL_MASK);
    wave_keep_groups(wave, fix);
}

// A vote has no width, so only its mask can keep the groups apart.
static void offer_group_mask(Wave *wave, Diagnostic *diagnostic, const Operand *mask)
{
    Span statement = wave->step->instruction->span;
    Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "name the 32 lanes of the thread's own group");
    fix_replace(
        fix, span_at(statement.start),
        "{ .reg .b32 group_start; .reg .b64 group_mask; mov.u32 group_start, %laneid; "
        "and.b32 group_start, group_start, 32; shl.b64 group_mask, 0xffffffff, group_start; ");
    fix_replace(fix, mask->span, "group_mask");
    fix_replace(fix, span_at(statement.end), " }");
    wave_keep_groups(wave, fix);
}

static void offer_full_mask(Wave *wave, Diagnostic *diagnostic, const Operand *mask)
{
    const char *control = shuffle_grouped_control(wave);
    if (control)
        diag_help(diagnostic,
                  "a wider mask does not port a 32-lane algorithm, since values then cross between "
                  "lanes 31 and 32; c = %s keeps two groups of 32",
                  control);
    else if (shuffle_control(wave->step))
        diag_help(diagnostic, "a wider mask does not port a 32-lane algorithm; bit 13 (0x2000) in "
                              "the operand c keeps two groups of 32");
    else
        diag_help(diagnostic,
                  "a wider mask does not port a 32-lane algorithm, since all 64 lanes then take "
                  "part; for groups of 32, pass 0xffffffff << (%%laneid & 32) in a .b64 register");
    if (!target_keeps_groups(wave->gpu))
        fix_replace(diag_fix(diagnostic, FIX_UNSAFE, "name all 64 lanes with %s", FULL_MASK),
                    mask->span, FULL_MASK);
    else if (control)
        offer_grouped_shuffle(wave, diagnostic, mask, control);
    else if (!shuffle_control(wave->step))
        offer_group_mask(wave, diagnostic, mask);
}

static RuleId member_mask_rule(const Wave *wave, const Operand *mask)
{
    if (!shuffle_control(wave->step))
        return RULE_WAVE_MEMBER_MASK;
    return mask->kind == OPERAND_INTEGER ? RULE_WAVE_SHUFFLE_MASK : RULE_WAVE_MASK_REGISTER;
}

static void check_member_mask(Wave *wave, const Operand *mask)
{
    const Target *gpu = wave->gpu;
    RuleId rule = member_mask_rule(wave, mask);
    uint64_t lanes;
    bool is_constant = wave_constant(wave, mask, &lanes);
    bool is_literal = mask->kind == OPERAND_INTEGER;
    bool is_narrow =
        is_literal ? is_constant && lanes <= UINT32_MAX : is_narrow_register(wave, mask);
    bool is_lower_half = is_constant && lanes == UINT32_MAX && gpu->warp_width > NVIDIA_WARP_WIDTH;
    if ((!is_narrow && !is_lower_half) || !target_applies(gpu, rule))
        return;
    Diagnostic *diagnostic =
        is_narrow
            ? diag_report(wave->diagnostics, rule, mask->span,
                          "%s needs a %u-bit member mask on %s%s, but %s %s 32 bits",
                          synchronising_name(wave), gpu->lane_mask_width, gpu->name,
                          target_has_observed(gpu, rule) ? "" : " (by analogy with a known error)",
                          wave_quote(wave, mask), is_literal ? "fits in" : "has")
            : diag_report(wave->diagnostics, rule, mask->span,
                          "%s holds 0xffffffff, which names only 32 of the %u lanes of %s",
                          wave_quote(wave, mask), gpu->warp_width, gpu->name);
    wave_note_origin(wave, diagnostic, mask);
    target_grade(gpu, diagnostic);
    // Its width is right, so no toolchain refuses it.
    if (!is_narrow)
        diagnostic->severity = MIN(diagnostic->severity, SEVERITY_WARNING);
    if (is_constant && (uint32_t)lanes == UINT32_MAX)
        offer_full_mask(wave, diagnostic, mask);
    else if (is_constant)
        diag_help(diagnostic,
                  "decide which of the 64 lanes take part; the same lanes in both groups of 32 "
                  "are %#" PRIx64,
                  (lanes & UINT32_MAX) | lanes << NVIDIA_WARP_WIDTH);
    else
        diag_help(diagnostic, "keep the mask in 64 bits from where it is made, or call the C "
                              "intrinsic; a wider mask alone does not port a 32-lane algorithm");
}

// The operand by which the step makes a lane mask that is too narrow, or NULL.
static const Operand *narrow_result(const Wave *wave, const Step *step)
{
    const Instruction *instruction = step->instruction;
    if (!instruction->match || instruction->match->signature->is_call)
        return NULL;
    const Parameter *parameter = instruction->match->signature->parameters;
    LIST_EACH (const Operand, operand, instruction->operands) {
        const Expectation *expected = &parameter++->expected;
        if (operand->flags & OPERAND_WRITTEN && expects_lane_mask(expected) &&
            is_narrow_register(wave, operand))
            return operand;
        const Expectation *special = expectation_find(expected, ISA_SHAPE_SPECIAL);
        if (special && operand->symbol && operand->symbol->special &&
            wide_mask_registers(operand->symbol->special->type, wave->gpu->lane_mask_width) &&
            isa_word(special->word)->bits < wave->gpu->lane_mask_width)
            return operand;
    }
    return NULL;
}

static void report_result(const Wave *wave, const Operand *result)
{
    const Target *gpu = wave->gpu;
    const char *opcode = wave->step->instruction->opcode->text;
    Diagnostic *diagnostic =
        result->flags & OPERAND_WRITTEN
            ? diag_report(wave->diagnostics, RULE_WAVE_MASK_RESULT, result->span,
                          "%s gives a mask of %u lanes on %s, but %s has 32 bits", opcode,
                          gpu->lane_mask_width, gpu->name, wave_quote(wave, result))
            : diag_report(wave->diagnostics, RULE_WAVE_MASK_RESULT, result->span,
                          "%s is a mask of %u lanes on %s, but %s reads at most 32 bits of it",
                          result->name->text, gpu->lane_mask_width, gpu->name, opcode);
    target_grade(gpu, diagnostic);
    diag_help(diagnostic, "get the mask in C, into an unsigned long long; a group of 32 lanes "
                          "takes its own half with mask >> (lane & 32)");
}

// The narrow mask that an operand of `step` is, or is cut from. NULL if there is none.
static const Operand *trace_mask(const Wave *wave, const Step *step, const Operand *operand,
                                 unsigned distance)
{
    Register *reg = flow_register(wave->flow, operand);
    const Definition *definition = reg ? flow_only_definition(wave->flow, reg, step) : NULL;
    if (!definition || !definition->step->instruction->match)
        return NULL;
    step = definition->step;
    const Operand *mask = narrow_result(wave, step);
    IsaOperation operation = step->instruction->match->operation;
    bool keeps_lanes = operation == ISA_COPIES || operation == ISA_ANDS || operation == ISA_ORS ||
                       operation == ISA_XORS || operation == ISA_INVERTS;
    LIST_EACH (const Operand, input, step->instruction->operands)
        if (!mask && keeps_lanes && distance < FARTHEST_MASK && input->flags & OPERAND_READ)
            mask = trace_mask(wave, step, input, distance + 1);
    return mask;
}

static void check_bit_search(const Wave *wave)
{
    const Instruction *instruction = wave->step->instruction;
    const Operand *searched = instruction->operands->next;
    const Operand *mask = trace_mask(wave, wave->step, searched, 0);
    if (!mask)
        return;
    Diagnostic *diagnostic = diag_report(wave->diagnostics, RULE_WAVE_MASK_RESULT, searched->span,
                                         "%s sees only 32 of the %u lanes of %s in the mask %s",
                                         instruction->opcode->text, wave->gpu->lane_mask_width,
                                         wave->gpu->name, wave_quote(wave, searched));
    diag_note_at(diagnostic, mask->span, "the mask is made here");
    target_grade(wave->gpu, diagnostic);
    diag_help(diagnostic, "keep the mask in 64 bits, and count with __popcll or __ffsll");
}

void wave_check_masks(Wave *wave)
{
    const Instruction *instruction = wave->step->instruction;
    const Signature *signature = instruction->match->signature;
    const Parameter *parameter = signature->parameters;
    LIST_EACH (const Operand, operand, signature->is_call ? NULL : instruction->operands)
        if (expects_lane_mask(&parameter++->expected) && operand->flags & OPERAND_READ)
            check_member_mask(wave, operand);
    if (!target_applies(wave->gpu, RULE_WAVE_MASK_RESULT))
        return;
    const Operand *result = narrow_result(wave, wave->step);
    if (result)
        report_result(wave, result);
    if (match_does(instruction->match, ISA_EFFECT_SEARCHES_BITS))
        check_bit_search(wave);
}
