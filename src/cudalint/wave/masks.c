// Lane masks that C code passes, keeps or counts in 32 bits.
#include "cudalint/wave/survey.h"

enum { DEEPEST_PARENTHESES = 16 };

typedef struct {
    uint32_t origin;     // the token of the intrinsic that gave it
    uint32_t shifted_at; // the token from which on it holds the half that its author wants, or 0
} MaskVariable;

static bool is_narrow(const Survey *survey, CType type)
{
    return type.kind == CTYPE_INTEGER && !type.indirection &&
           8U * type.size < survey->gpu->lane_mask_width;
}

static bool gives_mask(const Survey *survey, uint32_t token)
{
    const Intrinsic *intrinsic = survey_intrinsic(survey, token);
    return intrinsic && intrinsic->traits & INTRINSIC_GIVES_MASK;
}

static bool holds_mask(const Survey *survey, uint32_t token)
{
    const MaskVariable *mask = map_find(&survey->masks, (uintptr_t)survey_variable(survey, token));
    return mask && (!mask->shifted_at || token < mask->shifted_at);
}

// The token of the ballot, or of the variable with one, that the expression combines bit for bit.
// 0 if there is none, or if it is shifted, cast or compared, which shows what its author wants.
static uint32_t find_mask(const Survey *survey, TokenRange range, unsigned depth)
{
    uint32_t found = 0;
    for (uint32_t at = range.start; at < range.end; at = skip_token(survey->unit, at)) {
        const CToken *token = &survey->tokens[at];
        bool follows_operand = at > range.start && !strchr("&|^~", token[-1].word);
        if (follows_operand && token[-1].word == ')' && !strchr("&|^.", token->word))
            return 0;
        if (token->word == '(' && !follows_operand && !found && depth < DEEPEST_PARENTHESES)
            found = find_mask(survey, inside(survey->unit, at), depth + 1);
        else if (!found && (gives_mask(survey, at) || holds_mask(survey, at)))
            found = at;
        else if (!(token->flags & TOKEN_NAME) && token->word != WORD_NUMBER &&
                 token->word != WORD_SCOPE && token->word != WORD_ARROW &&
                 !strchr("&|^~([.", token->word))
            return 0;
    }
    return found;
}

// The token of the intrinsic behind what find_mask() found.
static uint32_t origin_of(const Survey *survey, uint32_t mask)
{
    const MaskVariable *variable =
        map_find(&survey->masks, (uintptr_t)survey_variable(survey, mask));
    return variable ? variable->origin : mask;
}

// Whether the mask still has all its lanes. A narrow variable was reported where it got its value.
static bool is_whole(const Survey *survey, uint32_t mask)
{
    const CDeclaration *variable = survey_variable(survey, mask);
    return mask && (!variable || !is_narrow(survey, variable->value.type));
}

static Diagnostic *report_truncation(Survey *survey, TokenRange place, uint32_t mask,
                                     const char *holder, CType type)
{
    const Target *gpu = survey->gpu;
    uint32_t call = origin_of(survey, mask);
    Diagnostic *diagnostic = SURVEY_REPORT(survey, RULE_WAVE_BALLOT_VARIABLE, place,
                                           "%s gives a mask of %u lanes on %s, but %s has %u bits",
                                           survey->tokens[call].name->text, gpu->lane_mask_width,
                                           gpu->name, holder, 8U * type.size);
    target_grade(gpu, diagnostic);
    diag_help(diagnostic, "a wider variable does not port a 32-lane algorithm; a group of 32 takes "
                          "its own half with mask >> (lane & 32)");
    survey_request_port(survey, diagnostic, call);
    return diagnostic;
}

// The words of its type without the qualifiers, if they are all its own. Otherwise empty.
static TokenRange own_type(const Survey *survey, const CDeclaration *variable)
{
    const CToken *name = &survey->tokens[variable->token];
    TokenRange type = variable->specifiers;
    if (type.end != variable->token || variable->token < survey->function->body.start ||
        survey->tokens[survey_expression_from(survey, variable->token).end].word != ';' ||
        name[1].word == '[')
        return (TokenRange){0};
    while (type.start < type.end && survey->tokens[type.end - 1].word == WORD_CONST)
        type.end--;
    uint32_t start = type.end;
    for (uint8_t word; start > type.start; start--)
        if ((word = survey->tokens[start - 1].word) != WORD_IDENTIFIER && word != WORD_SCOPE &&
            (word < WORD_BOOL || word > WORD_VOID))
            break;
    return (TokenRange){start, type.end};
}

static void check_store(Survey *survey, TokenRange place, TokenRange value)
{
    uint32_t mask = find_mask(survey, value, 0);
    if (!mask)
        return;
    const CDeclaration *variable = survey_sole_variable(survey, place);
    CType type = variable ? variable->value.type : survey_evaluate(survey, place).type;
    uint32_t origin = origin_of(survey, mask);
    if (variable && type.kind != CTYPE_BOOL)
        MAP_OBTAIN(survey->unit->arena, &survey->masks, (uintptr_t)variable, MaskVariable)->origin =
            origin;
    if (!is_narrow(survey, type) || !is_whole(survey, mask))
        return;
    Diagnostic *diagnostic =
        report_truncation(survey, place, mask, survey_spell(survey, place), type);
    TokenRange words = variable ? own_type(survey, variable) : (TokenRange){0};
    if (words.start == words.end || target_keeps_groups(survey->gpu))
        return;
    Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "declare %s as unsigned long long",
                        survey->tokens[variable->token].name->text);
    fix_keep_if(diagnostic, survey_replace(survey, fix, words, "unsigned long long"));
}

// mask >>= 32, or mask = mask >> 32.
static void note_shift(Survey *survey, uint32_t sign)
{
    MaskVariable *mask = map_find(&survey->masks, (uintptr_t)survey_variable(survey, sign - 1));
    if (!mask || mask->shifted_at)
        return;
    uint32_t end = survey_expression_from(survey, sign + 1).end;
    for (uint32_t at = sign; at < end; at++)
        if (survey->tokens[at].word == WORD_SHIFT_RIGHT || token_is(&survey->tokens[at], ">>="))
            mask->shifted_at = end;
}

// The token after the lambda that starts with this bracket, or 0 if none does.
static uint32_t end_of_lambda(const Survey *survey, uint32_t bracket)
{
    const CToken *tokens = survey->tokens;
    if (tokens[bracket + 1].word == '[' ||
        (!strchr("=(,", tokens[bracket - 1].word) && tokens[bracket - 1].word != WORD_RETURN))
        return 0;
    uint32_t at = bracket;
    while (at < survey->function->body.end && !strchr("{};)", tokens[at].word))
        at = skip_token(survey->unit, at);
    return tokens[at].word == '{' ? skip_token(survey->unit, at) : 0;
}

static void check_return(Survey *survey, uint32_t keyword)
{
    const CFunction *function = survey->function;
    uint32_t mask = find_mask(survey, survey_expression_from(survey, keyword + 1), 0);
    CType type;
    if (is_whole(survey, mask) && function->name &&
        read_type(survey->unit, function->scope,
                  (TokenRange){function->start, function->parameters.start - 2}, &type) &&
        is_narrow(survey, type))
        report_truncation(
            survey, one_token(mask), mask,
            string_format(survey->unit->arena, "the result of %s", function->name->text), type);
}

static void check_cast(Survey *survey, uint32_t open)
{
    uint32_t call = skip_token(survey->unit, open);
    CType type;
    if (gives_mask(survey, call) &&
        read_type(survey->unit, survey->function->scope, inside(survey->unit, open), &type) &&
        is_narrow(survey, type))
        report_truncation(survey, (TokenRange){open, call}, call, "this cast", type);
}

// In the order of the text, so that a variable is known to hold a mask before it is used.
static void check_stores(Survey *survey)
{
    TokenRange body = survey->function->body;
    uint32_t statement = body.start;
    uint32_t lambda_end = 0; // a return before it is not the function's
    for (uint32_t at = body.start; at < body.end; at++) {
        const CToken *token = &survey->tokens[at];
        const CDeclaration *variable = survey_variable(survey, at);
        if (variable && variable->token == at) {
            check_store(survey, one_token(at), variable->initializer);
            at += token[1].word == '=';
        } else if (token->word == '=' || token_is(token, "&=") || token_is(token, "|=")) {
            bool is_plain = survey_variable(survey, at - 1) && token[-2].word != '*';
            check_store(survey, (TokenRange){is_plain ? at - 1 : statement, at},
                        survey_expression_from(survey, at + 1));
            note_shift(survey, at);
        } else if (token->word == WORD_UPDATE) {
            note_shift(survey, at);
        } else if (token->word == '[' && at >= lambda_end) {
            lambda_end = end_of_lambda(survey, at);
        } else if (token->word == WORD_RETURN && at >= lambda_end) {
            check_return(survey, at);
        } else if (token->word == '(') {
            check_cast(survey, at);
            if (token[-1].word == WORD_IF)
                statement = skip_token(survey->unit, at);
        } else if (strchr(";{}", token->word) || token->word == WORD_ELSE) {
            statement = at + 1;
        }
    }
}

static void offer_full_mask(Survey *survey, Diagnostic *diagnostic, const WarpCall *call)
{
    TokenRange mask = call->arguments.items[0];
    bool spans_warp = call->width == survey->gpu->warp_width;
    diag_help(diagnostic, "a wider mask does not port a 32-lane algorithm%s",
              spans_warp ? "; a width of 32 as the last argument keeps two groups of 32"
              : call->intrinsic->traits & INTRINSIC_SHUFFLES
                  ? "; each group must count its own lanes, as in lane % 32"
                  : "; 0xffffffffull << (lane & 32) keeps two groups of 32");
    if (target_keeps_groups(survey->gpu))
        return;
    Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "name all 64 lanes with ~0ull");
    fix_keep_if(diagnostic, survey_replace(survey, fix, mask, "~0ull"));
}

static void check_member_mask(Survey *survey, const WarpCall *call)
{
    const Target *gpu = survey->gpu;
    TokenRange mask = call->arguments.items[0];
    CValue value = survey_settled_value(survey, mask);
    bool is_full = value.is_known && value.value == UINT32_MAX;
    bool widens_itself = value.is_known && value.value == -1;
    // A narrow ballot is reported where it is stored.
    if ((!is_narrow(survey, value.type) && !is_full) || widens_itself || find_mask(survey, mask, 0))
        return;
    Diagnostic *diagnostic = SURVEY_REPORT(
        survey, RULE_WAVE_INTRINSIC_MASK, mask,
        "%s needs a %u-bit member mask on %s, but %s has only 32 bits", call->intrinsic->name,
        gpu->lane_mask_width, gpu->name, survey_spell(survey, mask));
    target_grade(gpu, diagnostic);
    survey_request_port(survey, diagnostic, call->name);
    if (is_full)
        offer_full_mask(survey, diagnostic, call);
    else
        diag_help(diagnostic, "decide which of the 64 lanes take part, and keep the mask in an "
                              "unsigned long long from where it is made");
}

static void check_bit_function(Survey *survey, const WarpCall *call)
{
    const Target *gpu = survey->gpu;
    uint32_t mask = find_mask(survey, call->arguments.items[0], 0);
    if (!mask)
        return;
    Diagnostic *diagnostic = SURVEY_REPORT(survey, RULE_WAVE_BALLOT_BITS, one_token(call->name),
                                           "%s takes 32 bits, but this is a mask of %u lanes on %s",
                                           call->intrinsic->name, gpu->lane_mask_width, gpu->name);
    target_grade(gpu, diagnostic);
    diag_help(diagnostic,
              "a wider function does not port a 32-lane algorithm; a group of 32 passes "
              "its own half, mask >> (lane & 32)");
    const char *wide = call->intrinsic->wide_name;
    if (!survey_request_port(survey, diagnostic, origin_of(survey, mask)) && wide)
        fix_keep_if(diagnostic,
                    survey_replace(survey, diag_fix(diagnostic, FIX_UNSAFE, "call %s", wide),
                                   one_token(call->name), wide));
}

void survey_masks(Survey *survey)
{
    if (!survey->calls.count)
        return;
    check_stores(survey);
    VECTOR_EACH (const WarpCall, call, &survey->calls) {
        if (call->arguments.count && call->intrinsic->traits & INTRINSIC_TAKES_MASK)
            check_member_mask(survey, call);
        if (call->arguments.count && call->intrinsic->traits & INTRINSIC_READS_32_BITS)
            check_bit_function(survey, call);
    }
}
