// Runs the rules for 64 lanes over a unit, for each of its targets that calls for them.
#include "cudalint/wave/survey.h"

static bool may_use_warp(const Survey *survey, const CFunction *function)
{
    for (uint32_t at = function->body.start; at < function->body.end; at++)
        if (survey->tokens[at].word == WORD_THREAD_INDEX)
            return true;
    // Any function of the file itself may have a lane index to port.
    return survey_has_intrinsic(survey, function) ||
           (target_keeps_groups(survey->gpu) &&
            unit_source(survey->unit, &survey->tokens[function->body.start]) ==
                survey->request->base.source);
}

static void survey_target(const CudaUnit *checked, AsmResults *results, const Target *gpu)
{
    Survey survey = survey_create(checked, results->diagnostics, gpu);
    VECTOR_EACH (CFunction *const, function, &survey.unit->functions) {
        if (!has_head(*function) || !may_use_warp(&survey, *function))
            continue;
        survey_enter(&survey, *function);
        if (gpu->lane_mask_width != NVIDIA_WARP_WIDTH)
            survey_masks(&survey);
        if (gpu->warp_width != NVIDIA_WARP_WIDTH) {
            survey_lanes(&survey);
            survey_guards(&survey);
        }
        if (target_keeps_groups(gpu))
            groups_port_function(&survey);
    }
    if (target_keeps_groups(gpu))
        groups_offer_port(&survey);
    if (gpu->max_threads_unbounded < gpu->max_threads)
        survey_launches(&survey);
    VECTOR_EACH (Diagnostic *const, diagnostic, &survey.found.found)
        if (target_applies(gpu, (*diagnostic)->rule))
            results_add(results, *diagnostic, gpu);
}

void wave_check(CudaUnit *unit, AsmResults *results)
{
    const Targets *targets = &unit->request->base.targets;
    for (uint32_t i = 0; i < targets->count; i++) {
        const Target *gpu = targets->items[i];
        if (unit->syntax->targets & target_bit(i) && target_has_own_rules(gpu))
            survey_target(unit, results, gpu);
    }
}
