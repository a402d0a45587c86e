#include "host/python/names.h"

#include "base/ascii.h"

// What a name holds on one line: on the head of a loop, of a function, or on the line at hand.
struct Binding {
    const Binding *next;
    const Line *line;
    Slice name; // empty for all the parameters of a call
    Object value;
    const Lexeme *open; // of that call, whose arguments are evaluated only if they are needed
    Context caller;
};

typedef VECTOR(const Lexeme *) Calls;

static Object evaluate_on(Context context, const Line *line, Lexemes code)
{
    context.line = line;
    return context.evaluator->evaluate(context, code);
}

static Context bind(Context context, Binding binding)
{
    binding.next = context.bindings;
    context.bindings = arena_copy(context.evaluator->arena, &binding, sizeof binding);
    return context;
}

static const Binding *find_binding(Context context, const Line *line, Slice name)
{
    LIST_EACH (const Binding, binding, context.bindings)
        if (binding->line == line && slice_equals(binding->name, name))
            return binding;
    return NULL;
}

static Object unknown_name(const Lexeme *name)
{
    return object_unknown((Lexemes){name, name + 1});
}

// What `name` gets when the value is assigned to a name, or unpacked into a flat list of names.
static Object unpack(Arena *arena, Lexemes targets, Object value, const Lexeme *name)
{
    if (targets.at->reach && lexeme_skip(targets.at) == targets.end)
        targets = lexeme_inside(targets.at);
    if (targets.end == targets.at + 1 || lexeme_is(targets.at + 1, ":"))
        return value;
    LexemeRuns items = lexemes_split(arena, targets);
    for (uint32_t i = 0; value.kind == OBJECT_LIST && !value.is_sample &&
                         value.items.count == items.count && i < items.count;
         i++)
        if (items.items[i].end == items.items[i].at + 1 &&
            slice_equals(items.items[i].at->text, name->text))
            return value.items.items[i];
    return unknown_name(name);
}

Context bind_targets(Context context, Lexemes targets, Object value)
{
    for (const Lexeme *at = targets.at; at < targets.end; at++)
        if (at->kind == LEXEME_NAME)
            context = bind(
                context, (Binding){.line = context.line,
                                   .name = at->text,
                                   .value = unpack(context.evaluator->arena, targets, value, at)});
    return context;
}

static bool is_target(const Line *line, const Lexeme *name)
{
    Lexemes targets = line->targets;
    // A type or a subscript after the name is only read.
    if (!lexemes_are_empty(targets) &&
        (lexeme_is(targets.at + 1, ":") || lexeme_skip(targets.at + 1) == targets.end) &&
        line->kind == LINE_SIMPLE && lexeme_is(targets.end, "="))
        targets.end = targets.at + 1;
    for (const Lexeme *at = targets.at; at < targets.end; at++)
        if (slice_equals(at->text, name->text) && !lexeme_is(at - 1, "."))
            return true;
    return false;
}

// Whether the line, or one in its block, has a bearing on the name. A test alone has none.
static bool touches(Evaluator *evaluator, const Line *head, const Lexeme *name, bool counts_tests)
{
    for (const Line *line = head; line < head->end;) {
        bool is_test = line->kind == LINE_ASSERT || line->kind == LINE_BRANCH;
        host_spend(evaluator->file, 1 + (line->targets.end - line->targets.at));
        if ((!is_test || (counts_tests && line == head)) && is_target(line, name))
            return true;
        line = line->kind == LINE_FUNCTION || line->kind == LINE_CLASS ? line->end : line + 1;
    }
    return false;
}

static bool holds(Context context, const Line *line)
{
    const Lexeme *comma = lexemes_find(line->code, ",");
    Lexemes condition = {line->code.at, comma ? comma : line->code.end};
    context.counts_only = false;
    return lexemes_are_empty(condition) ||
           choose_truth(&context.evaluator->choices, evaluate_on(context, line, condition));
}

static bool is_taken(Context context, const Line *branch)
{
    const Line *first = branch;
    while (first->previous)
        first = first->previous;
    for (; first < branch; first = first->end)
        if (!host_spend(context.evaluator->file, 1) || holds(context, first))
            return false;
    return holds(context, branch);
}

// Whether the branches around the line are taken, within its function.
static bool is_reached(Context context, const Line *line)
{
    const Line *head = line->parent;
    return !head || head->kind == LINE_FUNCTION ||
           (is_reached(context, head) && (head->kind != LINE_BRANCH || is_taken(context, head)));
}

void choose_way_to(Context context)
{
    context.evaluator->choices.is_impossible |= !is_reached(context, context.line);
}

static Object apply_assignment(Context context, const Line *line, const Lexeme *name, Object old)
{
    Evaluator *evaluator = context.evaluator;
    const Lexeme *sign = line->targets.end;
    Lexemes value = {sign + 1, line->code.end};
    context = bind(context, (Binding){.line = line, .name = name->text, .value = old});
    if (lexeme_is(sign, "=") && !lexemes_find(line->targets, "=") &&
        !words_match("[ .", line->targets.at[1].text))
        return unpack(evaluator->arena, line->targets, evaluate_on(context, line, value), name);
    if (sign != line->code.at + 1)
        return unknown_name(name);
    if (lexeme_is(sign, "+="))
        return object_operate(evaluator->file, evaluator->arena, old, slice_of("+"),
                              evaluate_on(context, line, value), line->code);
    if (old.kind != OBJECT_LIST || !words_match("append extend", sign[1].text))
        return unknown_name(name);
    Lexemes argument = lexeme_inside(sign + 2);
    Object added = {OBJECT_LIST};
    if (lexeme_is(sign + 1, "extend"))
        added = evaluate_on(context, line, argument);
    else
        VECTOR_PUSH(evaluator->arena, &added.items,
                    context.counts_only ? object_unknown(argument)
                                        : evaluate_on(context, line, argument));
    return added.kind == OBJECT_LIST ? object_operate(evaluator->file, evaluator->arena, old,
                                                      slice_of("+"), added, line->code)
                                     : unknown_name(name);
}

static Object run_block(Context context, const Line *head, const Lexeme *name, Object value);

static Object items_of(Context context, const Line *loop)
{
    context.counts_only = false;
    return evaluate_on(context, loop,
                       (Lexemes){MIN(loop->targets.end + 1, loop->code.end), loop->code.end});
}

// For a loop that has ended before the name is used.
static Object run_loop(Context context, const Line *loop, const Lexeme *name, Object value)
{
    Object list = items_of(context, loop);
    for (const Line *line = loop; line < loop->end; line++)
        list.is_sample |=
            line->kind == LINE_RETURN ||
            (line->kind == LINE_EXIT && words_match("break continue", line->start->text));
    if (list.kind != OBJECT_LIST || list.is_sample || is_target(loop, name))
        return unknown_name(name);
    VECTOR_EACH (const Object, item, &list.items) {
        Context turn = context;
        turn.line = loop;
        turn = bind_targets(turn, loop->targets, *item);
        turn.line = context.line;
        value = run_block(turn, loop, name, value);
    }
    return value;
}

// What the name holds at the start of some turn of the loop that it is used in.
static Object enter_loop(Context context, const Line *loop, const Lexeme *name)
{
    const Binding *binding = find_binding(context, loop, name->text);
    if (binding || loop->kind != LINE_FOR || !is_target(loop, name))
        return binding ? binding->value : unknown_name(name);
    Object list = items_of(context, loop);
    if (list.kind != OBJECT_LIST || !list.items.count)
        return unknown_name(name);
    uint32_t turn =
        choose_index(&context.evaluator->choices,
                     (uint64_t)(loop - context.evaluator->lines.module), list.items.count);
    return unpack(context.evaluator->arena, loop->targets, list.items.items[turn], name);
}

// The lines of the block that come before the context's own, as far as they bear on the name.
static Object run_block(Context context, const Line *head, const Lexeme *name, Object value)
{
    Evaluator *evaluator = context.evaluator;
    bool is_chain_touched = false;
    LINES_EACH(line, head)
    {
        if (line >= context.line || evaluator->file->steps <= 0)
            return evaluator->file->steps > 0 ? value : unknown_name(name);
        bool is_touched = touches(evaluator, line, name, !value.kind);
        is_chain_touched = is_touched || (is_chain_touched && line->previous);
        if (line->kind == LINE_FUNCTION || line->kind == LINE_CLASS) {
            if (is_touched)
                value = line->kind == LINE_CLASS ? unknown_name(name)
                                                 : (Object){OBJECT_FUNCTION, .function = line};
        } else if (context.line < line->end) {
            bool forgets = is_touched && line->kind != LINE_BRANCH &&
                           (line->kind != LINE_WITH || is_target(line, name));
            value =
                run_block(context, line, name, forgets ? enter_loop(context, line, name) : value);
        } else if (line->kind == LINE_BRANCH && is_chain_touched && (is_touched || line->leaves)) {
            if (is_taken(context, line)) {
                evaluator->choices.is_impossible |= line->leaves;
                value = run_block(context, line, name, value);
            }
        } else if (is_touched && line->kind == LINE_ASSERT) {
            evaluator->choices.is_impossible |= !holds(context, line);
        } else if (is_touched) {
            value = line->kind == LINE_SIMPLE ? apply_assignment(context, line, name, value)
                    : line->kind == LINE_FOR  ? run_loop(context, line, name, value)
                    : line->kind == LINE_WITH && !is_target(line, name)
                        ? run_block(context, line, name, value)
                        : unknown_name(name);
        }
    }
    return value;
}

typedef struct {
    int position; // -1 if there is none of that name
    Lexemes annotation, fallback;
    bool is_method;
} Parameter;

static Parameter find_parameter(Arena *arena, Lexemes parameters, const Lexeme *name)
{
    LexemeRuns items = lexemes_split(arena, parameters);
    for (uint32_t i = 0; i < items.count; i++) {
        Lexemes item = items.items[i];
        const Lexeme *colon = lexemes_find(item, ":"), *equals = lexemes_find(item, "=");
        const Lexeme *end = colon && (!equals || colon < equals) ? colon
                            : equals                             ? equals
                                                                 : item.end;
        if (end > item.at && slice_equals(end[-1].text, name->text))
            return (Parameter){*item.at->text.bytes == '*' ? INT32_MAX : (int)i,
                               {end + (end == colon), equals ? equals : item.end},
                               {equals ? equals + 1 : item.end, item.end},
                               words_match("self cls", parameters.at->text)};
    }
    return (Parameter){-1};
}

static const Calls *find_calls(Evaluator *evaluator, const Line *function)
{
    HostFile *file = evaluator->file;
    for (const Lexeme *at = file->lexemes.at;
         !evaluator->has_listed_calls && at < file->lexemes.end; at++) {
        if (at->kind != LEXEME_NAME || !lexeme_is(at + 1, "(") ||
            words_match("def fn", at[-1].text))
            continue;
        // functools.partial(f, ...) gives arguments as a call does.
        const Lexeme *callee = lexeme_is(at, "partial") ? at + 2 : at;
        Calls *calls =
            MAP_OBTAIN(file->arena, &evaluator->calls, key_with_text(0, callee->text), Calls);
        VECTOR_PUSH(file->arena, calls, at + 1);
    }
    evaluator->has_listed_calls = true;
    return map_find(&evaluator->calls, key_with_text(0, function->code.at->text));
}

// A Literal["a", "b"] is one of those, and an int is at least known to be a number.
static Object value_of_annotation(Context context, const Line *function, Lexemes annotation,
                                  const Lexeme *name)
{
    Object value = unknown_name(name);
    bool is_plain = true;
    for (const Lexeme *at = annotation.at; at < annotation.end; at++) {
        if (lexeme_is(at, "Literal") && lexeme_skip(at + 1) == annotation.end &&
            !lexemes_find(annotation, "|")) {
            Object list = evaluate_on(context, function, (Lexemes){at + 1, annotation.end});
            VECTOR_EACH (const Object, item, &list.items)
                if (choose_equal(&context.evaluator->choices, value, *item))
                    return *item;
            context.evaluator->choices.is_impossible |= list.items.count > 0;
        }
        value.is_integer |= words_match("int Int", at->text);
        is_plain &= at->kind != LEXEME_NAME ||
                    words_match("int Int cutlass Constexpr Optional None", at->text);
    }
    value.is_integer &= is_plain;
    return value;
}

static Object parameter_value(Context context, const Line *function, Parameter parameter,
                              const Lexeme *name)
{
    Evaluator *evaluator = context.evaluator;
    const Binding *call = find_binding(context, function, slice_of(""));
    bool is_private = *function->code.at->text.bytes == '_' || line_scope(function)->parent;
    const Calls *calls = !call && evaluator->following >= (is_private ? FOLLOW_PRIVATE : FOLLOW_ALL)
                             ? find_calls(evaluator, function)
                             : NULL;
    Context caller = call ? call->caller : context;
    const Lexeme *open = call ? call->open : NULL;
    if (calls) {
        open = calls->items[choose_index(
            &evaluator->choices, (uint64_t)(function - evaluator->lines.module), calls->count)];
        caller.line = lines_find(&evaluator->lines, open);
        caller.bindings = NULL;
        choose_way_to(caller);
    }
    Object value = {0};
    if (open && parameter.position != INT32_MAX) {
        Lexemes argument =
            call_argument(lexeme_inside(open),
                          parameter.position - parameter.is_method + lexeme_is(open - 1, "partial"),
                          slice_copy(evaluator->arena, name->text));
        caller.depth = context.depth;
        caller.counts_only = context.counts_only;
        value = argument.at ? evaluator->evaluate(caller, argument)
                            : evaluate_on(context, function, parameter.fallback);
    }
    // With no call in sight there is only the default. An empty one is there to be replaced.
    if (!open && evaluator->following == FOLLOW_ALL && !lexemes_are(parameter.fallback, "\"\""))
        value = evaluate_on(context, function, parameter.fallback);
    if (value.kind)
        return value;
    Object declared = value_of_annotation(context, function, parameter.annotation, name);
    value.is_integer |= declared.is_integer;
    return declared.kind || !value.name.length ? declared : value;
}

// As the variable of a lambda or a comprehension, which hides any other of that name.
static bool is_bound_within_line(Context context, const Lexeme *name)
{
    Lexemes code = context.line->code;
    bool is_binding = false;
    host_spend(context.evaluator->file, code.end - code.at);
    for (const Lexeme *at = code.at; at < code.end; at++) {
        if (is_binding && slice_equals(at->text, name->text))
            return true;
        is_binding = lexeme_is(at, "for") || lexeme_is(at, "lambda") ||
                     (is_binding && !lexeme_is(at, "in") && !lexeme_is(at, ":"));
    }
    return false;
}

Object name_value(Context context, const Lexeme *name)
{
    Evaluator *evaluator = context.evaluator;
    const Binding *binding = find_binding(context, context.line, name->text);
    if (binding)
        return binding->value;
    if (is_bound_within_line(context, name))
        return unknown_name(name);
    const Line *scope = line_scope(context.line);
    for (; scope->parent; scope = line_scope(scope)) {
        Parameter parameter = find_parameter(evaluator->arena, line_parameters(scope, "("), name);
        if (parameter.position < 0 &&
            (parameter = find_parameter(evaluator->arena, line_parameters(scope, "["), name))
                    .position >= 0)
            parameter.position = INT32_MAX; // Mojo's, which no parentheses give
        if (parameter.position >= 0)
            return run_block(context, scope, name,
                             parameter_value(context, scope, parameter, name));
        bool is_local = false;
        LINES_EACH(line, scope)
        is_local = is_local || touches(evaluator, line, name, false);
        if (is_local)
            return run_block(context, scope, name, (Object){OBJECT_UNBOUND});
        if (!line_scope(scope)->parent) // the module has run to its end by the time of any call
            context.line = evaluator->lines.module->end;
        else
            context.line = scope;
    }
    return run_block(context, scope, name, unknown_name(name));
}

Object function_result(Context caller, const Line *function, const Lexeme *open)
{
    Context context = bind(
        caller, (Binding){.line = function, .name = slice_of(""), .open = open, .caller = caller});
    Lexemes call = {open - 1, lexeme_skip(open)};
    for (const Line *line = function + 1;
         line < function->end && host_spend(caller.evaluator->file, 1);
         line = line->kind == LINE_FUNCTION ? line->end : line + 1) {
        if (line->kind != LINE_RETURN)
            continue;
        for (const Line *head = line->parent; head != function; head = head->parent)
            if (head->kind != LINE_BRANCH)
                return object_unknown(call);
        uint32_t choices = caller.evaluator->choices.replayed;
        bool is_this_one = is_reached(context, line);
        caller.evaluator->has_asked_helper |= caller.evaluator->choices.replayed > choices;
        if (!is_this_one)
            continue;
        Object result = evaluate_on(context, line, line->code);
        Object unknown = object_unknown(call);
        unknown.is_integer = result.is_integer;
        return result.kind ? result : unknown;
    }
    // A function that gives a text, and has given none, has raised an exception.
    caller.evaluator->choices.is_impossible |= function->end[-1].kind == LINE_EXIT;
    return object_unknown(call);
}
