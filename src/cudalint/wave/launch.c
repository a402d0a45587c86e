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

// The threads of `128`, `dim3(32, 32)` or a variable that is set to one of these. 0 if unknown.
static int64_t count_threads(const Survey *survey, TokenRange block)
{
    const CDeclaration *variable = survey_sole_variable(survey, block);
    if (variable && variable->specifiers.end &&
        token_is(&survey->tokens[variable->specifiers.end - 1], "dim3")) {
        if (map_find(&survey->assigned, (uintptr_t)variable) ||
            variable->token < survey->function->body.start)
            return 0;
        block = variable->initializer;
    }
    uint32_t open = block.start + token_is(&survey->tokens[block.start], "dim3");
    if (is_opening(&survey->tokens[open]) && skip_token(survey->unit, open) == block.end)
        block = inside(survey->unit, open);
    Arguments sizes = survey_arguments(survey, block);
    int64_t threads = sizes.count && sizes.count < MOST_ARGUMENTS;
    for (uint32_t i = 0; threads && i < sizes.count; i++) {
        CValue size = survey_settled_value(survey, sizes.items[i]);
        threads *= size.is_known && size.value > 0 && size.value <= UINT16_MAX ? size.value : 0;
    }
    return threads;
}

static void check_launch(Launches *launches, CFunction *caller, const CFunction *kernel,
                         TokenRange block)
{
    Survey *survey = launches->survey;
    const Target *gpu = survey->gpu;
    if (survey->function != caller)
        survey_enter(survey, caller);
    int64_t threads = count_threads(survey, block);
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

// The block of kernel<<<grid, block>>>, or an empty range.
static TokenRange block_in_chevrons(const Survey *survey, uint32_t kernel, uint32_t end)
{
    const CToken *tokens = survey->tokens;
    uint32_t open =
        tokens[kernel + 1].word == '<' ? skip_angles(survey->unit, kernel + 1, end) : kernel + 1;
    if (!open || tokens[open].word != WORD_SHIFT_LEFT || tokens[open + 1].word != '<')
        return (TokenRange){0};
    uint32_t close = open;
    while (close < end && (tokens[close].word != WORD_SHIFT_RIGHT || tokens[close + 1].word != '>'))
        close = skip_token(survey->unit, close);
    return survey_arguments(survey, (TokenRange){open + 2, MIN(close, end)}).items[1];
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
                               : block_in_chevrons(survey, at, function->body.end);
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
