// Ports a file to 64 lanes by keeping groups of 32: afterwards each half of a warp computes what a
// whole warp does on NVIDIA. Shuffles get a width, lane numbers and warpSize count within the
// group, and masks keep their 32 bits, being shifted to and from the group's half at each
// intrinsic.
//
// Half of these edits would be worse than none, so they form one fix, which all the findings of the
// file share. A function that already takes halves or crosses them is left as it is.
#include "cudalint/wave/survey.h"

#define SHIFT_MACRO "LANE_GROUP_SHIFT"
#define MASK_MACRO "LANE_GROUP_MASK"

static const char *const MACRO_LINES[] = {
    "// Where this thread's group of 32 lanes starts in its warp, and the lanes of that group.",
    "#ifndef " SHIFT_MACRO,
    "#define " SHIFT_MACRO
    " ((threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % warpSize & 32)",
    "#define " MASK_MACRO " (0xffffffffull << " SHIFT_MACRO ")",
    "#endif",
    "",
};

// Every finding carries all the edits, so in a huge file only the first findings get the fix.
enum { MOST_SHARED_EDITS = 1 << 16 };

static bool is_in_file(const Survey *survey, uint32_t token)
{
    return unit_source(survey->unit, &survey->tokens[token]) == survey->port.edits.source;
}

static bool is_editable(const Survey *survey, uint32_t token)
{
    return is_in_file(survey, token) && !(survey->tokens[token].flags & TOKEN_FROM_MACRO);
}

// Whether the token comes from an earlier port.
static bool is_from_port(const Survey *survey, uint32_t token)
{
    const char *written = survey_spell(survey, one_token(token));
    return string_equals(written, SHIFT_MACRO) || string_equals(written, MASK_MACRO);
}

static bool is_literal(const Survey *survey, uint32_t token, int64_t number)
{
    return survey->tokens[token].word == WORD_NUMBER &&
           survey_equals(survey, one_token(token), number);
}

// % 32 or & 31.
static bool takes_place_in_group(const Survey *survey, uint32_t sign)
{
    uint8_t word = survey->tokens[sign].word;
    return (word == '%' || word == '&') && survey_equals(survey, survey_operand_after(survey, sign),
                                                         NVIDIA_WARP_WIDTH - (word == '&'));
}

// mask >> (lane & 32), or a shuffle across the halves.
static bool knows_64_lanes(const Survey *survey)
{
    VECTOR_EACH (const WarpCall, call, &survey->calls)
        if (call->intrinsic->traits & INTRINSIC_SHUFFLES &&
            (survey_equals(survey, call->lane, NVIDIA_WARP_WIDTH) ||
             (call->has_width &&
              survey_equals(survey, (TokenRange){call->lane.end + 1, call->close},
                            survey->gpu->warp_width) &&
              !token_is(&survey->tokens[call->lane.end + 1], "warpSize"))))
            return true;
    uint32_t shift_end = 0;
    for (uint32_t at = survey->function->body.start; at < survey->function->body.end; at++) {
        const CToken *token = &survey->tokens[at];
        if (at >= shift_end && (token->word == WORD_SHIFT_RIGHT || token->word == WORD_SHIFT_LEFT ||
                                token_is(token, ">>=")))
            shift_end = survey_expression_from(survey, at + 1).end;
        if (at < shift_end && token->word == '&' && is_literal(survey, at + 1, NVIDIA_WARP_WIDTH) &&
            !is_from_port(survey, at))
            return true;
    }
    return false;
}

// Edits

// What goes round one token. The calls come from the outside in.
typedef struct {
    const char *before, *text, *after;
} TokenEdit;

typedef struct {
    Survey *survey;
    Map tokens; // from an index to its TokenEdit
} Rewriter;

static TokenEdit *edit_of(Rewriter *rewriter, uint32_t token)
{
    TokenEdit *edit =
        MAP_OBTAIN(rewriter->survey->unit->arena, &rewriter->tokens, token, TokenEdit);
    if (!edit->text)
        *edit = (TokenEdit){"", rewriter->survey->tokens[token].name->text, ""};
    return edit;
}

static void put_before(Rewriter *rewriter, uint32_t token, const char *text)
{
    TokenEdit *edit = edit_of(rewriter, token);
    edit->before = string_format(rewriter->survey->unit->arena, "%s%s", edit->before, text);
}

static void put_after(Rewriter *rewriter, uint32_t token, const char *text)
{
    TokenEdit *edit = edit_of(rewriter, token);
    edit->after = string_format(rewriter->survey->unit->arena, "%s%s", text, edit->after);
}

// Returns whether the site is to be edited now. A macro's argument can come here several times.
static bool begin_site(Survey *survey, uint32_t token, bool is_reachable)
{
    GroupPort *port = &survey->port;
    if (!is_reachable && !port->unreachable_site)
        port->unreachable_site = token;
    if (is_reachable && !port->first_site)
        port->first_site = token;
    return is_reachable &&
           map_add(survey->unit->arena, &port->ported, survey->tokens[token].offset);
}

// Intrinsics

static bool mentions_port(const Survey *survey, TokenRange range)
{
    for (uint32_t at = range.start; at < range.end; at = skip_token(survey->unit, at))
        if (is_from_port(survey, at))
            return true;
    return false;
}

// The intrinsic, if the range is just one call that gives a mask.
static const Intrinsic *sole_mask_call(const Survey *survey, TokenRange range)
{
    const Intrinsic *inner = survey_intrinsic(survey, range.start);
    return inner && inner->traits & INTRINSIC_GIVES_MASK &&
                   skip_token(survey->unit, range.start + 1) == range.end
               ? inner
               : NULL;
}

static bool has_mask_to_port(const Survey *survey, const WarpCall *call)
{
    TokenRange mask = call->arguments.items[0];
    if (!(call->intrinsic->traits & INTRINSIC_TAKES_MASK) || !call->arguments.count ||
        mentions_port(survey, mask))
        return false;
    // A shuffle's width keeps the groups apart, whatever lanes its mask names.
    return !(call->intrinsic->traits & INTRINSIC_SHUFFLES && survey_equals(survey, mask, -1));
}

static void port_member_mask(Rewriter *rewriter, const WarpCall *call)
{
    Survey *survey = rewriter->survey;
    TokenRange mask = call->arguments.items[0];
    CValue value = survey_evaluate(survey, mask);
    if (value.is_known && (uint32_t)value.value == UINT32_MAX &&
        survey_replace(survey, &survey->port.edits, mask, MASK_MACRO))
        return;
    if (sole_mask_call(survey, mask)) {
        put_before(rewriter, mask.end, " & " MASK_MACRO);
        return;
    }
    bool is_plain = mask.end == mask.start + 1;
    put_after(rewriter, call->name + 1, is_plain ? "(" : "((");
    put_before(rewriter, mask.end,
               is_plain ? " & 0xffffffffull) << " SHIFT_MACRO
                        : ") & 0xffffffffull) << " SHIFT_MACRO);
}

// A mask that goes straight into another intrinsic stays in its half.
static bool has_result_to_port(const Survey *survey, const WarpCall *call)
{
    const Intrinsic *outer = survey_intrinsic(survey, call->name - 2);
    bool is_passed_on = outer && outer->traits & INTRINSIC_TAKES_MASK &&
                        strchr(",)", survey->tokens[call->close + 1].word);
    return call->intrinsic->traits & INTRINSIC_GIVES_MASK && !is_passed_on &&
           !is_from_port(survey, call->close + 2);
}

static void port_call(Rewriter *rewriter, const WarpCall *call)
{
    Survey *survey = rewriter->survey;
    unsigned traits = call->intrinsic->traits;
    bool has_mask = has_mask_to_port(survey, call);
    bool has_result = has_result_to_port(survey, call);
    bool lacks_width = traits & INTRINSIC_SHUFFLES && !call->has_width;
    bool is_vote = traits & (INTRINSIC_ASKS_ANY | INTRINSIC_ASKS_ALL);
    // Its width is warpSize, which is ported as any other use of that name.
    bool is_wide = call->has_width && call->width == survey->gpu->warp_width;
    bool is_reachable = is_editable(survey, call->name) && is_editable(survey, call->name + 1) &&
                        is_editable(survey, call->close) &&
                        (!has_mask || is_editable(survey, call->arguments.items[0].end));
    if (!(has_mask || has_result || lacks_width || is_vote || is_wide) ||
        !begin_site(survey, call->name, is_reachable))
        return;
    uint32_t start = call->name - (survey->tokens[call->name - 1].word == WORD_SCOPE);
    if (has_mask)
        port_member_mask(rewriter, call);
    if (lacks_width)
        put_before(rewriter, call->close, ", 32");
    if (has_result) {
        put_before(rewriter, start, "unsigned(");
        put_after(rewriter, call->close, " >> " SHIFT_MACRO ")");
    }
    if (is_vote) {
        bool asks_all = traits & INTRINSIC_ASKS_ALL;
        put_before(rewriter, start, "((");
        edit_of(rewriter, call->name)->text = asks_all ? "__ballot(!" : "__ballot";
        put_after(rewriter, call->close,
                  asks_all ? ") & " MASK_MACRO ") == 0)" : " & " MASK_MACRO ") != 0)");
    }
    survey->port.needs_macros |= has_mask || has_result || is_vote;
}

// Lane numbers

// A test of its value, as in warpSize == 64, asks about the hardware.
static void port_warp_size(Survey *survey, uint32_t at)
{
    const CToken *token = &survey->tokens[at];
    bool is_other = token[-1].word == '.' || token[-1].word == WORD_ARROW ||
                    token[-1].word == WORD_SCOPE || survey_variable(survey, at);
    bool is_tested =
        is_comparison(token + 1) && token[2].word == WORD_NUMBER && strchr("(=", token[-1].word);
    if (is_other || is_tested || is_from_port(survey, at))
        return;
    Fix trial = {.arena = survey->unit->arena, .source = survey->port.edits.source};
    if (begin_site(survey, at, survey_replace(survey, &trial, one_token(at), "32")))
        survey_replace(survey, &survey->port.edits, one_token(at), "32");
}

static void port_lane_call(Rewriter *rewriter, uint32_t name)
{
    Survey *survey = rewriter->survey;
    uint32_t start = name;
    while (survey->tokens[start - 1].word == WORD_SCOPE)
        start -= survey->tokens[start - 2].word == WORD_IDENTIFIER ? 2 : 1;
    uint8_t before = survey->tokens[start - 1].word;
    bool is_reachable = before != '.' && before != WORD_ARROW && is_editable(survey, start) &&
                        is_editable(survey, name + 2);
    if (takes_place_in_group(survey, name + 3) || !begin_site(survey, name, is_reachable))
        return;
    bool stands_alone = before == '=' && survey->tokens[name + 3].word == ';';
    if (!stands_alone)
        put_before(rewriter, start, "(");
    put_after(rewriter, name + 2, stands_alone ? " % 32" : " % 32)");
}

static void port_lane_asm(Rewriter *rewriter, const CAsm *statement)
{
    Survey *survey = rewriter->survey;
    uint32_t end = statement->close + 1;
    TokenRange result =
        asm_reads_lane(statement) ? statement->operands.items[0].expression : (TokenRange){0};
    bool is_reachable = survey_sole_variable(survey, result) && survey->tokens[end].word == ';' &&
                        is_editable(survey, end) &&
                        strchr(";{}", survey->tokens[statement->keyword - 1].word);
    if (is_reachable && token_is(&survey->tokens[end + 2], "%="))
        return;
    if (begin_site(survey, is_reachable ? end : statement->keyword, is_reachable))
        put_after(rewriter, end,
                  string_format(survey->unit->arena, " %s %%= 32;",
                                survey->tokens[result.start].name->text));
}

// Ballots in `auto`

static bool is_counted_in_64_bits(const Survey *survey, const CDeclaration *variable)
{
    for (uint32_t at = variable->token; at < survey->function->body.end; at++)
        if ((token_is(&survey->tokens[at], "__popcll") ||
             token_is(&survey->tokens[at], "__ffsll")) &&
            survey_mentions(survey, inside(survey->unit, at + 1), variable))
            return true;
    return false;
}

// Such a variable takes all 64 bits, which is a fault only if the code round it counts to 32.
static void note_auto_ballot(Survey *survey, const WarpCall *call)
{
    const CDeclaration *variable =
        survey->tokens[call->name - 1].word == '=' ? survey_variable(survey, call->name - 2) : NULL;
    if (!variable || variable->token != call->name - 2 || !has_result_to_port(survey, call))
        return;
    for (uint32_t at = variable->specifiers.start; at < variable->specifiers.end; at++)
        if (survey->tokens[at].word == WORD_AUTO && !is_counted_in_64_bits(survey, variable))
            VECTOR_PUSH(survey->unit->arena, &survey->port.auto_ballots, variable->token);
}

static void report_auto_ballot(Survey *survey, uint32_t variable)
{
    const Target *gpu = survey->gpu;
    uint32_t call = variable + 2;
    Diagnostic *diagnostic =
        SURVEY_REPORT(survey, RULE_WAVE_BALLOT_VARIABLE, one_token(variable),
                      "%s gives %s a mask of %u lanes on %s, but this file counts in warps of 32",
                      survey->tokens[call].name->text, survey->tokens[variable].name->text,
                      gpu->lane_mask_width, gpu->name);
    target_grade(gpu, diagnostic);
    diag_help(diagnostic, "a group of 32 takes its own half with mask >> (lane & 32)");
    survey_request_port(survey, diagnostic, call);
}

void groups_port_function(Survey *survey)
{
    CFunction *function = survey->function;
    if (!is_in_file(survey, function->body.start) || knows_64_lanes(survey) ||
        survey_is_lane_wrapper(survey, function))
        return;
    Rewriter rewriter = {survey};
    VECTOR_EACH (const WarpCall, call, &survey->calls) {
        note_auto_ballot(survey, call);
        port_call(&rewriter, call);
    }
    VECTOR_EACH (const CAsm, statement, &function->statements)
        if (statement->text.length && strstr(statement->text.bytes, "%laneid"))
            port_lane_asm(&rewriter, statement);
    TokenRange whole = {MAX(function->start, 2), function->body.end};
    for (uint32_t at = whole.start; at < whole.end; at++) {
        const CToken *token = &survey->tokens[at];
        if (token_is(token, "warpSize"))
            port_warp_size(survey, at);
        else if (at >= function->body.start &&
                 survey_calls_for_lane(survey, (TokenRange){at, at + 3}))
            port_lane_call(&rewriter, at);
        else if (token->word == WORD_THREAD_INDEX && takes_place_in_group(survey, at + 3))
            survey->port.counts_in_32 = true;
    }
    for (uint32_t at = whole.start; rewriter.tokens.count && at < whole.end; at++) {
        const TokenEdit *edit = map_find(&rewriter.tokens, at);
        if (edit)
            fix_replace(&survey->port.edits, unit_locate(survey->unit, &survey->tokens[at]).span,
                        string_format(survey->unit->arena, "%s%s%s", edit->before, edit->text,
                                      edit->after));
    }
}

// The whole file

// Below the comments that open it, and so outside any #if.
static void define_macros(Fix *fix)
{
    const Source *source = fix->source;
    if (strstr(source->bytes, "#define " SHIFT_MACRO))
        return;
    const char *at = without_byte_order_mark(source_text(source)).bytes, *line = at;
    for (const char *end; at < source->bytes + source->size;) {
        if (*at == '\n')
            line = ++at;
        else if (*at == ' ' || *at == '\t' || *at == '\r')
            at++;
        else if (string_starts_with(at, "//") && (end = strchr(at, '\n')))
            at = end;
        else if (string_starts_with(at, "/*") && (end = strstr(at + 2, "*/")))
            at = end + 2;
        else
            break;
    }
    Text text = {.arena = fix->arena};
    for (size_t i = 0; i < COUNT_OF(MACRO_LINES); i++)
        text_format(&text, "%s%s", MACRO_LINES[i], source_line_end(source));
    fix_replace(fix, span_at((uint32_t)(line - source->bytes)), text_string(&text));
}

static bool has_32_lane_asm(const Survey *survey)
{
    VECTOR_EACH (Diagnostic *const, found, &survey->asm_findings->found)
        if ((*found)->rule == RULE_WAVE_SHUFFLE_MASK || (*found)->rule == RULE_WAVE_MASK_REGISTER ||
            (*found)->rule == RULE_WAVE_MEMBER_MASK || (*found)->rule == RULE_WAVE_SHUFFLE_CLAMP)
            return true;
    return false;
}

static bool is_resolved(const Survey *survey, const PortRequest *request)
{
    return request->diagnostic->location.source == survey->port.edits.source &&
           is_editable(survey, request->call) &&
           map_find(&survey->port.ported, survey->tokens[request->call].offset);
}

// The fixes of inline PTX keep groups too, and the C++ round it must follow.
static void report_beside_asm(Survey *survey)
{
    const Target *gpu = survey->gpu;
    uint32_t site = survey->port.first_site;
    Diagnostic *diagnostic = SURVEY_REPORT(
        survey, RULE_WAVE_ASSUMED_SIZE, one_token(site),
        "this works on all %u lanes of %s, but the inline PTX of this file is written for 32",
        gpu->warp_width, gpu->name);
    target_grade(gpu, diagnostic);
    diag_help(diagnostic, "count in warpSize throughout, or keep two groups of 32 throughout");
    survey_request_port(survey, diagnostic, 0);
}

void groups_offer_port(Survey *survey)
{
    GroupPort *port = &survey->port;
    bool has_asm = has_32_lane_asm(survey), has_fix = false;
    bool counts_in_32 = port->counts_in_32 || has_asm;
    VECTOR_EACH (const PortRequest, request, &port->requests)
        counts_in_32 |= request->diagnostic->location.source == port->edits.source;
    for (uint32_t i = 0; counts_in_32 && i < port->auto_ballots.count; i++)
        report_auto_ballot(survey, port->auto_ballots.items[i]);
    if (!port->edits.edits.count)
        return;
    VECTOR_EACH (const PortRequest, request, &port->requests)
        has_fix |= is_resolved(survey, request);
    if (has_asm && !has_fix)
        report_beside_asm(survey);
    if (port->needs_macros)
        define_macros(&port->edits);
    uint32_t shared = 0;
    VECTOR_EACH (const PortRequest, request, &port->requests) {
        if (shared > MOST_SHARED_EDITS || (request->call && !is_resolved(survey, request)))
            continue;
        Fix *fix = diag_fix(request->diagnostic, FIX_UNSAFE,
                            "keep groups of 32 lanes throughout the file");
        fix->edits = port->edits.edits;
        shared += fix->edits.count;
        if (port->unreachable_site)
            note_at(request->diagnostic,
                    unit_locate(survey->unit, &survey->tokens[port->unreachable_site]),
                    "the fix cannot edit this place, which must be ported by hand");
    }
}
