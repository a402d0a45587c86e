#include "cudalint/wave/survey.h"

#include "host/cuda/arithmetic.h"

enum {
    SHUFFLE = INTRINSIC_SHUFFLES,
    RELATIVE_SHUFFLE = INTRINSIC_SHUFFLES | INTRINSIC_IS_RELATIVE,
    TAKES = INTRINSIC_TAKES_MASK,
    GIVES = INTRINSIC_GIVES_MASK,
};

static const Intrinsic INTRINSICS[] = {
    {"__shfl", SHUFFLE},
    {"__shfl_up", RELATIVE_SHUFFLE},
    {"__shfl_down", RELATIVE_SHUFFLE},
    {"__shfl_xor", RELATIVE_SHUFFLE},
    {"__shfl_sync", TAKES | SHUFFLE},
    {"__shfl_up_sync", TAKES | RELATIVE_SHUFFLE},
    {"__shfl_down_sync", TAKES | RELATIVE_SHUFFLE},
    {"__shfl_xor_sync", TAKES | RELATIVE_SHUFFLE},
    {"__any", INTRINSIC_ASKS_ANY},
    {"__all", INTRINSIC_ASKS_ALL},
    {"__all_sync", TAKES},
    {"__any_sync", TAKES},
    {"__uni_sync", TAKES},
    {"__syncwarp", TAKES},
    {"__reduce_add_sync", TAKES},
    {"__reduce_min_sync", TAKES},
    {"__reduce_max_sync", TAKES},
    {"__reduce_and_sync", TAKES},
    {"__reduce_or_sync", TAKES},
    {"__reduce_xor_sync", TAKES},
    {"__ballot_sync", TAKES | GIVES},
    {"__match_any_sync", TAKES | GIVES},
    {"__match_all_sync", TAKES | GIVES},
    {"__ballot", GIVES},
    {"__match_any", GIVES},
    {"__match_all", GIVES},
    {"__activemask", GIVES},
    {"__popc", INTRINSIC_READS_32_BITS, "__popcll"},
    {"__ffs", INTRINSIC_READS_32_BITS, "__ffsll"},
    {"__clz", INTRINSIC_READS_32_BITS},
    {"__brev", INTRINSIC_READS_32_BITS},
    {"__fns", INTRINSIC_READS_32_BITS},
};

const Intrinsic *survey_intrinsic(const Survey *survey, uint32_t token)
{
    const CToken *name = &survey->tokens[token];
    return name->word == WORD_IDENTIFIER && name[1].word == '('
               ? map_find(&survey->intrinsics, name->name->id)
               : NULL;
}

const WarpCall *survey_shuffle_of_width(const Survey *survey, unsigned width)
{
    VECTOR_EACH (const WarpCall, call, &survey->calls)
        if (call->width == width)
            return call;
    return NULL;
}

Arguments survey_arguments(const Survey *survey, TokenRange list)
{
    Arguments arguments = {0};
    for (; list.start < list.end; arguments.count++) {
        uint32_t comma = find_comma(survey->unit, list.start, list.end);
        if (arguments.count < MOST_ARGUMENTS)
            arguments.items[arguments.count] = (TokenRange){list.start, comma};
        list.start = comma + 1;
    }
    return arguments;
}

// That of the last variable declared before the token, from which all visible ones can be reached.
static const CScope *scope_at(const Survey *survey, uint32_t token)
{
    const CFunction *function = survey->function;
    uint32_t before;
    BISECT(before, function->variables.count, i, function->variables.items[i]->token < token);
    return before ? function->variables.items[before - 1]->scope : function->scope;
}

CValue survey_evaluate(const Survey *survey, TokenRange range)
{
    return expression_evaluate(survey->unit, scope_at(survey, range.start), range);
}

CValue survey_settled_value(const Survey *survey, TokenRange range)
{
    CValue value = survey_evaluate(survey, range);
    const CDeclaration *variable = survey_sole_variable(survey, range);
    if (value.is_known || !variable || variable->token < survey->function->body.start ||
        variable->token >= survey->function->body.end ||
        map_find(&survey->assigned, (uintptr_t)variable))
        return value;
    return cvalue_convert(survey_evaluate(survey, variable->initializer), value.type);
}

bool survey_equals(const Survey *survey, TokenRange range, int64_t number)
{
    CValue value = survey_settled_value(survey, range);
    return value.is_known && value.value == number;
}

Arguments survey_chevrons(const Survey *survey, uint32_t kernel, uint32_t end)
{
    const CToken *tokens = survey->tokens;
    if (tokens[kernel].word != WORD_IDENTIFIER)
        return (Arguments){0};
    uint32_t open =
        tokens[kernel + 1].word == '<' ? skip_angles(survey->unit, kernel + 1, end) : kernel + 1;
    if (!open || tokens[open].word != WORD_SHIFT_LEFT || tokens[open + 1].word != '<')
        return (Arguments){0};
    uint32_t close = open;
    while (close < end && (tokens[close].word != WORD_SHIFT_RIGHT || tokens[close + 1].word != '>'))
        close = skip_token(survey->unit, close);
    return survey_arguments(survey, (TokenRange){open + 2, MIN(close, end)});
}

void survey_block(const Survey *survey, TokenRange block, uint32_t sizes[3])
{
    sizes[0] = sizes[1] = sizes[2] = 0;
    const CDeclaration *variable = survey_sole_variable(survey, block);
    if (variable && variable->specifiers.end &&
        token_is(&survey->tokens[variable->specifiers.end - 1], "dim3")) {
        if (map_find(&survey->assigned, (uintptr_t)variable) ||
            variable->token < survey->function->body.start)
            return;
        block = variable->initializer;
    }
    uint32_t open = block.start + token_is(&survey->tokens[block.start], "dim3");
    if (is_opening(&survey->tokens[open]) && skip_token(survey->unit, open) == block.end)
        block = inside(survey->unit, open);
    Arguments written = survey_arguments(survey, block);
    for (uint32_t i = 0; written.count && written.count <= 3 && i < 3; i++) {
        CValue size = i < written.count ? survey_settled_value(survey, written.items[i])
                                        : (CValue){.is_known = true, .value = 1};
        if (size.is_known && size.value > 0 && size.value <= UINT16_MAX)
            sizes[i] = (uint32_t)size.value;
    }
}

const CDeclaration *survey_variable(const Survey *survey, uint32_t token)
{
    const CToken *name = &survey->tokens[token];
    if (name->word != WORD_IDENTIFIER || name[-1].word == '.' || name[-1].word == WORD_ARROW)
        return NULL;
    const CDeclaration *found =
        unit_lookup(survey->unit, scope_at(survey, token + 1), name->name, token + 1);
    return found && found->kind == DECLARED_VARIABLE ? found : NULL;
}

const CDeclaration *survey_sole_variable(const Survey *survey, TokenRange range)
{
    return range.end == range.start + 1 ? survey_variable(survey, range.start) : NULL;
}

bool survey_mentions(const Survey *survey, TokenRange range, const CDeclaration *variable)
{
    for (uint32_t at = range.start; at < range.end; at++)
        if (survey->tokens[at].name == survey->tokens[variable->token].name &&
            survey_variable(survey, at) == variable)
            return true;
    return false;
}

TokenRange survey_expression_from(const Survey *survey, uint32_t start)
{
    uint32_t end = start;
    while (end < survey->function->body.end && !strchr(",;)]}", survey->tokens[end].word))
        end = skip_token(survey->unit, end);
    return (TokenRange){start, MIN(end, survey->function->body.end)};
}

TokenRange survey_operand_before(const Survey *survey, uint32_t sign)
{
    const CToken *tokens = survey->tokens;
    uint32_t start = sign - 1;
    if (tokens[start].word == ')') {
        while (start > survey->function->body.start &&
               (tokens[start].word != '(' || unit_partner(survey->unit, start) != sign - 1))
            start--;
        return (TokenRange){start, sign};
    }
    if (tokens[start].word != WORD_IDENTIFIER)
        return (TokenRange){sign, sign};
    return (TokenRange){tokens[start - 1].word == '.' ? start - 2 : start, sign};
}

TokenRange survey_operand_after(const Survey *survey, uint32_t sign)
{
    uint32_t end = skip_token(survey->unit, sign + 1);
    while (survey->tokens[end].word == WORD_SCOPE)
        end += 2;
    // In x & WARP - 1, the subtraction comes first.
    if (survey->tokens[sign].word == '&' && survey->tokens[end].word == '-')
        end = skip_token(survey->unit, end + 1);
    return (TokenRange){sign + 1, MIN(end, survey->function->body.end)};
}

const char *survey_spell(const Survey *survey, TokenRange range)
{
    enum { LONGEST_QUOTE = 40 };
    Location written = unit_locate_range(survey->unit, range);
    Slice text = source_slice(written.source, written.span);
    if (text.length > LONGEST_QUOTE || memchr(text.bytes, '\n', text.length))
        return "this one";
    return slice_copy(survey->unit->arena, text);
}

Diagnostics *survey_at(Survey *survey, TokenRange range)
{
    survey->found.source = unit_locate_range(survey->unit, range).source;
    return &survey->found;
}

// Whether the two tokens come out of one use of a macro.
static bool are_joined(const CToken *first, const CToken *second)
{
    return first->file != second->file || first->offset >= second->offset;
}

bool survey_replace(const Survey *survey, Fix *fix, TokenRange range, const char *text)
{
    const CToken *first = &survey->tokens[range.start];
    const CToken *last = &survey->tokens[range.end - 1];
    Location location = unit_locate_range(survey->unit, range);
    Slice written = source_slice(location.source, location.span);
    const char *after = written.bytes + written.length;
    bool has_arguments = last->flags & TOKEN_FROM_MACRO && after[strspn(after, " \t\r\n")] == '(';
    if (location.source != fix->source || are_joined(first - 1, first) ||
        are_joined(last, last + 1) || has_arguments || memchr(written.bytes, '#', written.length))
        return false;
    fix_replace(fix, location.span, text);
    return true;
}

bool survey_insert(const Survey *survey, Fix *fix, uint32_t before, const char *text)
{
    const CToken *token = &survey->tokens[before];
    if (token->flags & TOKEN_FROM_MACRO || unit_source(survey->unit, token) != fix->source)
        return false;
    fix_replace(fix, span_at(token->offset), text);
    return true;
}

static void add_call(Survey *survey, const Intrinsic *intrinsic, uint32_t name)
{
    TokenRange list = inside(survey->unit, name + 1);
    WarpCall call = {intrinsic, name, list.end, survey_arguments(survey, list)};
    if (intrinsic->traits & INTRINSIC_SHUFFLES) {
        uint32_t lane = intrinsic->traits & INTRINSIC_TAKES_MASK ? 2 : 1;
        if (call.arguments.count <= lane || call.arguments.count > lane + 2)
            return;
        call.lane = call.arguments.items[lane];
        call.has_width = call.arguments.count > lane + 1;
        TokenRange width = call.arguments.items[lane + 1];
        CValue value = call.has_width ? survey_settled_value(survey, width) : (CValue){0};
        bool is_whole = !call.has_width || (width.end == width.start + 1 &&
                                            token_is(&survey->tokens[width.start], "warpSize"));
        call.width = value.is_known ? value.value : is_whole ? survey->gpu->warp_width : 0;
    }
    VECTOR_PUSH(survey->unit->arena, &survey->calls, call);
}

static bool is_changed_at(const CToken *name)
{
    bool has_address_taken = name[-1].word == '&' && strchr("(,=", name[-2].word);
    return name[1].word == '=' || name[1].word == WORD_UPDATE || name[1].word == WORD_STEP ||
           name[-1].word == WORD_STEP || has_address_taken ||
           (name[1].word == '.' && (name[3].word == '=' || name[3].word == WORD_UPDATE));
}

void survey_enter(Survey *survey, CFunction *function)
{
    unit_scan_body(survey->unit, function);
    survey->function = function;
    memset(&survey->calls, 0, sizeof survey->calls);
    survey->assigned = survey->masks = survey->choosers = survey->tested = (Map){0};
    survey->assumption_count = 0;
    for (uint32_t at = function->body.start; at < function->body.end; at++) {
        const CToken *token = &survey->tokens[at];
        const CDeclaration *variable = token->word == WORD_IDENTIFIER && is_changed_at(token)
                                           ? survey_variable(survey, at)
                                           : NULL;
        if (variable && variable->token != at)
            map_add(survey->unit->arena, &survey->assigned, (uintptr_t)variable);
    }
    for (uint32_t at = function->body.start; at < function->body.end; at++) {
        const Intrinsic *intrinsic = survey_intrinsic(survey, at);
        if (intrinsic)
            add_call(survey, intrinsic, at);
    }
}

bool survey_has_intrinsic(const Survey *survey, const CFunction *function)
{
    for (uint32_t at = function->body.start; at < function->body.end; at++)
        if (survey_intrinsic(survey, at))
            return true;
    return false;
}

Survey survey_create(const CudaUnit *checked, const Diagnostics *asm_findings, const Target *gpu)
{
    CUnit *unit = checked->syntax;
    Survey survey = {checked->request, asm_findings, unit,
                     unit->tokens,     gpu,          {.arena = asm_findings->arena}};
    survey.port.edits =
        (Fix){.arena = asm_findings->arena, .source = checked->request->base.source};
    for (size_t i = 0; i < COUNT_OF(INTRINSICS); i++) {
        const Name *name = names_find(unit->names, slice_of(INTRINSICS[i].name));
        if (name)
            *map_slot(unit->arena, &survey.intrinsics, name->id) = (void *)&INTRINSICS[i];
    }
    return survey;
}
