// The message for a syntax error that no small repair fixes: what was probably meant where that is
// a known habit, and otherwise what was expected.
#include "base/ascii.h"
#include "syntax/recover.h"

// A longer token is cut short in a message, and a longer list of choices helps nobody.
enum { LONGEST_QUOTE = 60, MOST_CHOICES = 5 };

typedef struct {
    Span span;
    const char *message, *help;
} Explanation;

static const char *quote(const SyntaxError *error, Token token)
{
    if (token.kind == TOKEN_END || token.kind == TOKEN_STRING)
        return token_name(token.kind);
    if ((unsigned char)*token.text.bytes >= 0x80)
        return "text that is not ASCII";
    int length = (int)MIN(token.text.length, LONGEST_QUOTE);
    return string_format(error->arena, "'%.*s%s'", length, token.text.bytes,
                         token.text.length > LONGEST_QUOTE ? "..." : "");
}

static bool is_operator(TokenKind kind)
{
    return kind == TOKEN_QUESTION || (kind >= TOKEN_PLUS && kind <= TOKEN_NOT_EQUAL);
}

static Explanation explain_c_statement(const SyntaxError *error)
{
    Token first = error->first;
    if (words_match("if else for while do switch", first.text))
        return (Explanation){
            first.span,
            string_format(error->arena, "PTX has no '%.*s' statement", SLICE_ARGS(first.text)),
            "compare with setp, then guard an instruction or a branch with the result: @%p bra "
            "label;"};
    if (error->refused.kind == TOKEN_ASSIGN && error_is_in_instruction(error))
        return (Explanation){error->refused.span, "PTX has no assignment with '='",
                             "an instruction writes its first operand, as in mov.u32 %r1, 0;"};
    if (words_match("asm __asm__ __global__ __device__ void extern", first.text))
        return (Explanation){first.span, "this is CUDA C++, but the file is read as PTX",
                             "a file whose name ends in .cu has its inline asm checked"};
    return (Explanation){0};
}

static Explanation explain_number(const SyntaxError *error)
{
    Token token = error->refused, previous = error->previous;
    if ((token.kind == TOKEN_SINGLE && is_operator(previous.kind)) ||
        (previous.kind == TOKEN_SINGLE && is_operator(token.kind))) {
        Token single = token.kind == TOKEN_SINGLE ? token : previous;
        return (Explanation){
            single.span, "a 0f constant cannot be part of an expression",
            "to negate it, set its top bit: 0f3F800000 is 1.0 and 0fBF800000 is -1.0"};
    }
    if (!token_is_number(previous.kind) || previous.span.end != token.span.start ||
        token_is_sign(token.kind) || token.kind == TOKEN_END)
        return (Explanation){0};
    Span span = span_join(previous.span, token.span);
    if (*token.text.bytes == '%')
        return (Explanation){
            token.span, string_format(error->arena, "%s is read as a name", quote(error, token)),
            "for a remainder, put a space after '%'"};
    const char *letter = slice_is(previous.text, "0") ? token.text.bytes : previous.text.bytes + 1;
    const char *rule = "a number is written as 12, 0x0C, 014, 0b1100, 1.5e3 or 0f3F800000";
    if (*previous.text.bytes == '0' && strchr("fF", *letter))
        rule = "0f needs exactly 8 hexadecimal digits";
    else if (*previous.text.bytes == '0' && strchr("dD", *letter))
        rule = "0d needs exactly 16 hexadecimal digits";
    else if (*previous.text.bytes == '0' && *letter >= '0' && *letter <= '9')
        rule = "a leading 0 makes it octal, which has no digit 8 or 9";
    Token whole = {TOKEN_STRAY, span, source_slice(error->parser->scanner.source, span)};
    return (Explanation){
        span, string_format(error->arena, "%s is not a number: %s", quote(error, whole), rule),
        NULL};
}

static Explanation explain_computation(const SyntaxError *error)
{
    Token token = error->refused, previous = error->previous;
    bool is_instruction = error_is_in_instruction(error);
    bool follows_name = token_is_name(previous.kind) && is_operator(token.kind) && error->count > 2;
    bool is_term = token_is_name(token.kind) &&
                   (is_operator(previous.kind) || previous.kind == TOKEN_OPEN_PAREN) &&
                   error_expects(error, TOKEN_DOUBLE);
    if (previous.kind == TOKEN_DOTTED_NAME && error->count > 2 && token.kind == TOKEN_PLUS)
        return (Explanation){token.span, "a name with a selector cannot have an offset",
                             "move it into a register, then add to that"};
    if (is_instruction && (follows_name || is_term))
        return (Explanation){
            token.span,
            is_term
                ? string_format(error->arena, "expected a constant, but %s is a name",
                                quote(error, token))
                : string_format(error->arena, "%s cannot be applied to a register or an address",
                                quote(error, token)),
            "an operand can only add a constant to a name; compute anything else with an "
            "instruction of its own"};
    bool is_initializer = false;
    for (int i = 0; i < error->count - 1; i++)
        is_initializer |= error->tokens[i].kind == TOKEN_ASSIGN;
    if (is_initializer && (follows_name || is_term ||
                           (token_is_name(previous.kind) && token.kind == TOKEN_OPEN_BRACKET)))
        return (Explanation){
            token.span,
            string_format(
                error->arena,
                "an initialiser can only add a constant to an address, but this one has %s",
                quote(error, token)),
            "write name+bytes, or compute the value at run time"};
    if (is_initializer && token.kind == TOKEN_STRING)
        return (Explanation){token.span, "a string cannot initialise a variable",
                             "list its bytes, as in {104, 105, 0}"};
    bool is_in_expression = (previous.kind == TOKEN_INTEGER && is_operator(token.kind)) ||
                            (error_expects(error, TOKEN_INTEGER) &&
                             (token.kind == TOKEN_OPEN_PAREN || token.kind == TOKEN_MINUS));
    if (!is_instruction && !is_initializer && is_in_expression)
        return (Explanation){token.span,
                             "only a plain integer may stand here, with no sign and no expression",
                             NULL};
    return (Explanation){0};
}

static const char *describe_choices(const SyntaxError *error)
{
    TokenKind place = error->parser->place;
    if (error->count == 1)
        return place == TOKEN_IN_BODY     ? "an instruction, a label or a declaration"
               : place == TOKEN_IN_MODULE ? "a directive, such as .entry or .global"
                                          : "data such as .b8 0, a label or '}'";
    if (error_expects(error, TOKEN_DOUBLE))
        return !error_expects(error, TOKEN_NAME)          ? "a constant"
               : !error_is_in_instruction(error)          ? "a constant or an address"
               : error_expects(error, TOKEN_OPEN_BRACKET) ? "an operand"
                                                          : "a name or a constant";
    if (error_expects(error, TOKEN_MAXNTID))
        return "the function's body in braces, or ';'";
    if (error_expects(error, TOKEN_DOTTED_CALL))
        return "an instruction";
    if (error_expects(error, TOKEN_REG))
        return error->previous.kind == TOKEN_OPEN_PAREN || error->previous.kind == TOKEN_COMMA
                   ? "a parameter, such as .param .u64 name"
                   : "a state space, such as .global";
    if (error_expects(error, TOKEN_NAME) && !error_expects(error, TOKEN_INTEGER) &&
        !error_expects(error, TOKEN_OPEN_BRACE))
        return "a name";
    if (error_expects(error, TOKEN_TYPE))
        return "a type";
    if (error->previous.kind == TOKEN_SECTION)
        return "the name of a section, such as .debug_info";
    Strings choices = {0};
    for (TokenKind kind = TOKEN_NAME; kind < TOKEN_COUNT && choices.count < MOST_CHOICES; kind++) {
        const char *name = token_name(kind);
        bool is_alias = kind == TOKEN_CALL || kind == TOKEN_DOTTED_NAME ||
                        (kind == TOKEN_WORD && error_expects(error, TOKEN_NAME));
        bool continues_expression = is_operator(kind) && error_expects(error, TOKEN_TIMES);
        if (error_expects(error, kind) && !is_alias && !continues_expression)
            VECTOR_PUSH(error->arena, &choices,
                        token_is_sign(kind) || kind == TOKEN_SINK
                            ? string_format(error->arena, "'%s'", name)
                            : name);
    }
    return string_join(error->arena, &choices, "or");
}

static Explanation explain_expectation(const SyntaxError *error)
{
    Token token = error->refused, previous = error->previous;
    const char *choices = describe_choices(error);
    // What is missing at the end of a line is that line's fault, not the next one's.
    if (error->count > 1 &&
        (token.kind == TOKEN_END || is_line_break_between(error->parser, previous, token)) &&
        token_starts_statement(error->parser, token))
        return (Explanation){
            span_at(previous.span.end),
            string_format(error->arena, "expected %s after %s", choices, quote(error, previous)),
            NULL};
    const char *help = NULL;
    if (slice_is(token.text, "'"))
        help = "PTX has no character constants; write the character's code";
    else if (token.kind == TOKEN_BRANCHTARGETS || token.kind == TOKEN_CALLTARGETS ||
             token.kind == TOKEN_CALLPROTOTYPE)
        help = "it stands inside a function, after a label that names it";
    else if (token.kind >= TOKEN_ABI_PRESERVE && token.kind <= TOKEN_REQNTID)
        help = "it stands between a function's parameters and its body";
    else if (token.kind == TOKEN_OPEN_BRACE && error->first.kind == TOKEN_AT &&
             error_expects(error, TOKEN_DOTTED_CALL))
        help = "a guard covers one instruction; to skip a block, branch around it";
    else if (token.kind == TOKEN_DOTTED_NAME && previous.kind == TOKEN_OPEN_BRACKET)
        help = "a name with a selector cannot be an address; move it into a register first";
    return (Explanation){
        token.span,
        string_format(error->arena, "expected %s, but found %s", choices, quote(error, token)),
        help};
}

void explain_error(const SyntaxError *error)
{
    Explanation explanation = explain_c_statement(error);
    if (!explanation.message)
        explanation = explain_number(error);
    if (!explanation.message)
        explanation = explain_computation(error);
    if (!explanation.message)
        explanation = explain_expectation(error);
    Token token = error->refused;
    bool is_foreign = token.kind == TOKEN_STRAY && (unsigned char)*token.text.bytes >= 0x80;
    Diagnostic *diagnostic =
        diag_report(error->parser->diagnostics, is_foreign ? RULE_INVALID_CHARACTER : RULE_SYNTAX,
                    explanation.span, "%s", explanation.message);
    if (is_foreign)
        diag_help(diagnostic, "if this is a comment, start it with '//'");
    else if (explanation.help)
        diag_help(diagnostic, "%s", explanation.help);
}
