// Finds the end of a unit that cannot be repaired, and saves the names that it declares so that
// their uses are not reported too.
#include "isa/isa.h"
#include "syntax/build.h"
#include "syntax/bytes.h"
#include "syntax/recover.h"

// What `%r<N>` is taken to declare when N cannot be read.
enum { UNKNOWN_RANGE = 1 << 20 };

bool is_line_break_between(const Parser *parser, Token before, Token after)
{
    return before.span.end < after.span.start &&
           memchr(parser->scanner.source->bytes + before.span.end, '\n',
                  after.span.start - before.span.end);
}

static bool is_linkage(TokenKind kind)
{
    return kind == TOKEN_VISIBLE || kind == TOKEN_EXTERN || kind == TOKEN_WEAK ||
           kind == TOKEN_COMMON;
}

static bool is_function_keyword(TokenKind kind)
{
    return kind == TOKEN_ENTRY || kind == TOKEN_FUNC;
}

static bool starts_module_item(TokenKind kind)
{
    return is_linkage(kind) || is_function_keyword(kind) || kind == TOKEN_SECTION ||
           kind == TOKEN_FILE || kind == TOKEN_VERSION || kind == TOKEN_TARGET ||
           kind == TOKEN_ADDRESS_SIZE || kind == TOKEN_ALIAS || kind == TOKEN_END ||
           kind == TOKEN_METADATA_SECTION || kind == TOKEN_SOURCE_SECTION;
}

static bool starts_instruction(Parser *parser, Token token)
{
    TokenKind next = token_after(parser, token).kind;
    if (!token_is_name(token.kind) || next == TOKEN_COMMA || next == TOKEN_CLOSE_PAREN ||
        next == TOKEN_CLOSE_BRACE || next == TOKEN_CLOSE_BRACKET)
        return false;
    bool has_modifiers = token.kind == TOKEN_DOTTED_NAME && *token.text.bytes != '%';
    return next == TOKEN_COLON || isa_longest_op(token.text) ||
           (has_modifiers && next != TOKEN_SEMICOLON);
}

static bool ends_line(Parser *parser, Token token)
{
    Token next = token_after(parser, token);
    return next.kind == TOKEN_END || next.kind == TOKEN_CLOSE_BRACE ||
           is_line_break_between(parser, token, next);
}

// As opposed to a vector or an initialiser.
static bool opens_block(Parser *parser, Token brace)
{
    Token inside = token_after(parser, brace);
    return (token_has_dot(inside) && !token_is_number(inside.kind)) || inside.kind == TOKEN_AT ||
           inside.kind == TOKEN_OPEN_BRACE || inside.kind == TOKEN_CLOSE_BRACE ||
           starts_instruction(parser, inside);
}

static bool closes_block(Parser *parser, Token brace)
{
    Token next = token_after(parser, brace);
    return is_line_break_between(parser, brace, next) ||
           (next.kind != TOKEN_COMMA && next.kind != TOKEN_SEMICOLON && next.kind != TOKEN_BIT_OR &&
            next.kind != TOKEN_CLOSE_BRACKET);
}

bool token_starts_statement(Parser *parser, Token token)
{
    switch (token.kind) {
    case TOKEN_AT:
    case TOKEN_REG:
    case TOKEN_SPACE:
    case TOKEN_LOC:
    case TOKEN_LOC_INTERMEDIATE:
    case TOKEN_PRAGMA:
        return true;
    case TOKEN_OPEN_BRACE:
        return opens_block(parser, token);
    case TOKEN_CLOSE_BRACE:
        return closes_block(parser, token);
    default:
        return starts_module_item(token.kind) || starts_instruction(parser, token);
    }
}

// What is known of the unit so far.
typedef struct {
    Parser *parser;
    Token first, last;
    uint32_t parentheses, brackets, braces; // those that are open
    bool is_initializer;
    Function *function; // if it is the head of one
    VariableList names;
} SkippedUnit;

static void count_bracket(uint32_t *open, Token token, TokenKind opening, TokenKind closing)
{
    *open += token.kind == opening;
    *open -= token.kind == closing && *open;
}

static void save_name(SkippedUnit *skipped, Token token)
{
    Parser *parser = skipped->parser;
    Identifier name = build_identifier(parser, token.text, token.span);
    if (skipped->function && !skipped->parentheses) {
        skipped->function->name = skipped->function->name.name ? skipped->function->name : name;
        return;
    }
    Variable *variable = build_declarator(parser, name, (Numbers){0}, NULL);
    variable->span = token.span;
    variable->is_broken = true;
    variable->space = skipped->function ? SPACE_PARAM : SPACE_REG;
    Token next = token_after(parser, token);
    if (next.kind == TOKEN_LESS)
        variable->range = (Number){UNKNOWN_RANGE, next.span};
    skipped->names = build_variable_list(skipped->names, variable);
}

static void skip_token(SkippedUnit *skipped, Token token)
{
    Parser *parser = skipped->parser;
    rename_token(parser, &token);
    if (is_function_keyword(token.kind) && !skipped->function) {
        skipped->function = ARENA_NEW(parser->tree, Function);
        skipped->function->is_kernel = token.kind == TOKEN_ENTRY;
        skipped->function->is_signature_broken = true;
    }
    bool declares = skipped->function ||
                    (token_has_dot(skipped->first) && token.span.start > skipped->first.span.start);
    if (token.kind == TOKEN_NAME && declares && !skipped->is_initializer && !skipped->brackets)
        save_name(skipped, token);
    count_bracket(&skipped->parentheses, token, TOKEN_OPEN_PAREN, TOKEN_CLOSE_PAREN);
    count_bracket(&skipped->brackets, token, TOKEN_OPEN_BRACKET, TOKEN_CLOSE_BRACKET);
    count_bracket(&skipped->braces, token, TOKEN_OPEN_BRACE, TOKEN_CLOSE_BRACE);
    if (token.kind == TOKEN_ASSIGN || (token.kind == TOKEN_COMMA && !skipped->braces))
        skipped->is_initializer = token.kind == TOKEN_ASSIGN;
    skipped->last = token;
}

static bool is_one_line(const SkippedUnit *skipped)
{
    TokenKind kind = skipped->first.kind;
    return skipped->parser->place == TOKEN_IN_SECTION || kind == TOKEN_LOC || kind == TOKEN_FILE ||
           kind == TOKEN_TARGET || kind == TOKEN_ADDRESS_SIZE;
}

// Whether the body of the function starts at `token`, though its '{' is missing.
static bool starts_body(const SkippedUnit *skipped, Token token)
{
    bool may_be_parameter =
        token.kind == TOKEN_REG && skipped->parentheses &&
        (skipped->last.kind == TOKEN_COMMA || skipped->last.kind == TOKEN_OPEN_PAREN) &&
        !skipped->function->is_kernel;
    return token_starts_body(token) && !may_be_parameter;
}

// Whether `token`, which comes at or after the fault, belongs to the next unit.
static bool ends_before(const SkippedUnit *skipped, Token token)
{
    Parser *parser = skipped->parser;
    bool starts_line = is_line_break_between(parser, skipped->last, token);
    if (token.kind == TOKEN_END || (starts_line && is_one_line(skipped)))
        return true;
    if (skipped->function)
        return starts_line && (starts_module_item(token.kind) || starts_body(skipped, token));
    if (parser->place == TOKEN_IN_MODULE)
        return starts_line &&
               (starts_module_item(token.kind) ||
                (token.kind == TOKEN_SPACE && !skipped->braces && !skipped->parentheses));
    if (token.kind == TOKEN_CLOSE_BRACE)
        return skipped->braces
                   ? starts_line && !skipped->is_initializer
                   : (starts_line || ends_line(parser, token)) && closes_block(parser, token);
    if (token.kind == TOKEN_OPEN_BRACE)
        return !skipped->is_initializer &&
               (skipped->last.kind == TOKEN_CLOSE_PAREN || opens_block(parser, token));
    return starts_line && token_starts_statement(parser, token);
}

static bool has_ended(const SkippedUnit *skipped)
{
    Parser *parser = skipped->parser;
    Token last = skipped->last;
    if (skipped->function && last.kind == TOKEN_OPEN_BRACE)
        return skip_finds_surplus_brace(parser, last.span.end) || opens_block(parser, last);
    if (parser->place == TOKEN_IN_MODULE && !skipped->function && !skipped->is_initializer &&
        (skipped->braces || last.kind == TOKEN_CLOSE_BRACE))
        return !skipped->braces;
    if (last.kind != TOKEN_SEMICOLON)
        return false;
    Token next = token_after(parser, last);
    if (skipped->function)
        return !skipped->parentheses && next.kind != TOKEN_OPEN_BRACE &&
               !starts_body(skipped, next);
    // The clauses of a C `for`.
    return !skipped->parentheses || is_line_break_between(parser, last, next) ||
           token_starts_statement(parser, next);
}

static Node *build_skipped(const SkippedUnit *skipped, Span span)
{
    Parser *parser = skipped->parser;
    Function *function = skipped->function;
    if (function) {
        function->span = span;
        function->prototype.parameters = skipped->names.first;
        return skipped->last.kind == TOKEN_OPEN_BRACE ||
                       token_starts_body(token_after(parser, skipped->last))
                   ? build_definition(parser, function, skipped->last.span)
                   : build_prototype(parser, function, span);
    }
    if (!skipped->names.first || is_one_line(skipped) || skipped->first.kind == TOKEN_SECTION ||
        skipped->first.kind == TOKEN_ALIAS)
        return build_node(parser, NODE_BROKEN, span);
    Node *node = build_node(parser, NODE_VARIABLES, span);
    node->variables = skipped->names.first;
    return node;
}

void skip_unit(Parser *parser, uint32_t offset)
{
    SkippedUnit skipped = {.parser = parser,
                           .first = scanner_token(&parser->scanner, parser->position)};
    skip_token(&skipped, skipped.first);
    while (skipped.last.span.start < offset || !has_ended(&skipped)) {
        Token token = token_after(parser, skipped.last);
        if (token.span.start >= offset && ends_before(&skipped, token))
            break;
        skip_token(&skipped, token);
    }
    Span span = span_join(skipped.first.span, skipped.last.span);
    build_unit(parser, build_skipped(&skipped, span), span);
}

void skip_to_function(Parser *parser)
{
    Token last = scanner_token(&parser->scanner, parser->position);
    for (Token token; !starts_module_item((token = token_after(parser, last)).kind);)
        last = token;
    build_unit(parser, NULL, last.span);
}

static int brace_step(Token token)
{
    return (token.kind == TOKEN_OPEN_BRACE) - (token.kind == TOKEN_CLOSE_BRACE);
}

void skip_nested_item(Parser *parser)
{
    Node *unit = parser->attempt.unit;
    Token last = {.span = unit->span};
    for (int64_t depth = 1; depth && (last = token_after(parser, last)).kind != TOKEN_END;)
        depth += brace_step(last);
    unit->span.end = parser->attempt.end = last.span.end;
    if (unit->kind == NODE_FUNCTION && !unit->function->is_kernel) {
        unit->function->has_body = false;
        unit->function->is_signature_broken = true;
    } else {
        unit->kind = NODE_BROKEN;
    }
}

// Single names are saved from a skipped unit, so this is about what is left of a range: %r<9>.
bool syntax_may_declare(const Source *source, const Function *function, const Name *name)
{
    VECTOR_EACH (const Span, line, &function->damaged_lines)
        for (uint32_t i = line->start; name->stem && i < line->end; i++)
            if (ascii_is_digit(source->bytes[i]) && source->bytes[i + 1] == '>')
                return true;
    return false;
}

int64_t skip_count_braces(Parser *parser, uint32_t offset, bool is_within_function)
{
    // Faults in the text ahead are reported when the parse gets there.
    uint32_t reported_end = parser->scanner.reported_end;
    parser->scanner.reported_end = UINT32_MAX;
    int64_t depth = 0;
    for (Token token = scanner_token(&parser->scanner, offset);
         token.kind != TOKEN_END &&
         !(is_within_function && (depth < 0 || is_function_keyword(token.kind)));
         token = token_after(parser, token))
        depth += brace_step(token);
    parser->scanner.reported_end = reported_end;
    return depth;
}
