// Runs the rules for a target that is no NVIDIA GPU on each instruction. The rules on barriers and
// on instructions that the toolchain may lack are here; masks.c and shuffle.c have the others.
#include <inttypes.h>

#include "lint/wave/wave.h"

static void check_barrier(const Wave *wave)
{
    const Target *gpu = wave->gpu;
    const Operand *threads = match_operand(wave->step->instruction, "threads");
    uint64_t count;
    if (!threads || !target_applies(gpu, RULE_WAVE_BARRIER_COUNT) ||
        !wave_constant(wave, threads, &count) || count % gpu->warp_width == 0)
        return;
    Diagnostic *diagnostic =
        diag_report(wave->diagnostics, RULE_WAVE_BARRIER_COUNT, threads->span,
                    "a barrier counts whole warps, which have %u threads on %s, but this one "
                    "waits for %" PRIu32,
                    gpu->warp_width, gpu->name, (uint32_t)count);
    wave_note_origin(wave, diagnostic, threads);
    target_grade(gpu, diagnostic);
    diag_help(diagnostic, "regroup the threads so that each party to the barrier is whole warps");
}

static void check_support(Wave *wave)
{
    const Target *gpu = wave->gpu;
    const Instruction *instruction = wave->step->instruction;
    const InstructionSupport *entry = target_support(gpu, name_slice(instruction->opcode));
    Support support = entry ? entry->support : SUPPORT_PRESUMED;
    Span span = instruction->opcode_span;
    Diagnostic *diagnostic = NULL;
    if (support == SUPPORT_REFUSED) {
        diagnostic = diag_report(wave->diagnostics, RULE_REFUSED_INSTRUCTION, span,
                                 "%.*s is refused by %s, as the profile %s records",
                                 SLICE_ARGS(entry->pattern), gpu->toolchain, gpu->name);
    } else if (support == SUPPORT_32_LANES && gpu->warp_width != NVIDIA_WARP_WIDTH &&
               target_applies(gpu, RULE_WAVE_FIXED_LAYOUT)) {
        diagnostic = diag_report(wave->diagnostics, RULE_WAVE_FIXED_LAYOUT, span,
                                 "%.*s is defined for warps of 32 lanes, but those of %s have %u",
                                 SLICE_ARGS(entry->pattern), gpu->name, gpu->warp_width);
        target_grade(gpu, diagnostic);
    } else if (support >= SUPPORT_UNKNOWN && gpu->takes_any_architecture &&
               map_add(wave->flow->arena, &wave->noted, (uintptr_t)entry)) {
        diag_report(wave->diagnostics, RULE_UNCONFIRMED_INSTRUCTION, span,
                    "it is not known whether %s takes %.*s", gpu->toolchain,
                    SLICE_ARGS(entry->pattern));
    }
    const Substitute *instead =
        diagnostic ? target_substitute(gpu, name_slice(instruction->opcode)) : NULL;
    if (instead)
        diag_help(diagnostic, "%s", instead->advice);
}

void lint_wave(const Lint *lint)
{
    const Target *gpu = lint->dialect->gpu;
    if (!target_has_own_rules(gpu))
        return;
    Wave wave = {lint->flow, gpu, lint->diagnostics};
    FLOW_EACH_STEP (step, lint->flow) {
        if (!step->instruction->match)
            continue;
        wave.step = step;
        check_support(&wave);
        if (gpu->lane_mask_width != NVIDIA_WARP_WIDTH)
            wave_check_masks(&wave);
        if (gpu->warp_width != NVIDIA_WARP_WIDTH) {
            wave_check_shuffle(&wave);
            check_barrier(&wave);
        }
    }
}
