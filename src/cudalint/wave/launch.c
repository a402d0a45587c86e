// Launches with more threads than the target's compiler assumes for a kernel without bounds.
#include <inttypes.h>

#include "cudalint/wave/survey.h"

typedef struct {
    Survey *survey;
    uint32_t limit;
    Map bounded; // the names of kernels that some declaration gives bounds
} Launches;

// A macro of a missing header may hide bounds too, so any call before the name counts.
static void find_bounded(Launches *launches)
{
    const CUnit *unit = launches->survey->unit;
    bool has_bounds = false;
    for (uint32_t at = 0; at < unit->token_count; at++) {
        const CToken *token = &unit->tokens[at];
        if (strchr(";{}", token->word)) {
            has_bounds = false;
        } else if (token[1].word == '(' && token->flags & TOKEN_NAME) {
            if (has_bounds)
                map_add(unit->arena, &launches->bounded, token->name->id);
            at = skip_token(unit, at + 1) - 1;
            has_bounds |= !token_is(token, "__cluster_dims__") &&
                          (token->word == WORD_ATTRIBUTE || token->word == WORD_IDENTIFIER) &&
                          unit->tokens[at + 1].flags & TOKEN_NAME;
        }
    }
}

static void check_launch(Launches *launches, CFunction *caller, const CFunction *kernel,
                         TokenRange block)
{
    Survey *survey = launches->survey;
    const Target *gpu = survey->gpu;
    if (survey->function != caller)
        survey_enter(survey, caller);
    uint32_t sizes[3];
    survey_block(survey, block, sizes);
    int64_t threads = (int64_t)sizes[0] * sizes[1] * sizes[2];
    if (threads <= launches->limit)
        return;
    Diagnostic *diagnostic = SURVEY_REPORT(
        survey, RULE_WAVE_LAUNCH_BOUNDS, block,
        "%s is launched with %" PRId64 " threads a block, but without launch bounds %s compiles it "
        "for at most %" PRIu32,
        kernel->name->text, threads, gpu->toolchain, launches->limit);
    uint32_t name = kernel->parameters.start - 2;
    note_at(diagnostic, unit_locate(survey->unit, &survey->tokens[name]),
            "the kernel is defined here");
    target_grade(gpu, diagnostic);
    if (threads > gpu->max_threads) {
        diag_help(diagnostic, "no bounds allow more than %" PRIu32 " threads", gpu->max_threads);
        return;
    }
    const char *bounds =
        string_format(survey->unit->arena, "__launch_bounds__(%" PRId64 ") ", threads);
    diag_help(diagnostic, "give the kernel %sor compile with --gpu-max-threads-per-block=%" PRId64,
              bounds, threads);
    Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "add %sto the kernel", bounds);
    fix_keep_if(diagnostic, survey->tokens[name].name == kernel->name &&
                                survey->tokens[name - 1].word != WORD_SCOPE &&
                                survey_insert(survey, fix, name, bounds));
}

static const CFunction *unbounded_kernel(const Launches *launches, uint32_t token)
{
    const CToken *name = &launches->survey->tokens[token];
    const CFunction *kernel =
        name->word == WORD_IDENTIFIER && !map_find(&launches->bounded, name->name->id)
            ? map_find(&launches->survey->unit->functions_by_name, name->name->id)
            : NULL;
    return kernel && kernel->is_kernel ? kernel : NULL;
}

static void check_function(Launches *launches, CFunction *function)
{
    const Survey *survey = launches->survey;
    Arguments call = {0}; // of the last function that takes a kernel, a grid and a block
    for (uint32_t at = function->body.start; at < function->body.end; at++) {
        const CToken *token = &survey->tokens[at];
        if (token[1].word == '(' &&
            (token_is(token, "hipLaunchKernelGGL") || token_is(token, "hipLaunchKernel") ||
             token_is(token, "cudaLaunchKernel")))
            call = survey_arguments(survey, inside(survey->unit, at + 1));
        const CFunction *kernel = unbounded_kernel(launches, at);
        if (!kernel)
            continue;
        TokenRange block = at < call.items[0].end
                               ? call.items[2]
                               : survey_chevrons(survey, at, function->body.end).items[1];
        if (block.start < block.end)
            check_launch(launches, function, kernel, block);
    }
}

void survey_launches(Survey *survey)
{
    uint32_t flagged = survey->request->toolchain->max_threads;
    Launches launches = {survey, flagged ? flagged : survey->gpu->max_threads_unbounded};
    find_bounded(&launches);
    VECTOR_EACH (CFunction *const, function, &survey->unit->functions)
        if (has_head(*function))
            check_function(&launches, *function);
}
