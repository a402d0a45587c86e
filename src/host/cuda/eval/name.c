// Reads names, with their qualifiers and template arguments, and the types that declarations spell.
#include "host/cuda/eval/evaluator.h"

// After an unknown name, < opens template arguments only if what follows them could not follow a
// comparison's operand.
static bool may_end_arguments(const Parser *parser, uint32_t after)
{
    uint8_t next = parser->evaluator->tokens[after].word;
    return after >= parser->end || next == WORD_SCOPE || next == WORD_ELLIPSIS ||
           next == WORD_CONST || next == WORD_AND || next == WORD_OR || next == WORD_SHIFT_LEFT ||
           strchr("({),;*&?>", next) ||
           (next == WORD_IDENTIFIER && strchr("=;({[,", parser->evaluator->tokens[after + 1].word));
}

static Term parse_template_arguments(Parser *parser, Term term, bool is_template)
{
    Evaluator *evaluator = parser->evaluator;
    TokenRange list;
    uint32_t after;
    is_template |=
        term.kind == TERM_TEMPLATE || term.kind == TERM_FUNCTIONS || term.kind == TERM_TYPE;
    if (parser_peek(parser) != '<' || (!is_template && term.kind > TERM_INVALID))
        return term;
    if (!angles_read(evaluator->unit, parser->at, parser->end, &list, &after) ||
        (!is_template && !may_end_arguments(parser, after)))
        return term.kind == TERM_TEMPLATE || term.kind == TERM_FUNCTIONS ? parser_fail(parser)
                                                                         : term;
    parser->at = after;
    if (term.kind == TERM_INVALID || (term.kind == TERM_UNKNOWN && parser_peek(parser) != '('))
        return (Term){term.kind};
    Terms arguments = list_evaluate(evaluator, parser->env, list);
    if (term.kind != TERM_FUNCTIONS && term.kind != TERM_UNKNOWN)
        return template_apply(evaluator, term, &arguments);
    term.items = arena_copy(evaluator->arena, &arguments, sizeof arguments);
    return term;
}

// An operator goes by its first token. NULL if there is no name.
static const Name *parse_identifier(Parser *parser)
{
    const CToken *token = &parser->evaluator->tokens[parser->at];
    if (parser_accept(parser, WORD_IDENTIFIER) || parser_accept(parser, WORD_THREAD_INDEX))
        return token->name;
    if (!parser_accept(parser, WORD_OPERATOR) || token[1].flags & TOKEN_NAME)
        return NULL;
    parser->at = skip_token(parser->evaluator->unit, parser->at);
    return token[1].name;
}

static Term parse_qualified(Parser *parser, Term term)
{
    while (parser_accept(parser, WORD_SCOPE)) {
        bool is_template = parser_accept(parser, WORD_TEMPLATE);
        const Name *name = parse_identifier(parser);
        if (!name)
            return parser_fail(parser);
        Term member = lookup_member(parser->evaluator, term, name);
        term = parse_template_arguments(parser, member, is_template);
        term.is_qualified = true;
    }
    return term;
}

Term parse_member_name(Parser *parser, Term scope)
{
    bool is_template = parser_accept(parser, WORD_TEMPLATE);
    const Name *name = parse_identifier(parser);
    if (!name)
        return parser_fail(parser);
    return parse_qualified(
        parser, parse_template_arguments(parser, lookup_member(parser->evaluator, scope, name),
                                         is_template));
}

// A name or a member gives the type that it was declared with.
static Term parse_decltype(Parser *parser)
{
    Evaluator *evaluator = parser->evaluator;
    if (evaluator->tokens[++parser->at].word != '(')
        return parser_fail(parser);
    TokenRange range = inside(evaluator->unit, parser->at);
    parser->at = skip_token(evaluator->unit, parser->at);
    if (evaluator->tokens[range.start].word == WORD_AUTO)
        return term_of_type(type_intern(&evaluator->types, (Type){TYPE_AUTO}));
    if (range.end == range.start + 1 && token_is(&evaluator->tokens[range.start], "nullptr"))
        return lookup_member(
            evaluator,
            (Term){TERM_NAMESPACE, .env = namespace_env(evaluator, evaluator->index.global)},
            names_find(evaluator->unit->names, slice_of("__null_type")));
    Term term = evaluator->evaluate(evaluator, parser->env, range);
    if (term.kind != TERM_VALUE || !term.type || term.type->is_pattern)
        return (Term){term.kind == TERM_INVALID ? TERM_INVALID : TERM_UNKNOWN};
    bool is_name = evaluator->tokens[range.end - 1].word == WORD_IDENTIFIER &&
                   evaluator->tokens[range.start].word != '*';
    bool is_reference = is_name ? term.is_reference : term.is_lvalue;
    return term_of_type(is_reference ? type_derive(&evaluator->types, TYPE_REFERENCE, term.type)
                                     : term.type);
}

Term parse_name(Parser *parser)
{
    Evaluator *evaluator = parser->evaluator;
    if (parser_peek(parser) == WORD_SCOPE)
        return parse_qualified(
            parser,
            (Term){TERM_NAMESPACE, .env = namespace_env(evaluator, evaluator->index.global)});
    if (parser_peek(parser) == WORD_DECLTYPE)
        return parse_qualified(parser, parse_decltype(parser));
    uint32_t use = parser->at;
    const Name *name = parse_identifier(parser);
    if (!name)
        return parser_fail(parser);
    Term term = lookup_name(evaluator, parser->env, name, use);
    if (term.kind == TERM_VALUE && parser_is_walking(parser))
        variable_note_use(evaluator, parser->frame, parser->env, name);
    return parse_qualified(parser, parse_template_arguments(parser, term, false));
}

static const Type *type_of_keywords(Evaluator *evaluator, const TypeKeywords *keywords)
{
    if (keywords->of[WORD_VOID - WORD_BOOL])
        return type_intern(&evaluator->types, (Type){TYPE_VOID});
    Type type = {TYPE_SCALAR, keywords_type(evaluator->unit, keywords)};
    type.number = is_second_long(evaluator, keywords->of[WORD_LONG - WORD_BOOL]) ||
                  (keywords->of[WORD_CHAR - WORD_BOOL] && !keywords->of[WORD_SIGNED - WORD_BOOL] &&
                   !type.scalar.is_unsigned);
    return type.scalar.kind ? type_intern(&evaluator->types, type) : NULL;
}

static bool is_mere_specifier(uint8_t word)
{
    return word == WORD_CONST || word == WORD_CONSTEXPR || word == WORD_VOLATILE ||
           word == WORD_STATIC || word == WORD_EXTERN || word == WORD_INLINE ||
           word == WORD_QUALIFIER || word == WORD_CLASS || word == WORD_ENUM ||
           word == WORD_TYPEDEF || word == WORD_VISIBILITY || word == WORD_TEMPLATE ||
           (word >= WORD_CONSTANT && word <= WORD_SHARED);
}

// An unknown name before a type is a macro of a missing header.
static bool starts_type_name(const Parser *parser, const TypeSpecifiers *specifiers)
{
    const CToken *token = &parser->evaluator->tokens[parser->at];
    if (token->word != WORD_IDENTIFIER)
        return token->word == WORD_DECLTYPE || (token->word == WORD_SCOPE && !specifiers->has_type);
    uint8_t next = parser->at + 1 < parser->end ? token[1].word : WORD_END;
    return !specifiers->has_type || (specifiers->type.kind == TERM_UNKNOWN &&
                                     (next == WORD_IDENTIFIER || next == WORD_SCOPE ||
                                      next == '<' || next == '*' || next == '&'));
}

TypeSpecifiers parse_specifiers(Parser *parser)
{
    Evaluator *evaluator = parser->evaluator;
    TypeSpecifiers specifiers = {0};
    TypeKeywords keywords = {0};
    bool is_const = false, is_volatile = false;
    for (uint8_t word; (word = parser_peek(parser));) {
        const CToken *token = &evaluator->tokens[parser->at];
        if (word >= WORD_BOOL && word <= WORD_VOID) {
            keywords.of[word - WORD_BOOL] += keywords.of[word - WORD_BOOL] < 2;
            specifiers.type = term_of_type(type_of_keywords(evaluator, &keywords));
        } else if (word == WORD_AUTO) {
            specifiers.type = term_of_type(type_intern(&evaluator->types, (Type){TYPE_AUTO}));
        } else if (is_mere_specifier(word) || word == WORD_ATTRIBUTE ||
                   (word == '[' && token[1].word == '[') ||
                   (word == WORD_STRING && token[-1].word == WORD_EXTERN)) {
            is_const |= word == WORD_CONST;
            is_volatile |= word == WORD_VOLATILE;
            specifiers.is_constexpr |= word == WORD_CONSTEXPR;
            specifiers.is_shared |= word == WORD_SHARED;
            specifiers.is_static |= word == WORD_STATIC;
            parser->at = skip_token(evaluator->unit, parser->at + (word == WORD_ATTRIBUTE));
            continue;
        } else if (starts_type_name(parser, &specifiers)) {
            specifiers.type = parse_name(parser);
            specifiers.has_type =
                specifiers.type.kind <= TERM_TYPE || specifiers.type.kind == TERM_TEMPLATE;
            if (!specifiers.has_type)
                return specifiers;
            continue;
        } else {
            break;
        }
        specifiers.has_type = true;
        parser->at++;
    }
    Term *type = &specifiers.type;
    if (is_volatile && type->kind == TERM_TYPE)
        type->type = type_derive(&evaluator->types, TYPE_VOLATILE, type->type);
    if (is_const && type->kind == TERM_TYPE)
        type->type = type_derive(&evaluator->types, TYPE_CONST, type->type);
    return specifiers;
}

static Term derive(Evaluator *evaluator, Term type, TypeKind kind)
{
    if (type.kind == TERM_INVALID)
        return type;
    // What is unknown may be a reference already, or void.
    if (type.kind != TERM_TYPE && kind != TYPE_POINTER && kind != TYPE_REFERENCE)
        return (Term){0};
    return term_of_type(
        type_derive(&evaluator->types, kind, type.kind == TERM_TYPE ? type.type : NULL));
}

static Term parse_dimensions(Parser *parser, Term type)
{
    Evaluator *evaluator = parser->evaluator;
    if (parser_peek(parser) != '[' || !evaluator_enter(evaluator))
        return type;
    Term length = evaluator->evaluate(evaluator, parser->env, inside(evaluator->unit, parser->at));
    if (length.kind != TERM_TYPE) {
        length = term_convert(evaluator, length,
                              type_scalar(&evaluator->types, (CType){CTYPE_INTEGER, 8}));
        length = (Term){TERM_VALUE, .is_known = length.is_known, .type = length.type,
                        .number = length.is_known ? length.number : 0};
    }
    parser->at = skip_token(evaluator->unit, parser->at);
    type = parse_dimensions(parser, type);
    evaluator_leave(evaluator);
    Terms arguments = {arena_copy(evaluator->arena, &length, sizeof length), 1};
    return type.kind == TERM_INVALID
               ? type
               : term_of_type(type_intern(&evaluator->types,
                                          (Type){TYPE_ARRAY,
                                                 .base = type.kind == TERM_TYPE ? type.type : NULL,
                                                 .arguments = arguments}));
}

Term parse_declarator(Parser *parser, Term type, uint32_t *name)
{
    Evaluator *evaluator = parser->evaluator;
    for (;; parser->at++) {
        uint8_t word = parser_peek(parser);
        if (word == '*' || word == '&' || word == WORD_AND)
            type = derive(evaluator, type,
                          word == '*'   ? TYPE_POINTER
                          : word == '&' ? TYPE_REFERENCE
                                        : TYPE_RVALUE_REFERENCE);
        else if (word == WORD_CONST || word == WORD_VOLATILE)
            type = derive(evaluator, type, word == WORD_CONST ? TYPE_CONST : TYPE_VOLATILE);
        else if (word == WORD_ATTRIBUTE)
            parser->at = unit_partner(evaluator->unit, parser->at + 1);
        else if (word != WORD_ELLIPSIS && !is_mere_specifier(word))
            break;
    }
    const CToken *token = &evaluator->tokens[parser->at];
    if (parser_peek(parser) == '(' && (token[1].word == '&' || token[1].word == '*') &&
        evaluator_enter(evaluator)) {
        // As in `int (&a)[4]`. With parameters after it, it is a function's address.
        Parser inner = *parser;
        inner.end = unit_partner(evaluator->unit, inner.at++);
        parser->at = inner.end + 1;
        type = parser_peek(parser) == '(' ? (Term){0} : parse_dimensions(parser, type);
        if (parser_peek(parser) == '(')
            parser->at = skip_token(evaluator->unit, parser->at);
        type = parse_declarator(&inner, type, name);
        evaluator_leave(evaluator);
        return type;
    }
    if (parser_peek(parser) == WORD_IDENTIFIER)
        *name = parser->at++;
    type = parse_dimensions(parser, type);
    // An attribute can make a vector of the type, or change its size.
    for (; parser_peek(parser) == WORD_ATTRIBUTE;
         parser->at = skip_token(evaluator->unit, parser->at + 1))
        type = token_is(&evaluator->tokens[parser->at], "__attribute__") ? (Term){0} : type;
    return type;
}

Term declared_type(Evaluator *evaluator, const Env *env, TokenRange specifiers,
                   TokenRange declarator, const Type *owner)
{
    Parser parser = {evaluator, env, NULL, specifiers.start, specifiers.end};
    Term type = owner ? term_of_type(owner) : parse_specifiers(&parser).type;
    // A concept may stand before `auto`, and a template without arguments has them deduced.
    type = type.kind <= TERM_TYPE ? type : (Term){0};
    if (!range_is_empty(declarator) && parser.at >= parser.end && !parser.has_failed)
        parser = (Parser){evaluator, env, NULL, declarator.start, declarator.end};
    uint32_t name;
    type = parse_declarator(&parser, type, &name);
    bool is_whole = parser.at >= parser.end || parser_peek(&parser) == '<' ||
                    parser_peek(&parser) == WORD_SCOPE;
    return is_whole && !parser.has_failed ? type : (Term){0};
}
