// Shuffles within groups of 32 whose guards test the lane's number in the whole warp.
#include "cudalint/wave/survey.h"

bool asm_reads_lane(const CAsm *statement)
{
    return statement->operands.count == 1 && strstr(statement->text.bytes, "%laneid") &&
           strchr(statement->text.bytes, ';') == strrchr(statement->text.bytes, ';');
}

bool survey_is_lane_wrapper(const Survey *survey, CFunction *function)
{
    enum { LONGEST_WRAPPER = 24 }; // in tokens
    if (function->body.end - function->body.start > LONGEST_WRAPPER)
        return false;
    unit_scan_body(survey->unit, function);
    return function->statements.count == 1 && asm_reads_lane(function->statements.items) &&
           survey->tokens[function->body.end - 3].word == WORD_RETURN;
}

bool survey_calls_for_lane(const Survey *survey, TokenRange call)
{
    const CToken *name = &survey->tokens[call.start];
    if (call.end != call.start + 3 || name->word != WORD_IDENTIFIER || name[1].word != '(' ||
        name[2].word != ')')
        return false;
    CFunction *callee = map_find(&survey->unit->functions_by_name, name->name->id);
    return callee ? survey_is_lane_wrapper(survey, callee) : token_is(name, "__lane_id");
}

// threadIdx.x % warpSize, tid & 63 and the like.
static bool is_remainder_by_warp(const Survey *survey, TokenRange range)
{
    uint32_t sign = range.start;
    while (sign < range.end && survey->tokens[sign].word != '%' && survey->tokens[sign].word != '&')
        sign = skip_token(survey->unit, sign);
    if (sign >= range.end || survey_operand_after(survey, sign).end != range.end)
        return false;
    TokenRange right = {sign + 1, range.end};
    const char *spelling = unit_spell(survey->unit, survey->unit->arena, right);
    if (survey->tokens[sign].word == '%')
        return string_equals(spelling, "warpSize") ||
               survey_equals(survey, right, survey->gpu->warp_width);
    return (string_starts_with(spelling, "(warpSize") && string_ends_with(spelling, "1)")) ||
           survey_equals(survey, right, survey->gpu->warp_width - 1);
}

bool survey_holds_lane(const Survey *survey, const CDeclaration *variable)
{
    bool is_changed = map_find(&survey->assigned, (uintptr_t)variable);
    VECTOR_EACH (const CAsm, statement, &survey->function->statements)
        if (asm_reads_lane(statement) &&
            survey_sole_variable(survey, statement->operands.items[0].expression) == variable)
            return !is_changed;
    return !is_changed && (survey_calls_for_lane(survey, variable->initializer) ||
                           is_remainder_by_warp(survey, variable->initializer));
}

static bool ends_comparison(const CToken *token)
{
    return strchr("(){};,?:=", token->word) || token->word == WORD_AND || token->word == WORD_OR ||
           token->word == WORD_RETURN;
}

// The comparison in which the token stands, with no operator on it but + and -. Empty if none.
static TokenRange comparison_around(const Survey *survey, uint32_t token)
{
    const CToken *name = &survey->tokens[token];
    for (int side = -1; side <= 1; side += 2)
        if (!ends_comparison(name + side) && !is_comparison(name + side) &&
            !strchr("+-", name[side].word))
            return (TokenRange){0};
    TokenRange range = one_token(token);
    bool compares = false;
    for (; !ends_comparison(&survey->tokens[range.start - 1]); range.start--)
        compares |= is_comparison(&survey->tokens[range.start - 1]);
    for (; !ends_comparison(&survey->tokens[range.end]); range.end++)
        compares |= is_comparison(&survey->tokens[range.end]);
    return compares ? range : (TokenRange){0};
}

// lane == 0 picks one lane of each group only if there is one group. lane < 32 picks a group.
static bool picks_lane_of_first_group(const Survey *survey, TokenRange comparison, uint32_t lane)
{
    bool is_first = lane == comparison.start;
    if ((!is_first && lane + 1 != comparison.end) ||
        !is_comparison(&survey->tokens[is_first ? lane + 1 : lane - 1]))
        return false;
    CValue other = survey_evaluate(survey, is_first ? (TokenRange){lane + 2, comparison.end}
                                                    : (TokenRange){comparison.start, lane - 1});
    uint8_t word = survey->tokens[is_first ? lane + 1 : lane - 1].word;
    bool is_equality = word == WORD_EQUAL || word == WORD_NOT_EQUAL;
    return other.is_known && other.value >= 0 && other.value < NVIDIA_WARP_WIDTH - !is_equality;
}

// The shuffle that the comparison guards, or NULL.
static const WarpCall *find_guarded(const Survey *survey, TokenRange comparison, uint32_t lane)
{
    const WarpCall *grouped = NULL;
    bool joins_groups = false;
    VECTOR_EACH (const WarpCall, call, &survey->calls) {
        joins_groups |= call->width > NVIDIA_WARP_WIDTH;
        if (call->width != NVIDIA_WARP_WIDTH)
            continue;
        const CDeclaration *hop = survey_sole_variable(survey, call->lane);
        if (hop && hop != survey_variable(survey, lane) && survey_mentions(survey, comparison, hop))
            return call;
        grouped = grouped ? grouped : call;
    }
    return !joins_groups && picks_lane_of_first_group(survey, comparison, lane) ? grouped : NULL;
}

static void report(Survey *survey, uint32_t lane, const WarpCall *shuffle)
{
    const Target *gpu = survey->gpu;
    const char *name = survey->tokens[lane].name->text;
    Diagnostic *diagnostic =
        SURVEY_REPORT(survey, RULE_WAVE_GROUP_GUARD, one_token(lane),
                      "%s goes up to %u on %s, but it guards a shuffle within groups of 32", name,
                      gpu->warp_width - 1, gpu->name);
    note_at(diagnostic, unit_locate(survey->unit, &survey->tokens[shuffle->name]),
            "for this shuffle, lane 32 is the first of its group");
    target_grade(gpu, diagnostic);
    const char *place = string_format(survey->unit->arena, "%s %% 32", name);
    Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "test the place in the group, %s", place);
    fix_keep_if(diagnostic, survey_replace(survey, fix, one_token(lane), place));
}

void survey_guards(Survey *survey)
{
    if (!survey_shuffle_of_width(survey, NVIDIA_WARP_WIDTH))
        return;
    TokenRange body = survey->function->body;
    for (uint32_t at = body.start; at < body.end; at++) {
        const CDeclaration *variable = survey_variable(survey, at);
        TokenRange comparison = variable ? comparison_around(survey, at) : (TokenRange){0};
        if (!comparison.end || !survey_holds_lane(survey, variable))
            continue;
        const WarpCall *shuffle = find_guarded(survey, comparison, at);
        if (shuffle)
            report(survey, at, shuffle);
    }
}
