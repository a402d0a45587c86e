// The message for a syntax error that no small repair mends: what was probably meant where that is
// a known habit, and otherwise what was expected.
#include "syntax/recover.h"

// A longer token is cut short in a message, and a longer list of choices helps nobody.
enum { LONGEST_QUOTE = 60, MOST_CHOICES = 5 };

typedef struct {
    Span span;
    const char *message, *help;
} Explanation;

static const char *quote(const Impasse *impasse, Token token)
{
    if (token.kind == TOKEN_END || token.kind == TOKEN_STRING)
        return token_name(token.kind);
    if ((unsigned char)*token.text.bytes >= 0x80)
        return "text that is not ASCII";
    int length = (int)MIN(token.text.length, LONGEST_QUOTE);
    return string_format(impasse->arena, "'%.*s%s'", length, token.text.bytes,
                         token.text.length > LONGEST_QUOTE ? "..." : "");
}

static bool is_operator(TokenKind kind)
{
    return kind == TOKEN_QUESTION || (kind >= TOKEN_PLUS && kind <= TOKEN_NOT_EQUAL);
}

static bool is_any_of(Slice word, const char *words)
{
    for (Slice rest = slice_of(words); rest.length;)
        if (slice_equals(word, slice_split(&rest, ' ')))
            return true;
    return false;
}

static Explanation explain_c_statement(const Impasse *impasse)
{
    Token first = impasse->first;
    if (is_any_of(first.text, "if else for while do switch"))
        return (Explanation){
            first.span,
            string_format(impasse->arena, "PTX has no '%.*s' statement", SLICE_ARGS(first.text)),
            "compare with setp, then guard an instruction or a branch with the result: @%p bra "
            "label;"};
    if (impasse->refused.kind == TOKEN_ASSIGN && impasse_is_in_instruction(impasse))
        return (Explanation){impasse->refused.span, "PTX has no assignment with '='",
                             "an instruction writes its first operand, as in mov.u32 %r1, 0;"};
    if (is_any_of(first.text, "asm __asm__ __global__ __device__ void extern"))
        return (Explanation){first.span, "this is CUDA C++, but the file is read as PTX",
                             "a file whose name ends in .cu has its inline asm checked"};
    return (Explanation){0};
}

static Explanation explain_number(const Impasse *impasse)
{
    Token token = impasse->refused, previous = impasse->previous;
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
            token.span,
            string_format(impasse->arena, "%s is read as a name", quote(impasse, token)),
            "for a remainder, put a space after '%'"};
    const char *letter = slice_is(previous.text, "0") ? token.text.bytes : previous.text.bytes + 1;
    const char *rule = "a number is written as 12, 0x0C, 014, 0b1100, 1.5e3 or 0f3F800000";
    if (*previous.text.bytes == '0' && strchr("fF", *letter))
        rule = "0f needs exactly 8 hexadecimal digits";
    else if (*previous.text.bytes == '0' && strchr("dD", *letter))
        rule = "0d needs exactly 16 hexadecimal digits";
    else if (*previous.text.bytes == '0' && *letter >= '0' && *letter <= '9')
        rule = "a leading 0 makes it octal, which has no digit 8 or 9";
    Token whole = {TOKEN_STRAY, span, source_slice(impasse->parser->scanner.source, span)};
    return (Explanation){
        span, string_format(impasse->arena, "%s is not a number: %s", quote(impasse, whole), rule),
        NULL};
}

static Explanation explain_computation(const Impasse *impasse)
{
    Token token = impasse->refused, previous = impasse->previous;
    bool is_instruction = impasse_is_in_instruction(impasse);
    bool follows_name =
        token_is_name(previous.kind) && is_operator(token.kind) && impasse->count > 2;
    bool is_term = token_is_name(token.kind) &&
                   (is_operator(previous.kind) || previous.kind == TOKEN_OPEN_PAREN) &&
                   impasse_expects(impasse, TOKEN_DOUBLE);
    if (previous.kind == TOKEN_DOTTED_NAME && impasse->count > 2 && token.kind == TOKEN_PLUS)
        return (Explanation){token.span, "a name with a selector cannot have an offset",
                             "move it into a register, then add to that"};
    if (is_instruction && (follows_name || is_term))
        return (Explanation){
            token.span,
            is_term
                ? string_format(impasse->arena, "expected a constant, but %s is a name",
                                quote(impasse, token))
                : string_format(impasse->arena, "%s cannot be applied to a register or an address",
                                quote(impasse, token)),
            "an operand can only add a constant to a name; compute anything else with an "
            "instruction of its own"};
    bool is_initializer = false;
    for (int i = 0; i < impasse->count - 1; i++)
        is_initializer |= impasse->tokens[i].kind == TOKEN_ASSIGN;
    if (is_initializer && (follows_name || is_term ||
                           (token_is_name(previous.kind) && token.kind == TOKEN_OPEN_BRACKET)))
        return (Explanation){
            token.span,
            string_format(
                impasse->arena,
                "an initialiser can only add a constant to an address, but this one has %s",
                quote(impasse, token)),
            "write name+bytes, or compute the value at run time"};
    if (is_initializer && token.kind == TOKEN_STRING)
        return (Explanation){token.span, "a string cannot initialise a variable",
                             "list its bytes, as in {104, 105, 0}"};
    bool is_in_expression = (previous.kind == TOKEN_INTEGER && is_operator(token.kind)) ||
                            (impasse_expects(impasse, TOKEN_INTEGER) &&
                             (token.kind == TOKEN_OPEN_PAREN || token.kind == TOKEN_MINUS));
    if (!is_instruction && !is_initializer && is_in_expression)
        return (Explanation){token.span,
                             "only a plain integer may stand here, with no sign and no expression",
                             NULL};
    return (Explanation){0};
}

static const char *describe_choices(const Impasse *impasse)
{
    TokenKind place = impasse->parser->place;
    if (impasse->count == 1)
        return place == TOKEN_IN_BODY     ? "an instruction, a label or a declaration"
               : place == TOKEN_IN_MODULE ? "a directive, such as .entry or .global"
                                          : "data such as .b8 0, a label or '}'";
    if (impasse_expects(impasse, TOKEN_DOUBLE))
        return !impasse_expects(impasse, TOKEN_NAME)          ? "a constant"
               : !impasse_is_in_instruction(impasse)          ? "a constant or an address"
               : impasse_expects(impasse, TOKEN_OPEN_BRACKET) ? "an operand"
                                                              : "a name or a constant";
    if (impasse_expects(impasse, TOKEN_MAXNTID))
        return "the function's body in braces, or ';'";
    if (impasse_expects(impasse, TOKEN_DOTTED_CALL))
        return "an instruction";
    if (impasse_expects(impasse, TOKEN_REG))
        return impasse->previous.kind == TOKEN_OPEN_PAREN || impasse->previous.kind == TOKEN_COMMA
                   ? "a parameter, such as .param .u64 name"
                   : "a state space, such as .global";
    if (impasse_expects(impasse, TOKEN_NAME) && !impasse_expects(impasse, TOKEN_INTEGER) &&
        !impasse_expects(impasse, TOKEN_OPEN_BRACE))
        return "a name";
    if (impasse_expects(impasse, TOKEN_TYPE))
        return "a type";
    if (impasse->previous.kind == TOKEN_SECTION)
        return "the name of a section, such as .debug_info";
    Strings choices = {0};
    for (TokenKind kind = TOKEN_NAME; kind < TOKEN_COUNT && choices.count < MOST_CHOICES; kind++) {
        const char *name = token_name(kind);
        bool is_alias = kind == TOKEN_CALL || kind == TOKEN_DOTTED_NAME ||
                        (kind == TOKEN_WORD && impasse_expects(impasse, TOKEN_NAME));
        bool continues_expression = is_operator(kind) && impasse_expects(impasse, TOKEN_TIMES);
        if (impasse_expects(impasse, kind) && !is_alias && !continues_expression)
            VECTOR_PUSH(impasse->arena, &choices,
                        token_is_sign(kind) || kind == TOKEN_SINK
                            ? string_format(impasse->arena, "'%s'", name)
                            : name);
    }
    return string_join(impasse->arena, &choices, "or");
}

static Explanation explain_expectation(const Impasse *impasse)
{
    Token token = impasse->refused, previous = impasse->previous;
    const char *choices = describe_choices(impasse);
    // What is missing at the end of a line is that line's fault, not the next one's.
    if (impasse->count > 1 &&
        (token.kind == TOKEN_END || is_line_break_between(impasse->parser, previous, token)) &&
        token_starts_statement(impasse->parser, token))
        return (Explanation){span_at(previous.span.end),
                             string_format(impasse->arena, "expected %s after %s", choices,
                                           quote(impasse, previous)),
                             NULL};
    const char *help = NULL;
    if (slice_is(token.text, "'"))
        help = "PTX has no character constants; write the character's code";
    else if (token.kind == TOKEN_BRANCHTARGETS || token.kind == TOKEN_CALLTARGETS ||
             token.kind == TOKEN_CALLPROTOTYPE)
        help = "it stands inside a function, after a label that names it";
    else if (token.kind >= TOKEN_ABI_PRESERVE && token.kind <= TOKEN_REQNTID)
        help = "it stands between a function's parameters and its body";
    else if (token.kind == TOKEN_OPEN_BRACE && impasse->first.kind == TOKEN_AT &&
             impasse_expects(impasse, TOKEN_DOTTED_CALL))
        help = "a guard covers one instruction; to skip a block, branch around it";
    else if (token.kind == TOKEN_DOTTED_NAME && previous.kind == TOKEN_OPEN_BRACKET)
        help = "a name with a selector cannot be an address; move it into a register first";
    return (Explanation){
        token.span,
        string_format(impasse->arena, "expected %s, but found %s", choices, quote(impasse, token)),
        help};
}

void explain_impasse(const Impasse *impasse)
{
    Explanation explanation = explain_c_statement(impasse);
    if (!explanation.message)
        explanation = explain_number(impasse);
    if (!explanation.message)
        explanation = explain_computation(impasse);
    if (!explanation.message)
        explanation = explain_expectation(impasse);
    Token token = impasse->refused;
    bool is_foreign = token.kind == TOKEN_STRAY && (unsigned char)*token.text.bytes >= 0x80;
    Diagnostic *diagnostic =
        diag_report(impasse->parser->diagnostics, is_foreign ? RULE_INVALID_CHARACTER : RULE_SYNTAX,
                    explanation.span, "%s", explanation.message);
    if (is_foreign)
        diag_help(diagnostic, "if this is a comment, start it with '//'");
    else if (explanation.help)
        diag_help(diagnostic, "%s", explanation.help);
}
