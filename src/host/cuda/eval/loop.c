// Walks or executes a loop. A walk visits its body once, with the counter unknown, unless the loop
// is unrolled.
#include "host/cuda/eval/evaluator.h"

void leave_construct(Frame *frame, Answer reach, uint32_t returns, bool is_surely_left)
{
    if (!frame->instance)
        frame->reach = frame->pending > JUMP_BREAK ? NO : reach;
    else
        frame->reach = returns == frame->returns || is_surely_left ? reach : MIN(reach, MAYBE);
    if (frame->pending == JUMP_BREAK && reach)
        frame->pending = JUMP_NONE;
}

typedef struct {
    TokenRange all, condition, step;
    uint32_t body;
    bool tests_first, is_over_range;
    RunBranch *run_body;
    bool has_items; // that range
} Loop;

static Term test_loop(Parser *parser, const Loop *loop)
{
    return range_is_empty(loop->condition) ? (Term){TERM_VALUE, .is_known = !loop->is_over_range,
                                                    .is_runtime = loop->has_items, .number = 1}
                                           : run_simple(parser, loop->condition);
}

static void execute_loop(Parser *parser, const Loop *loop)
{
    Frame *frame = parser->frame;
    for (int count = 0; !frame->has_failed && !frame->pending; count++) {
        Answer truth = count || loop->tests_first
                           ? term_truth(parser->evaluator, test_loop(parser, loop))
                           : YES;
        frame->has_failed |= truth == MAYBE || count == MOST_ITERATIONS;
        if (truth != YES)
            break;
        parser->at = loop->body;
        loop->run_body(parser, YES);
        frame->pending = frame->pending == JUMP_CONTINUE ? JUMP_NONE : frame->pending;
        if (!frame->pending)
            parse_range(parser, loop->step);
    }
}

bool has_word(const Parser *parser, TokenRange range, uint8_t word)
{
    evaluator_charge(parser->evaluator, range.end > range.start ? range.end - range.start : 0);
    while (range.start < range.end && parser->evaluator->tokens[range.start].word != word)
        range.start++;
    return range.start < range.end;
}

// The values that the counter takes, or none if they are not known.
static Terms list_turns(Parser *parser, const Loop *loop, Variable *counter)
{
    Parser counting = {parser->evaluator, parser->env, &(Frame){.reach = YES}};
    Terms values = {0};
    Term first = counter->value;
    Answer truth;
    while ((truth = term_truth(parser->evaluator, test_loop(&counting, loop))) == YES &&
           values.count < MOST_UNROLLED) {
        VECTOR_PUSH(parser->evaluator->arena, &values, counter->value);
        parse_range(&counting, loop->step);
    }
    counter->value = first;
    return truth == NO && !counting.frame->has_failed ? values : (Terms){0};
}

static bool is_assigned(const Parser *parser, const Name *name, TokenRange range)
{
    for (const CToken *token = &parser->evaluator->tokens[range.start];
         token < &parser->evaluator->tokens[range.end]; token++)
        if (token->name == name && (token[-1].word == WORD_STEP || token[1].word == WORD_STEP ||
                                    token[1].word == WORD_UPDATE || token[1].word == '='))
            return true;
    return false;
}

// A loop under #pragma unroll with asm in it is walked once for each value of its counter.
static void walk_unrolled(Parser *parser, const Loop *loop, Variable *counter, const Terms *values)
{
    variables_forget_changed(parser->evaluator, parser->env, loop->all);
    VECTOR_EACH (const Term, value, values) {
        counter->value = *value;
        parser->at = loop->body;
        loop->run_body(parser, parser->frame->reach);
    }
}

// Walks one turn again, only to learn which of the events from `first` on it certainly has.
static void sample_turn(Parser *parser, const Loop *loop, Variable *counter, Term value,
                        uint32_t first)
{
    Frame *frame = parser->frame, saved = *frame;
    Instance *instance = frame->instance;
    uint32_t end = instance->events.count, mark = branch_open(parser->evaluator);
    variable_write(parser->evaluator, counter, value);
    parser->at = loop->body;
    frame->samplings++;
    loop->run_body(parser, YES);
    branch_undo(parser->evaluator, mark);
    Event *events = instance->events.items;
    for (uint32_t i = end; i < instance->events.count; i++)
        for (uint32_t j = first; events[i].is_certain && j < end; j++)
            events[j].is_certain |=
                events[j].token == events[i].token && events[j].callee == events[i].callee;
    instance->events.count = end;
    *frame = saved;
}

// A test of the counter mostly singles out the first turn or the last.
static void sample_turns(Parser *parser, const Loop *loop, Variable *counter, const Terms *values,
                         uint32_t first)
{
    const Instance *instance = parser->frame->instance;
    bool has_doubt = false;
    for (uint32_t i = first; i < instance->events.count; i++)
        has_doubt |= !instance->events.items[i].is_certain;
    if (!has_doubt || parser->frame->samplings == DEEPEST_SAMPLING)
        return;
    sample_turn(parser, loop, counter, values->items[0], first);
    if (values->count > 1 && !has_word(parser, loop->all, WORD_BREAK) &&
        !has_word(parser, loop->all, WORD_RETURN))
        sample_turn(parser, loop, counter, *VECTOR_LAST(values), first);
}

static bool is_tested(const Parser *parser, const Name *name, TokenRange range)
{
    const CUnit *unit = parser->evaluator->unit;
    for (uint32_t at = range.start, end = 0; at < range.end; at++) {
        if (unit->tokens[at].word == WORD_IF)
            end = unit_partner(unit, at + 1);
        if (at < end && unit->tokens[at].name == name)
            return true;
    }
    return false;
}

// Whether the compiler knows no bound of the counter but 0, so that it can fold no test of it.
static bool counts_blindly(const Parser *parser, const Loop *loop, const Variable *counter,
                           const Term *condition)
{
    const Term *first = &counter->value;
    if (range_is_empty(loop->step) || !(first->is_runtime || (first->is_known && !first->number)))
        return false;
    if (condition->is_runtime)
        return !has_word(parser, loop->condition, WORD_AND);
    bool is_endless = range_is_empty(loop->condition) ||
                      parser->evaluator->tokens[loop->condition.start].word == WORD_TRUE;
    return is_endless && !is_tested(parser, parser->env->name, loop->all);
}

// Only a loop's first test is made with the counter's first value. `counter` may be NULL.
static void walk_loop(Parser *parser, const Loop *loop, Variable *counter)
{
    Frame *frame = parser->frame;
    Answer reach = frame->reach;
    uint32_t returns = frame->returns, breaks = frame->breaks;
    Term condition = loop->tests_first ? test_loop(parser, loop)
                                       : (Term){TERM_VALUE, .is_known = true, .number = 1};
    Answer truth =
        is_on_host(frame) || condition.is_runtime ? YES : term_truth(parser->evaluator, condition);
    bool varies = counter && counts_blindly(parser, loop, counter, &condition);
    variables_forget_changed(parser->evaluator, parser->env, loop->all);
    if (varies)
        variable_write(parser->evaluator, counter,
                       (Term){TERM_VALUE, .is_runtime = true, .is_lvalue = true,
                              .type = counter->value.type, .address = counter->value.address,
                              .shared = counter->value.shared, .fields = counter->value.fields});
    parser->at = loop->body;
    Answer end = loop->run_body(parser, MIN(reach, truth));
    frame->reach = MIN(reach, MIN(truth, MAYBE));
    if (frame->reach)
        parse_range(parser, loop->tests_first ? loop->step : loop->condition);
    Term again = range_is_empty(loop->condition)
                     ? condition
                     : expression_of(parser->evaluator, parser->env, loop->condition);
    bool may_be_endless = condition.is_known && again.is_known && again.number && truth == YES &&
                          breaks == frame->breaks && !is_on_host(frame);
    frame->breaks = breaks;
    frame->may_stop |= may_be_endless;
    frame->returns += may_be_endless;
    leave_construct(frame, may_be_endless ? MIN(reach, MAYBE) : reach, returns,
                    condition.is_runtime || end == YES);
}

static void walk_any_loop(Parser *parser, const Loop *loop, Variable *counter)
{
    Frame *frame = parser->frame;
    TokenRange body = {loop->body, loop->all.end};
    bool is_unrolled = parser->evaluator->tokens[loop->all.start - 1].word == WORD_UNROLL &&
                       has_word(parser, body, WORD_ASM) && !has_word(parser, body, WORD_BREAK);
    bool is_counted = counter && counter->value.is_known && !is_on_host(frame) &&
                      (is_unrolled || has_word(parser, body, WORD_IF)) &&
                      !is_assigned(parser, parser->env->name, body);
    Terms values = is_counted ? list_turns(parser, loop, counter) : (Terms){0};
    uint32_t first = frame->instance->events.count;
    bool is_kept = frame->reach == YES;
    if (is_unrolled && values.count)
        walk_unrolled(parser, loop, counter, &values);
    else
        walk_loop(parser, loop, counter);
    for (uint32_t i = first; i < frame->instance->events.count; i++)
        frame->instance->events.items[i].is_in_loop = true;
    if (!is_unrolled && values.count && is_kept)
        sample_turns(parser, loop, counter, &values, first);
}

// Runs what precedes the first semicolon. Returns the counter, if there is just one.
static Variable *start_for(Parser *parser, TokenRange range)
{
    const Env *outer = parser->env;
    run_simple(parser, range);
    return parser->env->parent == outer && !parser->env->variable->is_constant
               ? parser->env->variable
               : NULL;
}

void run_loop(Parser *parser, RunBranch *run_body)
{
    const CUnit *unit = parser->evaluator->unit;
    Frame *frame = parser->frame;
    const CToken *keyword = &unit->tokens[parser->at++];
    Answer reach = frame->reach;
    Loop loop = {.tests_first = keyword->word != WORD_DO, .run_body = run_body};
    TokenRange header = loop.tests_first ? inside(unit, parser->at) : (TokenRange){0};
    loop.body = parser->at = loop.tests_first ? skip_token(unit, parser->at) : parser->at;
    run_body(parser, NO);
    if (parser_peek(parser) == WORD_WHILE && !loop.tests_first) {
        header = inside(unit, parser->at + 1);
        parser->at = skip_token(unit, parser->at + 1) + 1;
    }
    uint32_t end = parser->at, returns = frame->returns;
    if (!(frame->reach = reach))
        return;
    loop.condition = header;
    loop.all = (TokenRange){(uint32_t)(keyword - unit->tokens), end};
    Variable *counter = NULL;
    if (keyword->word == WORD_FOR) {
        uint32_t first = find_word(unit, header, ';'),
                 second = find_word(unit, (TokenRange){first + 1, header.end}, ';');
        counter = start_for(parser, (TokenRange){header.start, first});
        loop.condition = first < header.end ? (TokenRange){first + 1, second} : (TokenRange){0};
        loop.is_over_range = first == header.end;
        loop.step = (TokenRange){second + 1, header.end};
        TokenRange items = {find_word(unit, header, ':') + 1, header.end};
        loop.has_items =
            loop.is_over_range &&
            type_is(expression_of(parser->evaluator, parser->env, items).type, TYPE_ARRAY);
    }
    if (!frame->instance) {
        execute_loop(parser, &loop);
        leave_construct(frame, reach, returns, true);
    } else {
        walk_any_loop(parser, &loop, counter);
    }
    parser->at = end;
}
