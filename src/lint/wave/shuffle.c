// The operand c of a shuffle. With 64 lanes its two fields, the clamp and the segment mask, each
// have a sixth bit.
#include "lint/wave/wave.h"

enum {
    CLAMP_FIELD = 0x003f,
    SEGMENT_FIELD = 0x3f00,
    SEGMENT_OF_32 = 0x2000, // keeps the halves of the warp apart
    LAST_OF_32 = 31,
};

const Operand *shuffle_control(const Step *step)
{
    return match_operand(step->instruction, "clamp");
}

static const char *grouped(const Wave *wave, uint64_t control)
{
    return string_format(wave->flow->arena, "%#x", (unsigned)(control | SEGMENT_OF_32));
}

const char *shuffle_grouped_control(const Wave *wave)
{
    const Operand *operand = shuffle_control(wave->step);
    uint64_t control;
    if (!operand || wave->gpu->warp_width == NVIDIA_WARP_WIDTH ||
        !wave_constant(wave, operand, &control))
        return NULL;
    return grouped(wave, control & (SEGMENT_FIELD | LAST_OF_32));
}

static void report_clamp(Wave *wave, const Operand *operand, uint64_t control)
{
    const Target *gpu = wave->gpu;
    Diagnostic *diagnostic =
        diag_report(wave->diagnostics, RULE_WAVE_SHUFFLE_CLAMP, operand->span,
                    "this shuffle is clamped at lane 31, but the lanes of %s go up to %u",
                    gpu->name, gpu->warp_width - 1);
    wave_note_origin(wave, diagnostic, operand);
    target_grade(gpu, diagnostic);
    const char *in_groups = grouped(wave, control);
    diag_help(diagnostic,
              "a higher clamp does not port a 32-lane algorithm; %s keeps it, in two groups of 32",
              in_groups);
    if (target_keeps_groups(gpu)) {
        Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "keep groups of 32 lanes with %s", in_groups);
        fix_replace(fix, operand->span, in_groups);
        wave_keep_groups(wave, fix);
    } else {
        fix_replace(diag_fix(diagnostic, FIX_UNSAFE, "span the whole warp with WARP_SZ-1"),
                    operand->span, "WARP_SZ-1");
    }
}

static void report_segment(Wave *wave, const Operand *operand, uint64_t control)
{
    Diagnostic *diagnostic = diag_report(
        wave->diagnostics, RULE_WAVE_SHUFFLE_SEGMENT, operand->span,
        "the segment mask in %#x lacks bit 13, so on %s lanes 32 to 63 read from lanes 0 to 31",
        (unsigned)control, wave->gpu->name);
    wave_note_origin(wave, diagnostic, operand);
    target_grade(wave->gpu, diagnostic);
    diag_help(diagnostic, "the bit keeps the size of the groups, but there are then twice as many "
                          "in a warp, which the code around the shuffle must expect");
    const char *widened = grouped(wave, control);
    fix_replace(diag_fix(diagnostic, FIX_UNSAFE, "write %s", widened), operand->span, widened);
}

void wave_check_shuffle(Wave *wave)
{
    const Operand *operand = shuffle_control(wave->step);
    uint64_t control;
    if (!operand || !wave_constant(wave, operand, &control))
        return;
    bool has_segments = control & SEGMENT_FIELD;
    if (!has_segments && (control & CLAMP_FIELD) == LAST_OF_32 &&
        target_applies(wave->gpu, RULE_WAVE_SHUFFLE_CLAMP))
        report_clamp(wave, operand, control);
    if (has_segments && !(control & SEGMENT_OF_32) &&
        target_applies(wave->gpu, RULE_WAVE_SHUFFLE_SEGMENT))
        report_segment(wave, operand, control);
}
