// The expressions that hold no code which runs with them: literals, lambdas and requirements.
#include "host/cuda/arithmetic.h"
#include "host/cuda/eval/evaluator.h"
#include "host/cuda/literal.h"

TokenRange take_brackets(Parser *parser)
{
    TokenRange range = inside(parser->evaluator->unit, parser->at);
    parser->at = skip_token(parser->evaluator->unit, parser->at);
    return range;
}

Term truth_term(Evaluator *evaluator, Answer answer, bool is_runtime)
{
    Term term = term_integer(&evaluator->types, BOOL_TYPE, answer == YES);
    term.is_known = answer != MAYBE;
    term.is_runtime = is_runtime && answer == MAYBE;
    return term;
}

Term parse_literal(Parser *parser)
{
    Evaluator *evaluator = parser->evaluator;
    Types *types = &evaluator->types;
    const CToken *token = &evaluator->tokens[parser->at];
    const Type *character = type_intern(types, (Type){TYPE_SCALAR, {CTYPE_INTEGER, 1}, 1});
    if (token->word == WORD_STRING) {
        TokenRange text = {parser->at, parser->at};
        while (parser_accept(parser, WORD_STRING))
            text.end++;
        Type array = {TYPE_ARRAY, .base = type_derive(types, TYPE_CONST, character),
                      .arguments = {ARENA_NEW(evaluator->arena, Term), 1}};
        return (Term){TERM_VALUE, .is_lvalue = true, .type = type_intern(types, array),
                      .text = text};
    }
    parser->at++;
    if (token->word == WORD_CHARACTER) {
        int code = literal_character(token);
        return code < 0 ? (Term){0}
                        : (Term){TERM_VALUE, .is_known = true, .type = character, .number = code};
    }
    if (token->word != WORD_NUMBER)
        return truth_term(evaluator, answer_of(token->word == WORD_TRUE), false);
    CValue number = cvalue_of_number(token->name, evaluator->unit->long_size);
    const char *suffix = strpbrk(token->name->text, "lL");
    unsigned longs = !suffix || !number.is_known ? 0 : suffix[1] == suffix[0] ? 2 : 1;
    bool is_second =
        is_second_long(evaluator, longs) && number.type.size == evaluator->unit->long_size;
    return (Term){TERM_VALUE, .is_known = number.is_known, .number = number.value,
                  .type = number.type.kind
                              ? type_intern(types, (Type){TYPE_SCALAR, number.type, is_second})
                              : NULL};
}

Term parse_lambda(Parser *parser)
{
    Evaluator *evaluator = parser->evaluator;
    const CUnit *unit = evaluator->unit;
    Decl lambda = {DECL_FUNCTION, names_find(unit->names, slice_of("(")), parser->at,
                   .has_body = true};
    const Env *env = parser->env;
    TokenRange captures = take_brackets(parser);
    for (uint32_t at = captures.start; at + 1 < captures.end; at = skip_token(unit, at))
        if (evaluator->tokens[at].word == WORD_IDENTIFIER && evaluator->tokens[at + 1].word == '=')
            env = env_bind(evaluator->arena, env, evaluator->tokens[at].name, term_of_value(NULL),
                           false);
    lambda.is_template = parser_peek(parser) == '<' &&
                         angles_read(unit, parser->at, parser->end, &lambda.header, &parser->at);
    while (parser_accept(parser, WORD_DEVICE) || parser_accept(parser, WORD_HOST))
        continue;
    if (parser_peek(parser) == '(')
        lambda.parameters = take_brackets(parser);
    lambda.tail =
        (TokenRange){parser->at, find_word(unit, (TokenRange){parser->at, parser->end}, '{')};
    parser->at = lambda.tail.end;
    if (parser_peek(parser) != '{')
        return parser_fail(parser);
    lambda.body = take_brackets(parser);
    // It runs later, when any variable that it sees may have changed.
    variables_forget_changed(
        evaluator, env, (TokenRange){lambda.body.start, parser->frame ? parser->frame->end : 0});
    if (parser->frame && !parser->frame->instance)
        parser->frame->has_failed = true; // it may change the variables that it captures
    Decl *decl = arena_copy(evaluator->arena, &lambda, sizeof lambda);
    return term_of_value(
        type_intern(&evaluator->types, (Type){TYPE_LAMBDA, .decl = decl, .env = env}));
}

Term parse_requires(Parser *parser)
{
    Evaluator *evaluator = parser->evaluator;
    parser->at++;
    Formals formals = index_split_formals(
        &evaluator->index, parser_peek(parser) == '(' ? take_brackets(parser) : (TokenRange){0});
    const Env *env = parser->env;
    bool is_known = true;
    VECTOR_EACH (const Formal, formal, &formals) {
        const Type *type = parameter_type(evaluator, parser->env, formal).type;
        is_known &= type && !formal->is_pack;
        env =
            env_bind(evaluator->arena, env, formal->name,
                     (Term){TERM_VALUE, .is_lvalue = true, .type = type_unreferenced(type)}, false);
    }
    if (parser_peek(parser) != '{')
        return parser_fail(parser);
    TokenRange list = take_brackets(parser);
    Answer answer = is_known ? YES : MAYBE;
    for (uint32_t at = list.start, end; at < list.end && answer && is_known; at = end + 1) {
        end = find_word(evaluator->unit, (TokenRange){at, list.end}, ';');
        bool is_nested = evaluator->tokens[at].word == WORD_SUFFIX;
        Term term = evaluator->evaluate(evaluator, env, (TokenRange){at + is_nested, end});
        // Whether an operator or a call takes a parameter is not followed closely enough.
        bool is_member = term.type && end == at + 3 && evaluator->tokens[at + 1].word == '.';
        Answer holds = is_nested                   ? term_truth(evaluator, term)
                       : term.kind == TERM_INVALID ? NO
                       : is_member || (term.type && !term.items && !formals.count) ? YES
                                                                                   : MAYBE;
        answer = MIN(answer, holds);
    }
    return truth_term(evaluator, answer, false);
}
