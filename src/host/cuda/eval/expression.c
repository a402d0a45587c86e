// Parses expressions and types, and evaluates them as it reads. One parser serves both, since only
// the meaning of a name tells `a * b` from a pointer.
#include "host/cuda/arithmetic.h"
#include "host/cuda/eval/evaluator.h"

static const CType SIZE = {.kind = CTYPE_INTEGER, .size = 8, .is_unsigned = true};

static Term parse_unary(Parser *parser);

static Term parse_comma(Parser *parser)
{
    Term term = parse_assignment(parser);
    while (parser_accept(parser, ',')) {
        Term next = parse_assignment(parser);
        // In decltype(test, result), the point is whether the test is valid.
        term = parser->frame || (term.kind > TERM_INVALID && term.type)
                   ? next
                   : (Term){term.kind == TERM_INVALID};
    }
    return term;
}

Term parse_range(Parser *parser, TokenRange range)
{
    if (range_is_empty(range))
        return (Term){0};
    Parser inner = {parser->evaluator, parser->env, parser->frame,
                    range.start,       range.end,   .is_dead = parser->is_dead};
    Term term = parse_comma(&inner);
    if (!inner.has_failed && inner.at >= inner.end)
        return term;
    if (parser->frame)
        variables_forget_changed(parser->evaluator, parser->env, range);
    if (find_word(parser->evaluator->unit, range, '(') < range.end ||
        (parser->frame && !parser->frame->instance))
        frame_lose_track(parser->frame);
    return (Term){0};
}

Term expression_of(Evaluator *evaluator, const Env *env, TokenRange range)
{
    return parse_range(&(Parser){evaluator, env}, range);
}

static Term parse_with_item(Parser *parser, TokenRange range, int index)
{
    Parser inner = *parser;
    inner.env = pack_select(parser->evaluator, parser->env, range, (uint32_t)index);
    return parse_range(&inner, range);
}

// Reads the `.x =` before the next item, if there is one.
static void parse_designator(Parser *parser, Terms *terms)
{
    if (!parser_accept(parser, '.'))
        return;
    if (!terms->designators)
        terms->designators = ARENA_NEW_ARRAY(parser->evaluator->arena, const Name *,
                                             terms->count + parser->end - parser->at + 1);
    parser->has_failed |= terms->count && !terms->designators[terms->count - 1];
    if (!parser->has_failed)
        terms->designators[terms->count] = parser->evaluator->tokens[parser->at++].name;
    parser_accept(parser, '=');
}

Terms parse_arguments(Parser *parser)
{
    Evaluator *evaluator = parser->evaluator;
    TokenRange list = take_brackets(parser);
    Parser inner = {evaluator,  parser->env, parser->frame,
                    list.start, list.end,    .is_dead = parser->is_dead};
    Terms terms = terms_create(evaluator->arena, count_items(evaluator->unit, list));
    while (inner.at < inner.end && !inner.has_failed) {
        TokenRange item = {inner.at, inner.env->has_packs
                                         ? find_comma(evaluator->unit, inner.at, inner.end) - 1
                                         : inner.at};
        if (evaluator->tokens[item.end].word == WORD_ELLIPSIS) {
            int count = pack_length(evaluator, inner.env, item);
            terms.is_open |= count < 0;
            inner.has_failed |= terms.designators != NULL;
            for (int i = 0; i < count; i++) {
                Term term = parse_with_item(&inner, item, i);
                VECTOR_PUSH(evaluator->arena, &terms, term);
            }
            inner.at = item.end + 1;
        } else {
            parse_designator(&inner, &terms);
            Term term = parse_assignment(&inner);
            VECTOR_PUSH(evaluator->arena, &terms, term);
        }
        inner.has_failed |=
            (inner.at < inner.end && !parser_accept(&inner, ',')) ||
            (terms.designators && parser_peek(&inner) && parser_peek(&inner) != '.');
    }
    terms.is_open |= inner.has_failed;
    terms.designators = terms.is_open ? NULL : terms.designators;
    if (terms.is_open && parser->frame) {
        frame_lose_track(parser->frame);
        variables_forget_changed(evaluator, parser->env, list);
    }
    return terms;
}

// Readies the parser for an operand that runs only if `condition` has the value `wanted`.
static void enter_operand(Parser *parser, Term condition, Answer wanted)
{
    Frame *frame = parser->frame;
    Answer truth = term_truth(parser->evaluator, condition);
    // With an unknown condition, a recursive function would be executed without end.
    parser->is_dead |= truth != wanted && (truth != MAYBE || !frame || !frame->instance);
    if (truth != MAYBE && truth != wanted)
        parser->frame = NULL;
    else if (frame && truth == MAYBE && !frame->instance)
        frame->has_failed = true;
    else if (frame && truth == MAYBE && !keeps_branch(&condition, wanted == YES) &&
             frame->instance->is_on_device)
        frame->reach = MIN(frame->reach, MAYBE);
}

// The operands of a fold, from left to right. Open if no pack of known length is among them.
static Terms parse_fold_operands(Parser parser, const TokenRange sides[2], uint8_t word,
                                 bool *is_left_fold)
{
    Terms items = {.is_open = true};
    Frame *frame = parser.frame;
    Answer reach = frame ? frame->reach : NO;
    for (int side = 0; side < 2; side++) {
        int length = range_is_empty(sides[side])
                         ? 0
                         : pack_length(parser.evaluator, parser.env, sides[side]);
        if (length >= 0 && !range_is_empty(sides[side])) {
            items.is_open = false;
            *is_left_fold = side;
        }
        for (int i = 0; i < (length < 0 ? 1 : length); i++) {
            Term item = length < 0 ? parse_range(&parser, sides[side])
                                   : parse_with_item(&parser, sides[side], i);
            VECTOR_PUSH(parser.evaluator->arena, &items, item);
            if (word == WORD_AND || word == WORD_OR)
                enter_operand(&parser, item, answer_of(word == WORD_AND));
        }
    }
    if (frame)
        frame->reach = reach;
    return items;
}

// (pack op ...) and its three kin.
static Term parse_fold(Parser *parser, TokenRange range, uint32_t dots)
{
    Evaluator *evaluator = parser->evaluator;
    uint32_t sign = dots > range.start ? dots - 1 : dots + 1;
    uint8_t word = evaluator->tokens[sign].word;
    TokenRange sides[] = {{range.start, MAX(dots, range.start + 1) - 1}, {dots + 2, range.end}};
    bool is_logical = word == WORD_AND || word == WORD_OR, is_left_fold = true;
    Terms items = parse_fold_operands(*parser, sides, word, &is_left_fold);
    if (parser->frame && items.is_open) {
        frame_lose_track(parser->frame);
        variables_forget_changed(evaluator, parser->env, range);
    }
    if (items.is_open || (!is_logical && !items.count))
        return (Term){0};
    if (is_logical) {
        Answer all = answer_of(word == WORD_AND);
        VECTOR_EACH (const Term, item, &items) {
            Answer each = term_truth(evaluator, *item);
            all = word == WORD_AND ? MIN(all, each) : MAX(all, each);
        }
        return truth_term(evaluator, all, false);
    }
    Term result = is_left_fold && word != ',' ? items.items[0] : *VECTOR_LAST(&items);
    for (uint32_t i = 1; word != ',' && i < items.count; i++)
        result = is_left_fold
                     ? operator_binary(parser, sign, result, items.items[i])
                     : operator_binary(parser, sign, items.items[items.count - 1 - i], result);
    return result;
}

static Term cast(Parser *parser, Term type, Term value)
{
    const Type *target = type.kind == TERM_TYPE ? type.type : NULL;
    if (type.kind == TERM_INVALID || (!parser->frame && !value.type && type_is(target, TYPE_VOID)))
        return (Term){type.kind == TERM_INVALID || value.kind == TERM_INVALID};
    if (!type_is_reference(target))
        return term_convert(parser->evaluator, value,
                            target && target->kind != TYPE_PARAMETER ? type_unqualified(target)
                                                                     : NULL);
    if (type_unqualified(target->base) != type_unqualified(value.type) || !value.type) {
        variable_escape(value.variable);
        bool is_object = value.address == CADDRESS_SHARED_OBJECT;
        value = (Term){TERM_VALUE, .is_runtime = value.is_runtime && !value.fields,
                       .address = is_object ? value.address : 0, .shared = value.shared};
    }
    value.type = target->base;
    value.is_lvalue = target->kind == TYPE_REFERENCE;
    return value;
}

static bool starts_operand(uint8_t word)
{
    return (word >= WORD_IDENTIFIER && word <= WORD_CHARACTER) || word == '(' || word == '!' ||
           word == '~' || word == WORD_THREAD_INDEX || word == WORD_CAST || word == WORD_SIZEOF;
}

static Term parse_parenthesized(Parser *parser)
{
    Evaluator *evaluator = parser->evaluator;
    TokenRange range = take_brackets(parser);
    uint32_t dots =
        parser->env->has_packs ? find_word(evaluator->unit, range, WORD_ELLIPSIS) : range.end;
    if (dots < range.end && evaluator->tokens[dots - 1].word != WORD_SIZEOF &&
        (dots == range.start || binary_precedence(evaluator->tokens[dots - 1].word) ||
         evaluator->tokens[dots - 1].word == ','))
        return parse_fold(parser, range, dots);
    Term term = parse_range(parser, range);
    uint8_t next = parser_peek(parser), last = evaluator->tokens[range.end - 1].word;
    bool is_type = term.kind == TERM_TYPE && term.type->kind != TYPE_PARAMETER;
    if ((is_type && next) ||
        (term.kind <= TERM_TYPE && (starts_operand(next) || last == '*' || last == '&')))
        return cast(parser, term, parse_unary(parser));
    term.is_qualified = true; // parentheses keep the arguments' namespaces out of a call
    return term;
}

static Term parse_named_cast(Parser *parser)
{
    Evaluator *evaluator = parser->evaluator;
    TokenRange range;
    if (!angles_read(evaluator->unit, parser->at + 1, parser->end, &range, &parser->at) ||
        parser_peek(parser) != '(')
        return parser_fail(parser);
    Term type = expression_of(evaluator, parser->env, range);
    return cast(parser, type, parse_range(parser, take_brackets(parser)));
}

static Term parse_sizeof(Parser *parser)
{
    Evaluator *evaluator = parser->evaluator;
    bool is_size = token_is(&evaluator->tokens[parser->at++], "sizeof");
    bool counts = parser_accept(parser, WORD_ELLIPSIS);
    Parser unrun = *parser;
    unrun.frame = NULL;
    Term term = parser_peek(parser) == '(' ? parse_range(&unrun, take_brackets(&unrun))
                                           : parse_unary(&unrun);
    parser->at = unrun.at;
    parser->has_failed |= unrun.has_failed;
    Layout layout = term.kind == TERM_TYPE || term.kind == TERM_VALUE
                        ? layout_of(evaluator, term.type)
                        : (Layout){0};
    Term size = term_integer(&evaluator->types, SIZE, is_size ? layout.size : layout.alignment);
    size.is_known = counts ? term.kind == TERM_PACK && !term_is_pattern(&term) : layout.size > 0;
    size.number = counts && size.is_known ? term.items->count : size.number;
    return term.kind == TERM_INVALID ? term : size;
}

static bool is_launch(const Parser *parser)
{
    return parser_peek(parser) == WORD_SHIFT_LEFT &&
           parser->evaluator->tokens[parser->at + 1].word == '<';
}

static void skip_launch(Parser *parser)
{
    const CToken *tokens = parser->evaluator->tokens;
    while (parser_peek(parser) &&
           !(tokens[parser->at].word == '(' && tokens[parser->at - 1].word == '>' &&
             tokens[parser->at - 2].word == WORD_SHIFT_RIGHT))
        parser->at = skip_token(parser->evaluator->unit, parser->at);
}

// A name, which may be a function's and be called, or a type, which may be constructed.
static Term parse_named(Parser *parser)
{
    Evaluator *evaluator = parser->evaluator;
    uint32_t start = parser->at;
    uint8_t first = parser_peek(parser);
    bool is_name = first == WORD_IDENTIFIER || first == WORD_SCOPE || first == WORD_OPERATOR;
    Term term = is_name ? parse_name(parser) : parse_specifiers(parser).type;
    if (parser->at == start)
        return parser_fail(parser);
    if (is_launch(parser))
        skip_launch(parser);
    uint8_t next = parser_peek(parser);
    if (next == '(' && (term.kind == TERM_FUNCTIONS || (term.kind == TERM_UNKNOWN && is_name))) {
        Terms arguments = parse_arguments(parser);
        Term self = term.kind == TERM_FUNCTIONS && term.env->type
                        ? lookup_name(evaluator, parser->env, evaluator->this_name, start)
                        : (Term){0};
        const Name *name =
            term.is_qualified || first != WORD_IDENTIFIER ? NULL : evaluator->tokens[start].name;
        return call_function(parser, term, &arguments, self.kind ? &self : NULL, name, start);
    }
    if ((next == '(' || next == '{') && (term.kind <= TERM_TYPE || term.kind == TERM_TEMPLATE)) {
        Terms arguments = parse_arguments(parser);
        const Type *type =
            term.kind == TERM_TYPE && term.type->kind != TYPE_PARAMETER ? term.type : NULL;
        if (term.kind == TERM_TEMPLATE)
            type = deduce_class(evaluator, term, &arguments);
        return term.kind == TERM_INVALID ? term : call_constructor(parser, type, &arguments, start);
    }
    if (term.kind == TERM_FUNCTIONS)
        call_mention(parser, term, start);
    if (term.kind == TERM_VALUE && term.decl)
        term = operator_member(
            parser, lookup_name(evaluator, parser->env, evaluator->this_name, start), term);
    uint8_t after =
        parser->at + 1 < parser->end ? evaluator->tokens[parser->at + 1].word : WORD_END;
    bool is_unknown_type =
        term.kind == TERM_UNKNOWN &&
        (next == WORD_CONST || next == WORD_VOLATILE || ((next == '*' || next == '&') && !after));
    bool is_value_parameter = term.kind == TERM_TYPE && term.type->kind == TYPE_PARAMETER &&
                              (starts_operand(after) && next != '[' && next != '(');
    if ((term.kind == TERM_TYPE && !is_value_parameter) || is_unknown_type ||
        (term.kind == TERM_INVALID && !starts_operand(after)))
        term = parse_declarator(parser, term, &start);
    return term;
}

// After a star or before an arrow it stands for the object itself, whose fields are followed.
static Term parse_this(Parser *parser)
{
    Evaluator *evaluator = parser->evaluator;
    const CToken *token = &evaluator->tokens[parser->at];
    Term object = lookup_name(evaluator, parser->env, token->name, parser->at++);
    if (token[1].word == WORD_ARROW || token[-1].word == '*')
        return object;
    object.variable = NULL;
    return operator_address(evaluator, object);
}

static Term parse_primary(Parser *parser)
{
    Evaluator *evaluator = parser->evaluator;
    const CToken *token = &evaluator->tokens[parser->at];
    switch (parser_peek(parser)) {
    case WORD_NUMBER:
    case WORD_STRING:
    case WORD_CHARACTER:
    case WORD_TRUE:
    case WORD_FALSE:
        return parse_literal(parser);
    case '(':
        return parse_parenthesized(parser);
    case '[': {
        Term lambda = parse_lambda(parser);
        if (lambda.type)
            call_mention(parser, lambda, (uint32_t)(token - evaluator->tokens));
        return lambda;
    }
    case '{': {
        Terms items = parse_arguments(parser);
        VECTOR_EACH (const Term, item, &items)
            if (item->is_known && parser_is_walking(parser))
                variable_forget(evaluator, item->variable);
        return (Term){TERM_VALUE, .items = arena_copy(evaluator->arena, &items, sizeof items)};
    }
    case WORD_CAST:
        return parse_named_cast(parser);
    case WORD_SIZEOF:
        return parse_sizeof(parser);
    case WORD_SUFFIX:
        return token_is(token, "requires") ? parse_requires(parser) : parser_fail(parser);
    case WORD_THREAD_INDEX: {
        Term type =
            lookup_name(evaluator, parser->env,
                        names_find(evaluator->unit->names, slice_of("uint3")), parser->at++);
        return (Term){TERM_VALUE, .is_runtime = true, .type = type.type};
    }
    case WORD_DEVICE_SYNCHRONIZE:
        parser->at++;
        return (Term){0};
    case WORD_RESERVED:
        if (token->name == evaluator->this_name)
            return parse_this(parser);
        parser->at++;
        return token_is(token, "nullptr") ? term_of_value(NULL) : parser_fail(parser);
    default:
        return parse_named(parser);
    }
}

static Term parse_member(Parser *parser, Term object)
{
    Evaluator *evaluator = parser->evaluator;
    uint32_t token = parser->at++;
    if (evaluator->tokens[token].word == WORD_ARROW &&
        evaluator->tokens[token - 1].name != evaluator->this_name) {
        bool is_pointer = type_is(type_decay(&evaluator->types, object.type), TYPE_POINTER);
        object = is_pointer ? operator_subscript(parser, token, object, (Term){0})
                            : (Term){.is_runtime = object.is_runtime};
    }
    Term member =
        parse_member_name(parser, object.kind == TERM_VALUE ? term_of_type(object.type)
                                                            : (Term){object.kind == TERM_INVALID});
    if (parser_peek(parser) != '(' || member.kind == TERM_VALUE ||
        (member.kind == TERM_INVALID && !parser->frame))
        return operator_member(parser, object, member);
    Terms arguments = parse_arguments(parser);
    Term result = call_function(parser, member, &arguments, &object, NULL, token + 1);
    if (object.variable && object.items)
        variable_forget(evaluator, object.variable);
    return result;
}

static Term call_object(Parser *parser, Term callee)
{
    uint32_t token = parser->at;
    Terms arguments = parse_arguments(parser);
    Term functions = callee.kind == TERM_VALUE
                         ? lookup_member(parser->evaluator, term_of_type(callee.type),
                                         parser->evaluator->tokens[token].name)
                         : callee;
    return call_function(parser, functions, &arguments, callee.kind == TERM_VALUE ? &callee : NULL,
                         NULL, token);
}

static Term parse_postfix(Parser *parser)
{
    Term term = parse_primary(parser);
    for (;;) {
        uint32_t token = parser->at;
        uint8_t word = parser_peek(parser);
        if (is_launch(parser))
            skip_launch(parser);
        else if (word == '(')
            term = call_object(parser, term);
        else if (word == '[')
            term =
                operator_subscript(parser, token, term, parse_range(parser, take_brackets(parser)));
        else if (word == '.' || word == WORD_ARROW)
            term = parse_member(parser, term);
        else if (parser_accept(parser, WORD_STEP))
            term = operator_step(parser, token, term, false);
        else
            return term;
    }
}

static Term parse_unary(Parser *parser)
{
    if (!evaluator_enter(parser->evaluator))
        return parser_fail(parser);
    uint32_t token = parser->at;
    uint8_t word = parser_peek(parser);
    bool is_prefix = word == WORD_STEP || (word && strchr("+-~!*&", word));
    parser->at += is_prefix;
    Term term = is_prefix ? parse_unary(parser) : parse_postfix(parser);
    const CToken *next = &parser->evaluator->tokens[token + 1];
    if (is_prefix &&
        !(word == '*' && next->name == parser->evaluator->this_name && next[1].word != WORD_ARROW))
        term = word == WORD_STEP ? operator_step(parser, token, term, true)
                                 : operator_unary(parser, token, term);
    evaluator_leave(parser->evaluator);
    return term;
}

static Term parse_binary(Parser *parser, int lowest);

static Term parse_under(Parser *parser, Term condition, Answer wanted, int precedence)
{
    Parser inner = *parser;
    Answer reach = parser->frame ? parser->frame->reach : NO;
    enter_operand(&inner, condition, wanted);
    Term term = precedence ? parse_binary(&inner, precedence) : parse_assignment(&inner);
    parser->at = inner.at;
    parser->has_failed = inner.has_failed;
    if (parser->frame)
        parser->frame->reach = reach;
    return term;
}

static Term parse_logical(Parser *parser, uint8_t word, Term left)
{
    Evaluator *evaluator = parser->evaluator;
    Term right =
        parse_under(parser, left, answer_of(word == WORD_AND), binary_precedence(word) + 1);
    Answer a = term_truth(evaluator, left), b = term_truth(evaluator, right);
    // An unknown part may be a constant that decides the whole.
    bool is_runtime = (left.is_runtime || right.is_runtime) &&
                      (a != MAYBE || keeps_branch(&left, word == WORD_AND)) &&
                      (b != MAYBE || keeps_branch(&right, word == WORD_AND));
    return truth_term(evaluator, word == WORD_AND ? MIN(a, b) : MAX(a, b), is_runtime);
}

static Term parse_binary(Parser *parser, int lowest)
{
    Term term = parse_unary(parser);
    for (uint8_t word; binary_precedence(word = parser_peek(parser)) >= lowest;) {
        uint32_t token = parser->at++;
        if (word == WORD_AND || word == WORD_OR)
            term = parse_logical(parser, word, term);
        else
            term = operator_binary(parser, token, term,
                                   parse_binary(parser, binary_precedence(word) + 1));
    }
    return term;
}

static Term parse_choices(Parser *parser, Term condition)
{
    Evaluator *evaluator = parser->evaluator;
    Term yes = parse_under(parser, condition, YES, 0);
    if (!parser_accept(parser, ':'))
        return parser_fail(parser);
    Term no = parse_under(parser, condition, NO, 0);
    Answer truth = term_truth(evaluator, condition);
    const Type *first = type_decay(&evaluator->types, yes.type),
               *second = type_decay(&evaluator->types, no.type);
    const Type *type = first == second ? first : NULL;
    if (!type && first && second && first->scalar.kind && second->scalar.kind)
        type = type_scalar(&evaluator->types,
                           type_in_common(sizeof(int32_t), first->scalar, second->scalar));
    Term chosen =
        truth == MAYBE
            ? (Term){.is_runtime = condition.is_runtime &&
                                   (yes.is_runtime || no.is_runtime ||
                                    (yes.is_known && no.is_known && yes.number != no.number))}
        : truth ? yes
                : no;
    // The result may be assigned to.
    if (yes.variable && no.variable && parser->frame && parser->frame->instance) {
        variable_forget(evaluator, yes.variable);
        variable_forget(evaluator, no.variable);
    }
    // A small number is the same in whatever type the other operand gives it.
    if (!type && chosen.is_known && chosen.number >= 0 && chosen.number <= INT32_MAX)
        return (Term){TERM_VALUE, .is_known = true, .number = chosen.number};
    return term_convert(evaluator, chosen, type);
}

Term parse_assignment(Parser *parser)
{
    if (!evaluator_enter(parser->evaluator))
        return parser_fail(parser);
    Term term = parse_binary(parser, binary_precedence('?') + 1);
    uint32_t token = parser->at;
    if (parser_accept(parser, '?'))
        term = parse_choices(parser, term);
    else if (parser_accept(parser, '=') || parser_accept(parser, WORD_UPDATE))
        term = operator_assign(parser, token, term, parse_assignment(parser));
    evaluator_leave(parser->evaluator);
    return term;
}
