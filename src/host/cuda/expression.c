// A precedence parser that computes as it reads. At anything that it does not know, such as a
// template's arguments, it gives the whole expression up.
#include "host/cuda/expression.h"

#include "host/cuda/arithmetic.h"
#include "host/cuda/literal.h"
#include "host/cuda/scan.h"

enum { DEEPEST_EXPRESSION = 500, UNARY_PRECEDENCE = 12 };

typedef struct {
    const CUnit *unit; // NULL in #if
    const CScope *scope;
    const CToken *tokens;
    uint32_t at, end;
    uint32_t depth;
    bool has_failed;
} Parser;

static const CType INT = {.kind = CTYPE_INTEGER, .size = 4};
static const CType SIZE = {.kind = CTYPE_INTEGER, .size = 8, .is_unsigned = true};

static CValue parse(Parser *parser, int lowest_precedence);

static uint8_t peek(const Parser *parser)
{
    return parser->at < parser->end && !parser->has_failed ? parser->tokens[parser->at].word
                                                           : WORD_END;
}

static bool accept(Parser *parser, uint8_t word)
{
    bool is_there = peek(parser) == word;
    parser->at += is_there;
    return is_there;
}

static CValue fail(Parser *parser)
{
    parser->has_failed = true;
    return (CValue){0};
}

static unsigned int_size(const Parser *parser)
{
    return parser->unit ? INT.size : sizeof(int64_t);
}

static CValue dereference(CValue pointer)
{
    if (!pointer.type.indirection)
        return (CValue){0};
    pointer.type.indirection--;
    return (CValue){.type = pointer.type, .is_variable = pointer.is_variable};
}

static CValue member_of(const Parser *parser, CValue record, const Name *name)
{
    if (record.type.indirection)
        return (CValue){0};
    if (record.type.members) {
        const CDeclaration *member = scope_find(parser->unit, record.type.members, name);
        return member && member->kind == DECLARED_VARIABLE ? member->value : (CValue){0};
    }
    if (!record.type.record)
        return (CValue){0};
    return (CValue){.type = type_of_component(parser->unit, record.type.record),
                    .is_variable = record.is_variable};
}

static CValue call_intrinsic(const Name *name)
{
    static const struct {
        const char *name;
        CTypeKind kind;
        uint8_t size;
    } RESULTS[] = {
        {"__cvta_generic_to_shared", CTYPE_INTEGER, 8},
        {"__cvta_generic_to_global", CTYPE_INTEGER, 8},
        {"__cvta_generic_to_local", CTYPE_INTEGER, 8},
        {"__cvta_generic_to_constant", CTYPE_INTEGER, 8},
        {"__float_as_int", CTYPE_INTEGER, 4},
        {"__float_as_uint", CTYPE_INTEGER, 4},
        {"__int_as_float", CTYPE_FLOAT, 4},
        {"__uint_as_float", CTYPE_FLOAT, 4},
        {"__double_as_longlong", CTYPE_INTEGER, 8},
        {"__longlong_as_double", CTYPE_FLOAT, 8},
        {"__half_as_short", CTYPE_INTEGER, 2},
        {"__half_as_ushort", CTYPE_INTEGER, 2},
    };
    for (size_t i = 0; i < COUNT_OF(RESULTS); i++)
        if (string_equals(name->text, RESULTS[i].name))
            return (CValue){.type = {.kind = RESULTS[i].kind, .size = RESULTS[i].size},
                            .is_variable = true,
                            .is_rvalue = true};
    return (CValue){0};
}

// Reads `(value)`, which is being converted. Only the type matters if the value is beyond reading.
static CValue parse_converted(Parser *parser, CType type)
{
    if (peek(parser) != '(' && peek(parser) != '{')
        return fail(parser);
    TokenRange range = inside(parser->unit, parser->at);
    parser->at = skip_token(parser->unit, parser->at);
    Parser inner = {parser->unit, parser->scope, parser->tokens, range.start,
                    range.end,    parser->depth, false};
    CValue value = parse(&inner, 0);
    value = cvalue_convert(inner.has_failed || inner.at < inner.end ? (CValue){0} : value, type);
    value.is_rvalue = false;
    return value;
}

static CValue parse_named_cast(Parser *parser)
{
    uint32_t open = parser->at + 1;
    uint32_t after =
        parser->tokens[open].word == '<' ? skip_angles(parser->unit, open, parser->end) : 0;
    if (!after)
        return fail(parser);
    CType type;
    bool is_type = parser->tokens[after - 1].word == '>' &&
                   read_type(parser->unit, parser->scope, (TokenRange){open + 1, after - 1}, &type);
    parser->at = after;
    return parse_converted(parser, is_type ? type : (CType){0});
}

static CValue parse_sizeof(Parser *parser)
{
    bool is_size = string_equals(parser->tokens[parser->at++].name->text, "sizeof");
    if (peek(parser) != '(')
        return fail(parser);
    CType type;
    is_size &= read_type(parser->unit, parser->scope, inside(parser->unit, parser->at), &type);
    parser->at = skip_token(parser->unit, parser->at);
    return (CValue){SIZE, is_size && type_is_arithmetic(type), false, true, type.size};
}

static CValue parse_name(Parser *parser)
{
    uint32_t start = parser->at++;
    const Name *name = parser->tokens[start].name;
    const CDeclaration *declaration = unit_lookup(parser->unit, parser->scope, name, start);
    while (accept(parser, WORD_SCOPE) && parser->at < parser->end) {
        const CScope *members =
            declaration && declaration->kind ? declaration->value.type.members : NULL;
        name = parser->tokens[parser->at++].name;
        declaration = members ? scope_find(parser->unit, members, name) : NULL;
    }
    if (declaration && declaration->kind == DECLARED_VARIABLE)
        return declaration->value;
    if (peek(parser) == '<')
        return fail(parser);
    CType type;
    if (read_type(parser->unit, parser->scope, (TokenRange){start, parser->at}, &type))
        return parse_converted(parser, type);
    if (peek(parser) != '(')
        return (CValue){0};
    parser->at = skip_token(parser->unit, parser->at);
    return call_intrinsic(name);
}

static CValue parse_parenthesized(Parser *parser)
{
    CType type;
    if (parser->unit &&
        read_type(parser->unit, parser->scope, inside(parser->unit, parser->at), &type)) {
        parser->at = skip_token(parser->unit, parser->at);
        CValue value = cvalue_convert(parse(parser, UNARY_PRECEDENCE), type);
        value.is_rvalue = false;
        return value;
    }
    parser->at++;
    CValue value = parse(parser, 0);
    return accept(parser, ')') ? value : fail(parser);
}

static CValue parse_literal(Parser *parser)
{
    const CToken *token = &parser->tokens[parser->at++];
    const Name *name = token->name;
    if (token->word == WORD_TRUE || token->word == WORD_FALSE)
        return (CValue){BOOL_TYPE, true, false, true, token->word == WORD_TRUE};
    if (token->word == WORD_CHARACTER) {
        int character = literal_character(token);
        CType type = {.kind = character < 0 ? CTYPE_UNKNOWN : CTYPE_INTEGER, .size = 1};
        return (CValue){type, character >= 0, false, true, character};
    }
    CValue number = cvalue_of_number(name, parser->unit ? parser->unit->long_size : 8);
    if (!parser->unit && number.is_known) {
        number.type.size = sizeof(int64_t);
        number.type.is_unsigned = strpbrk(name->text, "uU") || number.value < 0;
    }
    return number;
}

static CValue parse_primary(Parser *parser)
{
    uint8_t word = peek(parser);
    if (word == WORD_NUMBER || word == WORD_CHARACTER || word == WORD_TRUE || word == WORD_FALSE)
        return parse_literal(parser);
    if (word == '(')
        return parse_parenthesized(parser);
    if (!parser->unit)
        return fail(parser);
    if (word == WORD_CAST)
        return parse_named_cast(parser);
    if (word == WORD_SIZEOF)
        return parse_sizeof(parser);
    if (word == WORD_IDENTIFIER || (word >= WORD_BOOL && word <= WORD_VOID))
        return parse_name(parser);
    if (accept(parser, WORD_THREAD_INDEX) && accept(parser, '.') && accept(parser, WORD_IDENTIFIER))
        return (CValue){.type = {CTYPE_INTEGER, INT.size, .is_unsigned = true},
                        .is_variable = true};
    return fail(parser);
}

static CValue parse_postfix(Parser *parser)
{
    CValue value = parse_primary(parser);
    while (parser->unit) {
        uint8_t word = peek(parser);
        if (word == '[' || word == '(') {
            value = word == '[' ? dereference(value) : (CValue){0};
            parser->at = skip_token(parser->unit, parser->at);
        } else if (word == '.' || word == WORD_ARROW) {
            const Name *member = parser->tokens[parser->at + 1].name;
            value = member_of(parser, word == '.' ? value : dereference(value), member);
            parser->at += 2;
            if (peek(parser) == '<' && !value.type.kind)
                return fail(parser);
        } else {
            break;
        }
    }
    return value;
}

static CValue parse_unary(Parser *parser)
{
    uint8_t word = peek(parser);
    if (!word || !strchr("+-~!*&", word))
        return parse_postfix(parser);
    parser->at++;
    CValue value = parse(parser, UNARY_PRECEDENCE);
    if (word == '*')
        return dereference(value);
    if (word == '&') {
        value.type.indirection += value.type.indirection < UINT8_MAX;
        return (CValue){.type = value.type, .is_rvalue = true};
    }
    return cvalue_unary(int_size(parser), word, value);
}

static CValue parse_choices(Parser *parser, CValue condition)
{
    CValue yes = parse(parser, 0);
    if (!accept(parser, ':'))
        return fail(parser);
    CValue no = parse(parser, binary_precedence('?'));
    bool is_same = type_is_arithmetic(yes.type) && type_is_arithmetic(no.type) &&
                   yes.type.kind == no.type.kind && yes.type.size == no.type.size &&
                   yes.type.is_unsigned == no.type.is_unsigned;
    CValue result = condition.is_known ? (condition.value ? yes : no) : (CValue){0};
    result = cvalue_convert(result, is_same ? yes.type
                                            : type_in_common(int_size(parser), yes.type, no.type));
    result.is_variable |= condition.is_variable && type_is_arithmetic(condition.type);
    return result;
}

static CValue parse(Parser *parser, int lowest_precedence)
{
    if (parser->depth >= DEEPEST_EXPRESSION)
        return fail(parser);
    parser->depth++;
    CValue value = parse_unary(parser);
    for (uint8_t word; binary_precedence(word = peek(parser)) >= MAX(lowest_precedence, 1);) {
        parser->at++;
        value = word == '?' ? parse_choices(parser, value)
                            : cvalue_apply(int_size(parser), word, value,
                                           parse(parser, binary_precedence(word) + 1));
    }
    parser->depth--;
    return value;
}

static CValue parse_whole(Parser parser)
{
    CValue value = parse(&parser, 0);
    return parser.has_failed || parser.at != parser.end ? (CValue){0} : value;
}

CValue expression_evaluate(const CUnit *unit, const CScope *scope, TokenRange range)
{
    return parse_whole((Parser){unit, scope, unit->tokens, range.start, range.end, 0, false});
}

bool expression_is_true(const CToken *tokens, uint32_t count)
{
    CValue value = parse_whole((Parser){.tokens = tokens, .end = count});
    return value.is_known && value.value;
}
