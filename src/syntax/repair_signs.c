// Repairs of punctuation: a sign that is missing, surplus or the wrong one.
#include "isa/isa.h"
#include "syntax/recover.h"

// How many line ends before the error may lack a semicolon.
enum { LINES_TO_LOOK_BACK = 3 };

static const struct {
    TokenKind opening, closing;
} brackets[] = {{TOKEN_OPEN_BRACKET, TOKEN_CLOSE_BRACKET},
                {TOKEN_OPEN_BRACE, TOKEN_CLOSE_BRACE},
                {TOKEN_OPEN_PAREN, TOKEN_CLOSE_PAREN},
                {TOKEN_LESS, TOKEN_GREATER}};

static TokenRepair *propose_insertion(const SyntaxError *error, Repairs *repairs,
                                      Confidence confidence, uint32_t offset, TokenKind sign,
                                      const char *where)
{
    TokenRepair *repair = repair_add(error, repairs, confidence, span_at(offset), "missing '%s' %s",
                                     token_name(sign), where);
    repair->title = string_format(error->arena, "add '%s'", token_name(sign));
    repair_patch(error, repair, repair->span, sign, token_name(sign));
    return repair;
}

static void propose_exchange(const SyntaxError *error, Repairs *repairs, Token token,
                             TokenKind sign)
{
    TokenRepair *repair =
        repair_add(error, repairs, REPAIR_LIKELY, token.span, "expected '%s', but found '%.*s'",
                   token_name(sign), SLICE_ARGS(token.text));
    repair->title = string_format(error->arena, "write '%s'", token_name(sign));
    repair_patch(error, repair, token.span, sign, token_name(sign));
}

static TokenRepair *propose_removal(const SyntaxError *error, Repairs *repairs,
                                    Confidence confidence, Token token, const char *reason)
{
    TokenRepair *repair = repair_add(error, repairs, confidence, token.span, "unexpected '%.*s'%s",
                                     SLICE_ARGS(token.text), reason);
    repair->title = "remove it";
    repair_patch(error, repair, token.span, TOKEN_BLANK, "");
    return repair;
}

// Ends of statements

static void propose_end_before(const SyntaxError *error, Repairs *repairs, int index)
{
    Token last = error->tokens[index - 1];
    bool is_lone_name = index == 1 && last.kind == TOKEN_NAME;
    if (is_lone_name && !isa_longest_op(last.text))
        propose_insertion(error, repairs, REPAIR_LIKELY, last.span.end, TOKEN_COLON,
                          "after this label");
    else if (last.kind == TOKEN_COMMA &&
             is_line_break_between(error->parser, last, error->tokens[index]))
        propose_exchange(error, repairs, last, TOKEN_SEMICOLON);
    else
        propose_insertion(error, repairs, REPAIR_CERTAIN, last.span.end, TOKEN_SEMICOLON,
                          error_is_in_instruction(error) ? "at the end of this instruction"
                                                         : "at the end of this declaration");
}

// What follows the head of a function is a statement, so its body lacks the opening.
static bool lacks_body_brace(const SyntaxError *error)
{
    TokenKind kind = error->refused.kind;
    return error->parser->place == TOKEN_IN_MODULE && error_expects(error, TOKEN_OPEN_BRACE) &&
           !error_expects(error, TOKEN_INTEGER) &&
           (!token_has_dot(error->refused) || kind == TOKEN_REG || kind == TOKEN_LOC ||
            kind == TOKEN_SPACE) &&
           kind != TOKEN_END && token_starts_statement(error->parser, error->refused);
}

void propose_semicolon(const SyntaxError *error, Repairs *repairs)
{
    Parser *parser = error->parser;
    if (lacks_body_brace(error)) {
        uint32_t end = error->previous.span.end;
        TokenRepair *repair = propose_insertion(error, repairs, REPAIR_LIKELY, end,
                                                TOKEN_OPEN_BRACE, "before the body");
        repair_edit(error, repair, span_at(end), " {");
    }
    // The grammar may have taken the start of the next statement for an operand or a modifier.
    int lines = 0;
    for (int index = error->count - 1; index > 0 && lines < LINES_TO_LOOK_BACK; index--) {
        Token token = error->tokens[index];
        bool starts_line = is_line_break_between(parser, error->tokens[index - 1], token);
        lines += starts_line;
        if ((starts_line || index == error->count - 1) && token_starts_statement(parser, token) &&
            (starts_line || error_is_in_instruction(error) || token.kind == TOKEN_END ||
             token_is_name(token.kind)))
            propose_end_before(error, repairs, index);
    }
    TokenKind kind = error->refused.kind;
    if ((kind == TOKEN_COLON || (kind == TOKEN_STRAY && slice_is(error->refused.text, "."))) &&
        is_line_break_between(parser, error->refused, error->next))
        propose_exchange(error, repairs, error->refused, TOKEN_SEMICOLON);
}

// Brackets

// The index of the last token of `kind` before the refused one, or -1.
static int find_last(const SyntaxError *error, TokenKind kind)
{
    int index = error->count - 2;
    while (index >= 0 && error->tokens[index].kind != kind)
        index--;
    return index;
}

static void propose_closing(const SyntaxError *error, Repairs *repairs, TokenKind opening,
                            TokenKind closing)
{
    int open = find_last(error, opening), comma = find_last(error, TOKEN_COMMA);
    if (open < 0)
        return;
    const char *where = string_format(error->arena, "to match '%s'", token_name(opening));
    // An instruction's first operand is seldom its last.
    bool is_first_operand = error_is_in_instruction(error) && opening != TOKEN_OPEN_PAREN;
    for (int index = 0; index < open; index++)
        is_first_operand &= error->tokens[index].kind != TOKEN_COMMA;
    bool is_at_comma = comma == error->count - 2;
    if (comma > open &&
        (is_at_comma || (is_first_operand && error->refused.kind == TOKEN_SEMICOLON))) {
        int end = opening == TOKEN_OPEN_BRACKET && error->tokens[open + 2].kind == TOKEN_COMMA
                      ? open + 1
                      : comma - 1;
        propose_insertion(error, repairs, REPAIR_LIKELY, error->tokens[end].span.end, closing,
                          where);
    }
    if (!error_expects(error, closing))
        return;
    for (size_t i = 0; i < COUNT_OF(brackets); i++)
        if (error->refused.kind == brackets[i].closing)
            propose_exchange(error, repairs, error->refused, closing);
    propose_insertion(error, repairs, REPAIR_LIKELY, error->previous.span.end, closing, where);
}

// "%r1" and "%r2" look like two elements of one vector, "%rd1" and "%r2" do not.
static bool have_same_stem(Token a, Token b)
{
    Slice stems[] = {a.text, b.text};
    for (size_t i = 0; i < COUNT_OF(stems); i++)
        while (stems[i].length && strchr("0123456789", stems[i].bytes[stems[i].length - 1]))
            stems[i].length--;
    return a.kind == b.kind && slice_equals(stems[0], stems[1]);
}

static void propose_opening(const SyntaxError *error, Repairs *repairs, TokenKind opening,
                            TokenKind closing)
{
    const Token *tokens = error->tokens;
    int start = error->count - 2;
    if (error->refused.kind != closing || start < 1)
        return;
    while (start > 2 &&
           (tokens[start - 1].kind == TOKEN_PLUS || tokens[start - 1].kind == TOKEN_MINUS ||
            token_is_sign(tokens[start].kind)) &&
           tokens[start - 1].kind != TOKEN_COMMA)
        start--;
    while (opening == TOKEN_OPEN_BRACE && start > 2 && tokens[start - 1].kind == TOKEN_COMMA &&
           have_same_stem(tokens[start - 2], tokens[start]))
        start -= 2;
    propose_insertion(error, repairs, REPAIR_LIKELY, tokens[start].span.start, opening,
                      string_format(error->arena, "to match '%s'", token_name(closing)));
}

// `(name)` and `@(!p)`.
static void propose_unwrapping(const SyntaxError *error, Repairs *repairs)
{
    Parser *parser = error->parser;
    bool is_inside = error->previous.kind == TOKEN_OPEN_PAREN;
    Token open = is_inside ? error->previous : error->refused, name = token_after(parser, open);
    name = name.kind == TOKEN_NOT ? token_after(parser, name) : name;
    if (open.kind != TOKEN_OPEN_PAREN || !token_is_name(name.kind))
        return;
    Token close = token_after(parser, name);
    if (close.kind == TOKEN_PLUS)
        close = token_after(parser, token_after(parser, close));
    if (close.kind != TOKEN_CLOSE_PAREN)
        return;
    TokenRepair *repair = repair_add(
        error, repairs, REPAIR_LIKELY, span_join(open.span, close.span),
        "only constants may stand in parentheses, and %.*s is a name", SLICE_ARGS(name.text));
    repair->title = "remove the parentheses";
    repair_patch(error, repair, open.span, TOKEN_BLANK, "");
    repair_patch(error, repair, close.span, TOKEN_BLANK, "");
    const char *bytes = parser->scanner.source->bytes;
    bool touches_word =
        !is_inside && error->previous.kind != TOKEN_AT && error->previous.kind != TOKEN_NOT;
    repair_edit(error, repair, open.span,
                touches_word || !strchr(" \t,@![{", bytes[open.span.start - 1]) ? " " : "");
    repair_edit(error, repair, close.span, strchr(" \t\r\n,;]}", bytes[close.span.end]) ? "" : " ");
}

// Operands

static void propose_offset(const SyntaxError *error, Repairs *repairs)
{
    Token sign = error->refused, base = error->previous;
    if (sign.kind == TOKEN_MINUS && !token_is_name(error->next.kind) &&
        (base.kind == TOKEN_NAME || base.kind == TOKEN_CLOSE_PAREN)) {
        TokenRepair *repair =
            repair_add(error, repairs, REPAIR_CERTAIN, sign.span,
                       "an offset is always added, so a negative one is written '+-'");
        repair->title = "write '+-'";
        repair_patch(error, repair, span_at(sign.span.start), TOKEN_PLUS, "+");
    }
    if (sign.kind != TOKEN_NAME || base.kind != TOKEN_PLUS || error->count < 3)
        return;
    Token number = error->tokens[error->count - 3], name = sign;
    // In 16+a*4, the factor would pass from the name to the number.
    bool is_term = error->next.kind < TOKEN_TIMES || error->next.kind > TOKEN_NOT_EQUAL;
    if (number.kind == TOKEN_INTEGER && is_term) {
        TokenRepair *repair =
            repair_add(error, repairs, REPAIR_CERTAIN, span_join(number.span, name.span),
                       "an offset comes after the name, as in %.*s+%.*s", SLICE_ARGS(name.text),
                       SLICE_ARGS(number.text));
        repair->title = "swap them";
        repair_patch(error, repair, number.span, name.kind, slice_copy(error->arena, name.text));
        repair_patch(error, repair, name.span, number.kind, slice_copy(error->arena, number.text));
    }
}

static void propose_suffix_removal(const SyntaxError *error, Repairs *repairs)
{
    Token number = error->previous, suffix = error->refused;
    if (suffix.kind != TOKEN_NAME || strspn(suffix.text.bytes, "uUlLfF") < suffix.text.length)
        return;
    TokenRepair *repair = propose_removal(error, repairs, REPAIR_CERTAIN, suffix,
                                          " after a number: the only suffix is an integer's U");
    bool is_unsigned = strcspn(suffix.text.bytes, "uU") < suffix.text.length;
    if (number.kind == TOKEN_INTEGER && is_unsigned && !slice_ends_with(number.text, "U")) {
        repair->title = "write U";
        repair_edit(error, repair, suffix.span, "U");
    } else if (number.kind == TOKEN_INTEGER && strchr("fF", *suffix.text.bytes)) {
        repair->confidence = REPAIR_LIKELY;
        repair->title = "write a floating-point constant";
        repair_edit(error, repair, suffix.span, ".0");
    } else if (number.kind != TOKEN_INTEGER && strchr("fFdD", number.text.bytes[1])) {
        // After 0f or 0d an F is also a digit, and the one too many may be any of them.
        repair->confidence = REPAIR_LIKELY;
    }
}

static void propose_comma(const SyntaxError *error, Repairs *repairs)
{
    Token token = error->refused, previous = error->previous;
    if (token.kind == TOKEN_SEMICOLON && error_expects(error, TOKEN_CLOSE_PAREN))
        propose_exchange(error, repairs, token, TOKEN_COMMA);
    bool is_parameter = error_expects(error, TOKEN_CLOSE_PAREN) && token_has_dot(token);
    bool is_operand = token_is_name(token.kind) || token_is_number(token.kind) ||
                      token.kind == TOKEN_STRING || token.kind == TOKEN_OPEN_BRACKET ||
                      token.kind == TOKEN_OPEN_BRACE || token.kind == TOKEN_OPEN_PAREN ||
                      token.kind == TOKEN_NOT;
    if (error_expects(error, TOKEN_COMMA) && (is_parameter || is_operand) &&
        previous.span.end < token.span.start)
        propose_insertion(error, repairs, REPAIR_LIKELY, previous.span.end, TOKEN_COMMA,
                          is_parameter                     ? "between parameters"
                          : error_is_in_instruction(error) ? "between operands"
                                                           : "between the items of this list");
    if (previous.kind == TOKEN_COMMA && token.kind != TOKEN_COMMA &&
        (token_is_sign(token.kind) || token_has_dot(token)))
        propose_removal(error, repairs, REPAIR_LIKELY, previous,
                        ": nothing follows it in the list");
}

static void propose_surplus(const SyntaxError *error, Repairs *repairs)
{
    Token token = error->refused, previous = error->previous;
    if (token.kind == TOKEN_REMAINDER && slice_starts_with(error->next.text, "%"))
        propose_removal(error, repairs, REPAIR_CERTAIN, token,
                        ": '%%' is how inline asm writes '%', but a PTX file needs just one");
    else if (token.kind == TOKEN_HASH)
        propose_removal(error, repairs, REPAIR_CERTAIN, token, ": a constant needs no prefix");
    else if (token.kind == TOKEN_STRAY && slice_is(token.text, "\\") &&
             is_line_break_between(error->parser, token, error->next))
        propose_removal(error, repairs, REPAIR_CERTAIN, token,
                        ": a statement goes on to the next line without it");
    else if (token.kind == TOKEN_COMMA && error->first.kind == TOKEN_LOC)
        repair_edit(error,
                    propose_removal(error, repairs, REPAIR_CERTAIN, token,
                                    ": only spaces separate the numbers of .loc"),
                    token.span, token.span.end == error->next.span.start ? " " : "");
    else if (token.kind == TOKEN_STRAY && slice_starts_with(error->next.text, ".") &&
             slice_is(token.text, ".") && token.span.end == error->next.span.start)
        propose_removal(error, repairs, REPAIR_CERTAIN, token, ": it is written twice");
    else if (token.kind == previous.kind && slice_equals(token.text, previous.text))
        propose_removal(error, repairs, REPAIR_LIKELY, token, ": it is written twice");
    else if (token.kind == TOKEN_COMMA || token.kind == TOKEN_CLOSE_PAREN ||
             token.kind == TOKEN_CLOSE_BRACKET ||
             (token.kind == TOKEN_SEMICOLON && !error_is_in_instruction(error) &&
              token_is_sign(error->next.kind)))
        propose_removal(error, repairs, REPAIR_LIKELY, token, "");
}

void propose_signs(const SyntaxError *error, Repairs *repairs)
{
    if (token_is_number(error->previous.kind) &&
        error->previous.span.end == error->refused.span.start)
        propose_suffix_removal(error, repairs);
    propose_offset(error, repairs);
    propose_unwrapping(error, repairs);
    bool is_doubled = error->refused.kind == error->previous.kind;
    for (size_t i = 0; i < COUNT_OF(brackets); i++) {
        propose_closing(error, repairs, brackets[i].opening, brackets[i].closing);
        if (!is_doubled && error_is_in_instruction(error))
            propose_opening(error, repairs, brackets[i].opening, brackets[i].closing);
    }
    propose_comma(error, repairs);
    propose_surplus(error, repairs);
}
