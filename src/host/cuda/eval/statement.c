// Walks or executes the statements of a body.
//
// A walk visits each statement once and keeps track of whether the compiler keeps it. Both branches
// of a condition that depends on the thread are kept. Of a constant one, only one is. Under any
// other, a statement *may* be kept, since the optimiser may know more than is known here. Host code
// matters only for the kernels that it names, which no plain condition takes away.
#include "host/cuda/eval/evaluator.h"

// What a switch compares its labels with.
typedef struct {
    Term value;
    Answer reach;     // of the switch itself
    Answer has_match; // among all its labels
} Switch;

static void run_statement(Parser *parser, const Switch *selection);

static TokenRange rest_of(const Parser *parser)
{
    return (TokenRange){parser->at, parser->end};
}

static void run_block(Parser *parser, TokenRange range, const Switch *selection)
{
    Parser inner = {parser->evaluator, parser->env, parser->frame, range.start, range.end};
    while (inner.at < inner.end && !inner.frame->has_failed)
        run_statement(&inner, selection);
}

// Runs one statement with that reach, in a scope of its own. Returns the reach at its end.
static Answer run_branch(Parser *parser, Answer reach)
{
    const Env *env = parser->env;
    parser->frame->reach = reach;
    run_statement(parser, NULL);
    parser->env = env;
    return parser->frame->reach;
}

// The parentheses of an if, a switch or a while, which may start with a declaration.
static Term run_condition(Parser *parser)
{
    const CUnit *unit = parser->evaluator->unit;
    TokenRange range = inside(unit, parser->at);
    parser->at = skip_token(unit, parser->at);
    uint32_t semicolon = find_word(unit, range, ';');
    if (!parser->frame->reach)
        return (Term){0};
    if (semicolon < range.end) {
        run_simple(parser, (TokenRange){range.start, semicolon});
        range.start = semicolon + 1;
    }
    return run_simple(parser, range);
}

// Takes the reach at the start of each branch, and leaves that at its end.
static void run_branches(Parser *parser, Answer reaches[2], bool are_both_kept)
{
    Evaluator *evaluator = parser->evaluator;
    Changes changes[2] = {0};
    for (int side = 0; side < 2 && (!side || parser_accept(parser, WORD_ELSE)); side++) {
        uint32_t mark = are_both_kept ? branch_open(evaluator) : 0;
        reaches[side] = run_branch(parser, reaches[side]);
        if (are_both_kept)
            changes[side] = branch_undo(evaluator, mark);
    }
    branches_join(evaluator, changes, reaches);
}

static void run_if(Parser *parser)
{
    Frame *frame = parser->frame;
    parser->at++;
    bool is_constexpr = parser_accept(parser, WORD_CONSTEXPR);
    while (parser_accept(parser, WORD_IDENTIFIER))
        is_constexpr = true;
    parser->evaluator->open_queries += is_constexpr;
    Term condition = run_condition(parser);
    parser->evaluator->open_queries -= is_constexpr;
    Answer truth =
               condition.kind == TERM_INVALID ? MAYBE : term_truth(parser->evaluator, condition),
           reach = frame->reach;
    if (is_on_host(frame) && !is_constexpr)
        truth = MAYBE, condition.is_runtime = true;
    frame->has_failed |= !frame->instance && truth == MAYBE && reach;
    bool is_unknown = truth == MAYBE && (is_constexpr || !condition.is_runtime);
    Answer ends[] = {MIN(reach, truth), MIN(reach, YES - truth)};
    for (int side = 0; side < 2; side++)
        if (truth == MAYBE && !is_constexpr && keeps_branch(&condition, !side))
            ends[side] = reach;
    uint32_t jumps = frame->returns + frame->breaks;
    run_branches(parser, ends, frame->instance && truth == MAYBE && !is_unknown);
    frame->reach =
        is_unknown && jumps == frame->returns + frame->breaks ? reach : MAX(ends[0], ends[1]);
}

static Answer label_matches(Parser *parser, const Switch *selection, TokenRange label)
{
    Term value = expression_of(parser->evaluator, parser->env, label);
    return value.is_known && selection->value.is_known
               ? answer_of((int32_t)value.number == (int32_t)selection->value.number)
               : MAYBE;
}

static void run_label(Parser *parser, const Switch *selection)
{
    Frame *frame = parser->frame;
    TokenRange label = {parser->at + 1, find_word(parser->evaluator->unit, rest_of(parser), ':')};
    parser->at = label.end + 1;
    if (!selection || frame->pending)
        return;
    Answer matches = range_is_empty(label) ? YES - selection->has_match
                                           : label_matches(parser, selection, label);
    frame->has_failed |= !frame->instance && matches == MAYBE;
    matches = selection->value.is_runtime ? YES : matches;
    frame->reach = MAX(frame->reach, MIN(matches, selection->reach));
}

static void run_switch(Parser *parser)
{
    const CUnit *unit = parser->evaluator->unit;
    Frame *frame = parser->frame;
    parser->at++;
    Switch selection = {run_condition(parser), frame->reach};
    selection.value.is_runtime |= is_on_host(frame);
    TokenRange body = inside(unit, parser->at);
    parser->at = skip_token(unit, parser->at);
    if (!selection.reach)
        return;
    for (uint32_t at = body.start;
         (at = find_word(unit, (TokenRange){at, body.end}, WORD_CASE)) < body.end; at++) {
        TokenRange label = {at + 1, find_word(unit, (TokenRange){at, body.end}, ':')};
        Answer matches = range_is_empty(label) ? NO : label_matches(parser, &selection, label);
        selection.has_match = MAX(selection.has_match, matches);
    }
    uint32_t returns = frame->returns, breaks = frame->breaks;
    frame->reach = NO;
    run_block(parser, body, &selection);
    frame->breaks = breaks;
    leave_construct(frame, selection.reach, returns, false);
}

static void run_asm(Parser *parser)
{
    Evaluator *evaluator = parser->evaluator;
    Frame *frame = parser->frame;
    Event event = {parser->at, .is_certain = frame->reach == YES};
    uint32_t open = find_word(evaluator->unit, rest_of(parser), '(');
    TokenRange range = inside(evaluator->unit, open);
    parser->at = skip_token(evaluator->unit, open);
    frame->has_failed |= !frame->instance && frame->reach;
    if (!frame->reach || !frame->instance)
        return;
    uint32_t outputs = 0;
    Variable *output = NULL;
    for (uint32_t at = range.start;
         (at = find_word(evaluator->unit, (TokenRange){at, range.end}, '(')) < range.end;
         at = skip_token(evaluator->unit, at)) {
        Term operand = parse_range(parser, inside(evaluator->unit, at));
        const char *constraint = evaluator->tokens[at - 1].name->text;
        if (strchr(constraint, 'n') && type_is(operand.type, TYPE_CLASS))
            operand = (Term){0};
        if (strpbrk(constraint, "=+")) {
            outputs++;
            output = operand.variable;
            if (output)
                variable_store(evaluator, frame, output, (Term){.is_runtime = true});
        }
        VECTOR_PUSH(evaluator->arena, &event.operands, operand);
    }
    event.is_pure = outputs && !has_word(parser, (TokenRange){event.token, open}, WORD_VOLATILE);
    if (event.is_pure && outputs == 1 && output && !output->whole && !output->value.is_reference &&
        !output->has_escaped) {
        output->is_used = false;
        event.result = output;
    }
    VECTOR_PUSH(evaluator->arena, &frame->instance->events, event);
}

// A walk meets every return that stays, and keeps what they all agree on.
static void run_return(Parser *parser, TokenRange range)
{
    Frame *frame = parser->frame;
    Term value = parse_range(parser, range), *result = &frame->result;
    if (term_is_braced_list(&value) && type_is(frame->result_type, TYPE_CLASS))
        value = call_constructor(parser, frame->result_type, value.items, range.start);
    if (range_is_empty(range))
        return;
    value.variable = NULL;
    bool is_kept = frame->reach == YES;
    if (!frame->has_result) {
        *result = value;
    } else if (!(value.is_known && result->is_known && value.number == result->number &&
                 value.type == result->type)) {
        bool is_same = type_unqualified(value.type) == type_unqualified(result->type) &&
                       value.kind == TERM_VALUE;
        bool are_both_kept = is_kept && !frame->has_doubtful_result;
        bool is_choice = are_both_kept && value.is_known && result->is_known &&
                         !value.number != !result->number && value.type &&
                         value.type->scalar.kind == CTYPE_BOOL;
        Term merged = term_merge(parser->evaluator->arena, &value, result, are_both_kept);
        *result = (Term){TERM_VALUE, .is_runtime = merged.is_runtime || is_choice,
                         .is_lvalue = value.is_lvalue, .type = is_same ? value.type : NULL,
                         .fields = merged.fields};
    }
    frame->has_result = true;
    frame->has_doubtful_result |= !is_kept;
}

static void run_jump(Parser *parser, TokenRange range)
{
    Frame *frame = parser->frame;
    const CToken *keyword = &parser->evaluator->tokens[range.start];
    if (keyword->word == WORD_RETURN)
        run_return(parser, (TokenRange){range.start + 1, range.end});
    if (keyword->word == WORD_RETURN)
        frame->exit = MAX(frame->exit, frame->reach);
    if (keyword->word == WORD_GOTO)
        frame_lose_track(frame);
    if (is_on_host(frame))
        return;
    frame->breaks += keyword->word == WORD_BREAK;
    frame->returns += keyword->word != WORD_BREAK;
    if (!frame->instance)
        frame->pending = keyword->word != WORD_BREAK  ? JUMP_RETURN
                         : token_is(keyword, "break") ? JUMP_BREAK
                                                      : JUMP_CONTINUE;
    frame->reach = NO;
}

static void run_assertion(Parser *parser, uint32_t open)
{
    TokenRange list = inside(parser->evaluator->unit, open);
    list.end = find_comma(parser->evaluator->unit, list.start, list.end);
    Term condition = expression_of(parser->evaluator, parser->env, list);
    if (condition.is_known && !condition.number && parser->frame->reach == YES &&
        parser->frame->instance)
        parser->frame->instance->fails_assertion = true;
}

// Runs a statement, and notes if it is a call whose result goes nowhere.
static void run_discarded(Parser *parser, TokenRange range)
{
    static const Variable NOWHERE = {0};
    const CUnit *unit = parser->evaluator->unit;
    Instance *instance = parser->frame->instance;
    uint32_t first = instance ? instance->events.count : 0;
    Term value = run_simple(parser, range);
    if (instance && instance->events.count == first + 1 && type_is(value.type, TYPE_SCALAR) &&
        skip_token(unit, find_word(unit, range, '(')) == range.end &&
        VECTOR_LAST(&instance->events)->token == range.start)
        VECTOR_LAST(&instance->events)->result = &NOWHERE;
}

static void run_plain(Parser *parser)
{
    const CUnit *unit = parser->evaluator->unit;
    TokenRange range = {parser->at, find_statement_end(unit, rest_of(parser))};
    const CToken *first = &unit->tokens[range.start];
    // What looks like the block after a macro may be a lambda's body, and the statement go on.
    if (unit->tokens[range.end].word != ';' &&
        (first->word != WORD_IDENTIFIER ||
         (first[1].word != '(' && unit->tokens[range.end - 1].word == '}')))
        range.end = find_word(unit, rest_of(parser), ';');
    parser->at = MAX(range.end + (unit->tokens[range.end].word == ';'), range.start + 1);
    bool defines_type = (first->word == WORD_CLASS || first->word == WORD_ENUM) &&
                        find_word(unit, range, '{') < find_word(unit, range, '=');
    if (first->word == WORD_USING || first->word == WORD_TYPEDEF || first->word == WORD_NAMESPACE ||
        defines_type)
        declare_local(parser, range);
    else if (!parser->frame->reach || range_is_empty(range) ||
             (first[1].word == WORD_VOID && first->word == '(' && range.end == range.start + 4))
        return;
    else if (first->word == WORD_RETURN || first->word == WORD_BREAK || first->word == WORD_GOTO)
        run_jump(parser, range);
    else if ((token_is(first, "throw") || token_is(first, "delete")) && parser->frame->instance)
        frame_lose_track(parser->frame);
    else if (first->word == WORD_RESERVED && token_is(first, "static_assert"))
        run_assertion(parser, range.start + 1);
    else
        run_discarded(parser, range);
    // A macro of a missing header may govern the statement that follows it.
    if (unit->tokens[range.end].word != ';' && first[1].word == '(')
        parser->frame->reach = MIN(parser->frame->reach, is_on_host(parser->frame) ? YES : MAYBE);
}

// nvcc also takes a #pragma that a macro expands to.
static void skip_pragmas(Parser *parser)
{
    while (parser_accept(parser, WORD_UNROLL) || parser_peek(parser) == '#')
        if (parser_accept(parser, '#'))
            for (uint32_t offset = parser->evaluator->tokens[parser->at].offset;
                 parser_peek(parser) && parser_peek(parser) != WORD_FOR &&
                 parser->evaluator->tokens[parser->at].offset == offset;)
                parser->at++;
}

static void run_statement(Parser *parser, const Switch *selection)
{
    Evaluator *evaluator = parser->evaluator;
    skip_pragmas(parser);
    if (parser->at >= parser->end)
        return;
    if (!evaluator_enter(evaluator)) {
        frame_lose_track(parser->frame);
        parser->frame->reach = MIN(parser->frame->reach, MAYBE);
        parser->at = parser->end;
        return;
    }
    const Env *env = parser->env;
    const CToken *token = &evaluator->tokens[parser->at];
    if (token->word == '{' || (token->word == WORD_RESERVED && token[1].word == '{')) {
        parser->at += token->word != '{';
        if (parser->frame->reach)
            run_block(parser, inside(evaluator->unit, parser->at), NULL);
        parser->at = skip_token(evaluator->unit, parser->at);
    } else if (token->word == WORD_IF || token->word == WORD_SWITCH) {
        (token->word == WORD_IF ? run_if : run_switch)(parser);
        parser->env = env;
    } else if (token->word == WORD_FOR || token->word == WORD_WHILE || token->word == WORD_DO) {
        run_loop(parser, run_branch);
        parser->env = env;
    } else if (token->word == WORD_ASM) {
        run_asm(parser);
        parser_accept(parser, ';');
    } else if (token->word == WORD_CASE) {
        run_label(parser, selection);
    } else if (token->word == WORD_IDENTIFIER && token[1].word == ':') {
        parser->at += 2;
        parser->frame->reach = MAX(parser->frame->reach, parser->frame->instance ? MAYBE : NO);
    } else {
        run_plain(parser);
    }
    evaluator_leave(evaluator);
}

// `name` means a field, a base class, or the class itself.
static void initialise_member(Parser *parser, Term name, const Terms *arguments, uint32_t token)
{
    Evaluator *evaluator = parser->evaluator;
    Term value = name.is_reference && arguments->count == 1
                     ? arguments->items[0]
                     : call_constructor(parser, name.type, arguments, token);
    Term self = lookup_name(evaluator, parser->env, evaluator->this_name, token);
    if (!self.variable || !parser_is_walking(parser))
        return;
    if (name.kind == TERM_VALUE && name.decl)
        self = field_write(evaluator->arena, self, &name, &value);
    LIST_EACH (const Field, field, name.kind == TERM_TYPE ? value.fields : NULL)
        self = field_write(evaluator->arena, self, &field->value, &field->value);
    variable_write(evaluator, self.variable, self);
}

static void run_initialisers(Parser *parser, TokenRange tail)
{
    const CUnit *unit = parser->evaluator->unit;
    parser->end = tail.end;
    for (parser->at = find_word(unit, tail, ':') + 1; parser->at < parser->end;) {
        uint32_t token = parser->at;
        // A parameter of the same name does not hide the member.
        Parser outside = *parser;
        while (outside.env->name && outside.env->name != parser->evaluator->this_name)
            outside.env = outside.env->parent;
        Term member = parse_name(&outside);
        parser->at = outside.at;
        if (parser_peek(parser) != '(' && parser_peek(parser) != '{') {
            frame_lose_track(parser->frame);
            return;
        }
        Terms arguments = parse_arguments(parser);
        initialise_member(parser, member, &arguments, token);
        parser_accept(parser, ',');
    }
}

void statements_run(Evaluator *evaluator, const Env *env, Frame *frame, Decl *function)
{
    Parser parser = {evaluator, env, frame};
    frame->end = function->body.end;
    // A jump backwards makes a loop of any part.
    if (frame->instance && has_word(&parser, function->body, WORD_GOTO)) {
        variables_forget_changed(evaluator, env, function->body);
        frame->has_goto = true;
    }
    if (function->home)
        run_initialisers(&parser, function->tail);
    run_block(&parser, function->body, NULL);
}
