// Code that counts in 32 lanes beside a shuffle that spans the whole warp.
#include <ctype.h>

#include "cudalint/wave/survey.h"

enum { HALF_OF_32 = 16, MOST_ORIGINS = 16 };
// A fix can have edits all over its function, so only this many findings of one get fixes at a
// time.
enum { MOST_FIXED = 64 };

// The shuffle that makes the function's lanes count, here or in a function that it calls.
typedef struct {
    Survey *survey;
    uint32_t token;
    const char *name;
    uint32_t callee_shuffle; // its token, if it is in a function that this one calls
} ShuffleWitness;

static bool spans_warp(const Survey *survey, const WarpCall *call)
{
    return call->width == survey->gpu->warp_width;
}

static ShuffleWitness find_witness(Survey *survey)
{
    const WarpCall *own = survey_shuffle_of_width(survey, survey->gpu->warp_width);
    if (own)
        return (ShuffleWitness){survey, own->name, own->intrinsic->name};
    Map tried = {0};
    VECTOR_EACH (const CCall, call, &survey->function->calls) {
        CFunction *callee = unit_callee(survey->unit, call);
        if (!callee || !map_add(survey->unit->arena, &tried, (uintptr_t)callee) ||
            !survey_has_intrinsic(survey, callee))
            continue;
        Survey inner = *survey;
        survey_enter(&inner, callee);
        const WarpCall *shuffle = survey_shuffle_of_width(&inner, survey->gpu->warp_width);
        if (shuffle)
            return (ShuffleWitness){survey, call->token, callee->name->text, shuffle->name};
    }
    return (ShuffleWitness){0};
}

static Diagnostic *report(ShuffleWitness witness, TokenRange place, const char *assumption)
{
    Survey *survey = witness.survey;
    const Target *gpu = survey->gpu;
    survey->assumption_count++;
    Diagnostic *diagnostic =
        SURVEY_REPORT(survey, RULE_WAVE_ASSUMED_SIZE, place, "%s, but %s spans %u on %s",
                      assumption, witness.name, gpu->warp_width, gpu->name);
    note_at(diagnostic, unit_locate(survey->unit, &survey->tokens[witness.token]),
            !witness.callee_shuffle ? "this shuffle spans the whole warp"
                                    : "this call shuffles across the whole warp");
    target_grade(gpu, diagnostic);
    diag_help(diagnostic, "count in warpSize throughout, or keep two groups of 32 by giving every "
                          "shuffle a width of 32");
    survey_request_port(survey, diagnostic,
                        witness.callee_shuffle ? witness.callee_shuffle : witness.token);
    return diagnostic;
}

// A named constant has other uses, so replacing it in one place would mend nothing.
static bool is_literal(const Survey *survey, TokenRange range)
{
    for (uint32_t at = range.start; at < range.end; at++)
        if (survey->tokens[at].flags & (TOKEN_FROM_MACRO | TOKEN_NAME))
            return false;
    return true;
}

// Returns the fix, or NULL if there is none.
static Fix *offer_warp_size(const Survey *survey, Diagnostic *diagnostic, TokenRange number,
                            const char *text)
{
    if (target_keeps_groups(survey->gpu) || survey->assumption_count > MOST_FIXED ||
        !is_literal(survey, number))
        return NULL;
    Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "write %s", text);
    bool is_made = survey_replace(survey, fix, number, text);
    fix_keep_if(diagnostic, is_made);
    return is_made ? fix : NULL;
}

static bool comes_from_thread(const Survey *survey, TokenRange range, Map *seen)
{
    for (uint32_t at = range.start; at < range.end; at++) {
        const CDeclaration *variable = survey_variable(survey, at);
        if (token_is(&survey->tokens[at], "threadIdx") ||
            (variable && variable->token < at && seen->count < MOST_ORIGINS &&
             map_add(survey->unit->arena, seen, (uintptr_t)variable) &&
             !survey_holds_lane(survey, variable) &&
             comes_from_thread(survey, variable->initializer, seen)))
            return true;
    }
    return false;
}

static void find_lane_uses(Survey *survey)
{
    Arena *arena = survey->unit->arena;
    VECTOR_EACH (const WarpCall, call, &survey->calls)
        for (uint32_t at = call->lane.start; spans_warp(survey, call) && at < call->lane.end; at++)
            map_add(arena, &survey->choosers, at);
    for (uint32_t at = survey->function->body.start; at < survey->function->body.end; at++) {
        const CToken *token = &survey->tokens[at];
        bool is_tested = is_comparison(token - 1) || is_comparison(token + 1) ||
                         token[-1].word == '!' || map_find(&survey->choosers, at);
        const CDeclaration *variable = is_tested ? survey_variable(survey, at) : NULL;
        if (variable && variable->token < at)
            map_add(arena, &survey->tested, (uintptr_t)variable);
    }
}

// As opposed to the place of a bit in a word, which is worked out alike.
static bool serves_as_lane(const Survey *survey, const CDeclaration *variable)
{
    const char *name = survey->tokens[variable->token].name->text;
    return strstr(name, "lane") || strstr(name, "Lane") ||
           map_find(&survey->tested, (uintptr_t)variable);
}

static bool gives_lane(const Survey *survey, TokenRange whole, TokenRange left)
{
    if (map_find(&survey->choosers, left.end))
        return true;
    if (!comes_from_thread(survey, left, &(Map){0}))
        return false;
    while (survey->tokens[whole.start - 1].word == '(' && survey->tokens[whole.end].word == ')')
        whole = (TokenRange){whole.start - 1, whole.end + 1};
    const CToken *before = &survey->tokens[whole.start - 1];
    const CDeclaration *variable =
        before->word == '=' ? survey_variable(survey, whole.start - 2) : NULL;
    return variable ? serves_as_lane(survey, variable)
                    : is_comparison(&survey->tokens[whole.end]) || is_comparison(before) ||
                          before->word == '!';
}

// The number of the warp must follow that of the lane.
static void follow_with_quotients(const Survey *survey, Fix *fix, TokenRange dividend)
{
    enum { LOG_OF_32 = 5 };
    const char *spelling = unit_spell(survey->unit, survey->unit->arena, dividend);
    for (uint32_t at = survey->function->body.start; at < survey->function->body.end; at++) {
        uint8_t word = survey->tokens[at].word;
        if ((word != '/' && word != WORD_SHIFT_RIGHT) ||
            !is_literal(survey, (TokenRange){at, at + 2}) ||
            !survey_equals(survey, one_token(at + 1), word == '/' ? NVIDIA_WARP_WIDTH : LOG_OF_32))
            continue;
        TokenRange left = survey_operand_before(survey, at);
        bool stands_alone = word == '/' || (strchr("=([", survey->tokens[left.start - 1].word) &&
                                            strchr(";,)]", survey->tokens[at + 2].word));
        if (stands_alone &&
            string_equals(unit_spell(survey->unit, survey->unit->arena, left), spelling))
            survey_replace(survey, fix, (TokenRange){at, at + 2}, "/ warpSize");
    }
}

// x % 32 and x & 31.
static void check_remainder(ShuffleWitness witness, uint32_t sign)
{
    const Survey *survey = witness.survey;
    bool is_modulo = survey->tokens[sign].word == '%';
    TokenRange right = survey_operand_after(survey, sign);
    if (!survey_equals(survey, right, NVIDIA_WARP_WIDTH - !is_modulo))
        return;
    TokenRange left = survey_operand_before(survey, sign);
    TokenRange whole = {left.start, right.end};
    if (left.start == left.end || !gives_lane(survey, whole, left))
        return;
    Diagnostic *diagnostic = report(witness, whole, "this counts lanes as if a warp had 32");
    Fix *fix =
        offer_warp_size(survey, diagnostic, right, is_modulo ? "warpSize" : "(warpSize - 1)");
    if (fix)
        follow_with_quotients(survey, fix, left);
}

// hop < 32 or hop <= 16, where hop grows. Returns the bound, or an empty range.
static TokenRange find_bound(const Survey *survey, const CDeclaration *hop, uint32_t shuffle)
{
    for (uint32_t at = shuffle; at > hop->token; at--) {
        uint8_t word = survey->tokens[at].word;
        if ((word != '<' && word != WORD_LESS_EQUAL) || survey_variable(survey, at - 1) != hop)
            continue;
        TokenRange bound = survey_expression_from(survey, at + 1);
        if (survey_equals(survey, bound, word == '<' ? NVIDIA_WARP_WIDTH : HALF_OF_32))
            return bound;
    }
    return (TokenRange){0};
}

static void check_loop(ShuffleWitness witness, const CDeclaration *hop)
{
    static const char HALF[] = "warpSize / 2";
    const Survey *survey = witness.survey;
    TokenRange bound = find_bound(survey, hop, witness.token);
    Diagnostic *diagnostic;
    if (survey_equals(survey, hop->initializer, HALF_OF_32)) {
        diagnostic =
            report(witness, hop->initializer, "a reduction from distance 16 covers 32 lanes");
        offer_warp_size(survey, diagnostic, hop->initializer, HALF);
    } else if (bound.end) {
        diagnostic = report(witness, bound, "distances up to 16 cover 32 lanes");
        offer_warp_size(survey, diagnostic, bound,
                        survey->tokens[bound.start - 1].word == '<' ? "warpSize" : HALF);
    }
}

static bool is_hop(const Survey *survey, const WarpCall *call)
{
    return spans_warp(survey, call) && call->intrinsic->traits & INTRINSIC_IS_RELATIVE;
}

static const WarpCall *find_hop(const Survey *survey, int64_t distance)
{
    VECTOR_EACH (const WarpCall, call, &survey->calls)
        if (is_hop(survey, call) && survey_equals(survey, call->lane, distance))
            return call;
    return NULL;
}

static void check_distances(Survey *survey)
{
    // A step across the halves completes whatever stops at 32 lanes.
    if (find_hop(survey, NVIDIA_WARP_WIDTH))
        return;
    Map seen = {0};
    VECTOR_EACH (const WarpCall, call, &survey->calls) {
        const CDeclaration *hop =
            is_hop(survey, call) ? survey_sole_variable(survey, call->lane) : NULL;
        if (hop && map_find(&survey->assigned, (uintptr_t)hop) &&
            map_add(survey->unit->arena, &seen, (uintptr_t)hop))
            check_loop((ShuffleWitness){survey, call->name, call->intrinsic->name}, hop);
    }
    // Without the nearest hop it may be a transposition, which holds in either half.
    const WarpCall *widest = find_hop(survey, HALF_OF_32);
    if (widest && find_hop(survey, HALF_OF_32 / 2) && find_hop(survey, 1)) {
        ShuffleWitness witness = {survey, widest->name, widest->intrinsic->name};
        report(witness, widest->lane, "distances up to 16 cover 32 lanes");
    }
}

// WARP_SZ, kWarpSize, THREADS_PER_WARP, but not NUM_WARPS.
static bool names_warp_size(Arena *arena, Slice name)
{
    Text letters = {.arena = arena};
    for (size_t i = 0; i < name.length; i++)
        if (name.bytes[i] != '_')
            text_append_char(&letters, (char)tolower((unsigned char)name.bytes[i]));
    Slice plain = text_slice(&letters);
    return slice_ends_with(plain, "warpsize") || slice_ends_with(plain, "warpsz") ||
           slice_ends_with(plain, "threadsperwarp") || slice_ends_with(plain, "warpthreads");
}

// The constant is never edited: it also sizes things that have nothing to do with the hardware.
static void check_named_size(ShuffleWitness witness)
{
    const Survey *survey = witness.survey;
    if (survey_shuffle_of_width(survey, NVIDIA_WARP_WIDTH))
        return;
    for (uint32_t at = survey->function->body.start; at < survey->function->body.end; at++) {
        const CToken *token = &survey->tokens[at];
        bool has_name = token->word == WORD_IDENTIFIER ||
                        (token->word == WORD_NUMBER && token->flags & TOKEN_FROM_MACRO);
        if (!has_name || !survey_equals(survey, one_token(at), NVIDIA_WARP_WIDTH))
            continue;
        const char *name = survey_spell(survey, one_token(at));
        if (names_warp_size(survey->unit->arena, slice_of(name))) {
            report(witness, one_token(at),
                   string_format(survey->unit->arena, "%s is 32 lanes", name));
            return;
        }
    }
}

void survey_lanes(Survey *survey)
{
    ShuffleWitness witness = find_witness(survey);
    if (!witness.survey)
        return;
    find_lane_uses(survey);
    for (uint32_t at = survey->function->body.start; at < survey->function->body.end; at++)
        if (survey->tokens[at].word == '%' || survey->tokens[at].word == '&')
            check_remainder(witness, at);
    check_distances(survey);
    if (!witness.callee_shuffle && !survey->assumption_count)
        check_named_size(witness);
}
