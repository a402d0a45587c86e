// An expression is cut at its loosest operator, and only the parts that matter are evaluated. So no
// tree is built, and a branch that is not taken asks for no choices.
#include "host/python/evaluate.h"

#include "base/ascii.h"

enum { DEEPEST_EXPRESSION = 200 };
enum { COST_OF_FIELD = 64 }; // in steps, for the scanner that each takes

static Objects evaluate_items(Context context, const LexemeRuns *items, bool *is_counted)
{
    Arena *arena = context.evaluator->arena;
    Objects objects = {0};
    VECTOR_EACH (const Lexemes, item, items) {
        if (!lexeme_is(item->at, "*")) {
            Object object =
                context.counts_only ? object_unknown(*item) : python_evaluate(context, *item);
            VECTOR_PUSH(arena, &objects, object);
            continue;
        }
        Object list = python_evaluate(context, (Lexemes){item->at + 1, item->end});
        *is_counted &=
            list.kind == OBJECT_LIST && !list.is_sample &&
            host_spend(context.evaluator->file, COST_OF_BYTE * (int64_t)list.items.count);
        for (uint32_t i = 0; *is_counted && i < list.items.count; i++)
            VECTOR_PUSH(arena, &objects, list.items.items[i]);
    }
    return objects;
}

// `clauses` starts at a `for` or an `if`, or is empty. Returns false if the items are not known.
static bool comprehend(Context context, Lexemes element, Lexemes clauses, Object *list)
{
    Context deep = context;
    deep.counts_only = false;
    if (lexemes_are_empty(clauses)) {
        Object item =
            context.counts_only ? object_unknown(element) : python_evaluate(context, element);
        VECTOR_PUSH(context.evaluator->arena, &list->items, item);
        return host_spend(context.evaluator->file, COST_OF_BYTE);
    }
    Lexemes clause = {clauses.at + 1, clauses.at + 1};
    while (clause.end < clauses.end && !words_match("for if", clause.end->text))
        clause.end = lexeme_skip(clause.end);
    Lexemes rest = {clause.end, clauses.end};
    const Lexeme *in = lexemes_find(clause, "in");
    if (++context.depth > DEEPEST_EXPRESSION)
        return false;
    if (lexeme_is(clauses.at, "if"))
        return !choose_truth(&context.evaluator->choices, python_evaluate(deep, clause)) ||
               comprehend(context, element, rest, list);
    Object source =
        in && in > clause.at ? python_evaluate(deep, (Lexemes){in + 1, clause.end}) : (Object){0};
    list->is_sample |= source.is_sample;
    for (uint32_t i = 0; source.kind == OBJECT_LIST && i < source.items.count; i++)
        if (!comprehend(bind_targets(context, (Lexemes){clause.at, in}, source.items.items[i]),
                        element, rest, list))
            return false;
    return source.kind == OBJECT_LIST;
}

// What stands between brackets: a comprehension, or items with commas.
static Object evaluate_list(Context context, Lexemes code)
{
    const Lexeme *loop = lexemes_find(code, "for");
    LexemeRuns items = loop ? (LexemeRuns){0} : lexemes_split(context.evaluator->arena, code);
    bool is_counted = true;
    Object list = {OBJECT_LIST, .items = evaluate_items(context, &items, &is_counted)};
    if (loop)
        is_counted =
            comprehend(context, (Lexemes){code.at, loop}, (Lexemes){loop, code.end}, &list);
    return is_counted ? list : object_unknown(code);
}

static Object evaluate_dict(Context context, Lexemes code)
{
    Arena *arena = context.evaluator->arena;
    if (!lexemes_find(code, ":") || lexemes_find(code, "for"))
        return lexemes_find(code, ":") ? object_unknown(code) : evaluate_list(context, code);
    Object dict = {OBJECT_DICT};
    LexemeRuns items = lexemes_split(arena, code);
    VECTOR_EACH (const Lexemes, item, &items) {
        const Lexeme *colon = lexemes_find(*item, ":");
        if (!colon)
            return object_unknown(code);
        Object key = python_evaluate(context, (Lexemes){item->at, colon});
        Object value = python_evaluate(context, (Lexemes){colon + 1, item->end});
        VECTOR_PUSH(arena, &dict.items, key);
        VECTOR_PUSH(arena, &dict.items, value);
    }
    return dict;
}

// Literals that stand side by side.
static Object evaluate_strings(Context context, Lexemes code)
{
    HostFile *file = context.evaluator->file;
    Arena *arena = context.evaluator->arena;
    Traced out = traced_create(arena);
    context.counts_only = false;
    for (const Lexeme *at = code.at; at < code.end; at++) {
        if (at->kind != LEXEME_STRING || !host_spend(file, COST_OF_BYTE * (int64_t)at->text.length))
            return object_unknown(code);
        Traced literal = traced_of_literal(arena, file->source, LANGUAGE_PYTHON, at);
        if (strcspn(at->text.bytes, "fFtT") > strcspn(at->text.bytes, "\"'")) {
            traced_append(&out, &literal);
            continue;
        }
        Field field;
        for (uint32_t offset = 0; format_next_field(&out, &literal, &offset, &field);) {
            Span span = span_is_empty(field.expression)
                            ? (Span){0}
                            : traced_locate(&literal, field.expression).span;
            Object value = python_evaluate(
                context, lexemes_read(arena, LANGUAGE_PYTHON, source_slice(file->source, span)));
            host_spend(file, COST_OF_BYTE * (int64_t)(value.text ? value.text->origins.count : 0) +
                                 COST_OF_FIELD);
            object_format(&out, file->steps > 0 ? value : (Object){0}, field.format,
                          traced_locate(&literal, field.whole));
        }
    }
    return object_string(arena, out);
}

static Object call_format(Context context, const Traced *from, Lexemes arguments)
{
    Arena *arena = context.evaluator->arena;
    Traced out = traced_create(arena);
    Field field;
    int next = 0;
    for (uint32_t offset = 0; format_next_field(&out, from, &offset, &field);) {
        const char *name =
            slice_copy(arena, (Slice){from->text.bytes + field.expression.start,
                                      field.expression.end - field.expression.start});
        int position = !*name ? next++
                       : ascii_is_digit(*name) && !name[1 + ascii_is_digit(name[1])]
                           ? (int)strtol(name, NULL, 10)
                           : -1;
        Object value = python_evaluate(context, call_argument(arguments, position, name));
        host_spend(context.evaluator->file,
                   COST_OF_BYTE * (int64_t)(value.text ? value.text->origins.count : 0) +
                       (arguments.end - arguments.at));
        object_format(&out, context.evaluator->file->steps > 0 ? value : (Object){0}, field.format,
                      traced_locate(from, field.whole));
    }
    return object_string(arena, out);
}

// `fallback` is NULL where a missing key raises an exception.
static Object look_up(Context context, Object container, Object key, const Object *fallback,
                      Lexemes code)
{
    Choices *choices = &context.evaluator->choices;
    const Objects *items = &container.items;
    if (container.kind == OBJECT_LIST && !container.is_sample && key.kind == OBJECT_INTEGER &&
        key.integer < 0)
        key.integer += items->count;
    if (container.is_sample || !items->count)
        return object_unknown(code);
    bool is_dict = container.kind == OBJECT_DICT;
    for (uint32_t i = 0; i < items->count; i += 1 + is_dict)
        if (choose_equal(choices, key, is_dict ? items->items[i] : object_integer(i)))
            return items->items[i + is_dict];
    choices->is_impossible |= !fallback;
    return fallback ? *fallback : object_unknown(code);
}

// `open` is the last bracket of `code`.
static Object evaluate_call(Context context, Lexemes code, const Lexeme *open)
{
    Evaluator *evaluator = context.evaluator;
    Slice name = open[-1].text;
    bool is_member = open - 2 > code.at && lexeme_is(open - 2, ".");
    bool is_method =
        is_member &&
        words_match(
            "format join strip lstrip rstrip replace lower upper encode startswith endswith get",
            name);
    Context deep = context;
    deep.counts_only = false;
    // A struct of MLIR stands for the list of its members' types.
    if (slice_is(name, "get_literal"))
        return python_evaluate(context, call_argument(lexeme_inside(open), 0, NULL));
    if (!is_method && !is_known_builtin(name)) {
        Object callee = open == code.at + 1 ? name_value(deep, code.at) : (Object){0};
        return callee.function ? function_result(context, callee.function, open)
                               : object_unknown(code);
    }
    Object self = is_method ? python_evaluate(deep, (Lexemes){code.at, open - 2}) : (Object){0};
    if (is_method && !self.kind)
        return object_unknown(code);
    if (self.text && slice_is(name, "format"))
        return call_format(deep, self.text, lexeme_inside(open));
    Objects arguments = {0};
    LexemeRuns items = lexemes_split(evaluator->arena, lexeme_inside(open));
    // A generator is one argument, whatever commas it has.
    if (lexemes_find(lexeme_inside(open), "for")) {
        items.items[0] = lexeme_inside(open);
        items.count = 1;
    }
    VECTOR_EACH (const Lexemes, item, &items) {
        Object argument =
            python_evaluate(words_match("list tuple len", name) ? context : deep, *item);
        VECTOR_PUSH(evaluator->arena, &arguments, argument);
    }
    if (self.kind == OBJECT_DICT && slice_is(name, "get") && arguments.count)
        return look_up(context, self, arguments.items[0],
                       arguments.count > 1 ? &arguments.items[1] : &(Object){OBJECT_NONE}, code);
    return is_method
               ? object_call_method(evaluator->file, evaluator->arena, self, name, &arguments, code)
               : object_call_builtin(evaluator->file, evaluator->arena, name, &arguments, code);
}

static Object evaluate_word(Context context, const Lexeme *word)
{
    int64_t number;
    if (lexeme_integer(word, &number))
        return object_integer(number);
    if (words_match("True False", word->text))
        return object_bool(lexeme_is(word, "True"));
    if (lexeme_is(word, "None"))
        return (Object){OBJECT_NONE};
    Object value = word->kind == LEXEME_NAME ? name_value(context, word) : (Object){0};
    context.evaluator->choices.is_impossible |= value.kind == OBJECT_UNBOUND;
    return value.kind == OBJECT_UNBOUND || (!value.kind && !value.key)
               ? object_unknown((Lexemes){word, word + 1})
               : value;
}

// An expression with no operator outside its brackets. `last` starts its last part.
static Object evaluate_primary(Context context, Lexemes code, const Lexeme *last)
{
    if (last->kind == LEXEME_STRING)
        return evaluate_strings(context, code);
    if (!last->reach)
        return last == code.at ? evaluate_word(context, last) : object_unknown(code);
    Lexemes inside = lexeme_inside(last);
    if (last == code.at && lexeme_is(last, "{"))
        return evaluate_dict(context, inside);
    if (last == code.at)
        return lexeme_is(last, "(") && last->reach > 1 ? python_evaluate(context, inside)
                                                       : evaluate_list(context, inside);
    if (lexeme_is(last, "("))
        return evaluate_call(context, code, last);
    context.counts_only = false;
    Object container = lexemes_find(inside, ":")
                           ? (Object){0}
                           : python_evaluate(context, (Lexemes){code.at, last});
    return container.items.count
               ? look_up(context, container, python_evaluate(context, inside), NULL, code)
               : object_unknown(code);
}

static Object evaluate_comparison(Context context, Lexemes code, const Lexeme *sign)
{
    Choices *choices = &context.evaluator->choices;
    const Lexeme *first = sign - (lexeme_is(sign, "in") && lexeme_is(sign - 1, "not"));
    const Lexeme *last = sign + (lexeme_is(sign, "is") && lexeme_is(sign + 1, "not"));
    bool is_negated = first != last || lexeme_is(sign, "!=");
    context.counts_only = false;
    Object left = python_evaluate(context, (Lexemes){code.at, first});
    Object right = python_evaluate(context, (Lexemes){last + 1, code.end});
    if (words_match("== != is", sign->text))
        return object_bool(choose_equal(choices, left, right) != is_negated);
    if (lexeme_is(sign, "in") && right.kind >= OBJECT_LIST && !right.is_sample) {
        bool is_found = false;
        for (uint32_t i = 0; !is_found && i < right.items.count;
             i += 1 + (right.kind == OBJECT_DICT))
            is_found = choose_equal(choices, left, right.items.items[i]);
        return object_bool(is_found != is_negated);
    }
    if (lexeme_is(sign, "in") && left.text && right.text && traced_is_known(left.text) &&
        traced_is_known(right.text))
        return object_bool((strstr(right.text->text.bytes, left.text->text.bytes) != NULL) !=
                           is_negated);
    if (lexeme_is(sign, "in") || left.kind != OBJECT_INTEGER || right.kind != OBJECT_INTEGER)
        return object_unknown(code);
    return object_bool(left.integer == right.integer
                           ? sign->text.length == 2
                           : (left.integer < right.integer) == (*sign->text.bytes == '<'));
}

// From the loosest to the tightest.
typedef enum {
    LEVEL_LIST,
    LEVEL_IF,
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_NOT,
    LEVEL_COMPARISON,
    LEVEL_NONE = 13
} Level;

static Level level_of(const Lexeme *at, Lexemes code)
{
    static const char *const OPERATORS[LEVEL_NONE] = {
        ", for", "if lambda", "or",  "and",    "not", "== != < > <= >= in is", "|", "^",
        "&",     "<< >>",     "+ -", "/ // %", "**"};
    bool follows_operand =
        at > code.at && (at[-1].kind != LEXEME_SIGN || words_match(") ] }", at[-1].text));
    if ((at->kind == LEXEME_SIGN && !follows_operand) || at->kind == LEXEME_STRING ||
        (lexeme_is(at, "not") && at > code.at))
        return LEVEL_NONE;
    Level level = LEVEL_LIST;
    // To words_match(), a star is no ordinary character.
    Slice text = lexeme_is(at, "*") ? slice_of("/") : at->text;
    while (level < LEVEL_NONE - 1 && !words_match(OPERATORS[level], text))
        level++;
    return level < LEVEL_NONE - 1 || lexeme_is(at, "**") ? level : LEVEL_NONE;
}

static Object evaluate_operator(Context context, Lexemes code, const Lexeme *sign, Level level)
{
    Evaluator *evaluator = context.evaluator;
    Lexemes left = {code.at, sign}, right = {sign + 1, code.end};
    Context test = context;
    test.counts_only = false;
    if (level == LEVEL_LIST)
        return evaluate_list(context, code);
    if (level == LEVEL_COMPARISON)
        return evaluate_comparison(context, code, sign);
    if (level == LEVEL_NOT)
        return object_bool(!choose_truth(&evaluator->choices, python_evaluate(test, right)));
    if (level == LEVEL_IF) {
        const Lexeme *otherwise = lexeme_is(sign, "if") ? lexemes_find(right, "else") : NULL;
        if (!otherwise)
            return object_unknown(code);
        bool holds = choose_truth(&evaluator->choices,
                                  python_evaluate(test, (Lexemes){right.at, otherwise}));
        return python_evaluate(context, holds ? left : (Lexemes){otherwise + 1, code.end});
    }
    Object first = python_evaluate(context, left);
    if (level == LEVEL_OR || level == LEVEL_AND)
        return choose_truth(&evaluator->choices, first) == (level == LEVEL_OR)
                   ? first
                   : python_evaluate(context, right);
    return object_operate(evaluator->file, evaluator->arena, first, sign->text,
                          python_evaluate(context, right), code);
}

Object python_evaluate(Context context, Lexemes code)
{
    Evaluator *evaluator = context.evaluator;
    if (lexemes_are_empty(code) || ++context.depth > DEEPEST_EXPRESSION ||
        !host_spend(evaluator->file, 4 * (code.end - code.at)))
        return (Object){.key = 1};
    const Lexeme *sign = NULL, *last = code.at;
    Level loosest = LEVEL_NONE;
    LEXEMES_EACH(at, code)
    {
        Level level = level_of(at, code);
        // Only the conditional groups from the right.
        if (level < loosest || (level == loosest && level > LEVEL_IF && level < LEVEL_NONE)) {
            loosest = level;
            sign = at;
        }
        last = at;
    }
    Object value;
    if (sign)
        value = evaluate_operator(context, code, sign, loosest);
    else if (lexeme_is(code.at, "-"))
        value = object_operate(evaluator->file, evaluator->arena, object_integer(0), slice_of("-"),
                               python_evaluate(context, (Lexemes){code.at + 1, code.end}), code);
    else
        value = evaluate_primary(context, code, last);
    return choices_resolve(&evaluator->choices, value);
}
