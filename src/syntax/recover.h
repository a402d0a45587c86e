// Recovery from a syntax error. Small repairs are proposed for the place where the grammar
// failed, and one that lets the unit parse gives both the message and the fix. Failing that, the
// fault is explained and the unit skipped.
#ifndef PTXTIDY_SYNTAX_RECOVER_H
#define PTXTIDY_SYNTAX_RECOVER_H

#include "syntax/parser.h"

// Where an attempt has failed.
typedef struct {
    Parser *parser;
    Arena *arena; // lasts until the unit is recovered
    TokenSet expected;
    Token first;   // of the unit
    Token *tokens; // the last ones read; the grammar refused the very last
    int count;
    Token refused, next;
    Token previous; // TOKEN_BLANK if the first was refused
} SyntaxError;

typedef enum {
    REPAIR_GUESSED, // has no fix, and only lets the unit parse
    REPAIR_LIKELY,
    REPAIR_CERTAIN,
} Confidence;

typedef struct {
    Confidence confidence;
    RuleId rule;
    Span span;
    const char *message, *help, *title;
    VECTOR(TokenPatch) patches; // in order
    VECTOR(TokenPatch) edits;   // what the fix does to the text, if that differs from the patches
} TokenRepair;

typedef VECTOR(TokenRepair *) Repairs; // best first

// After an attempt that failed: reports why, and leaves a unit and its end in the attempt.
void recover_unit(Parser *parser);
// Whether the '}' that would end the open function is one too many. If so, it is reported.
bool recover_early_close(Parser *parser, Span brace);
// Marks a unit with a fault in it, so that no second report follows from the first.
void recover_mark_broken(Node *unit);

// Each adds the repairs that it can think of. None reports anything.
void propose_opcode(const SyntaxError *error, Repairs *repairs);
void propose_header_value(const SyntaxError *error, Repairs *repairs);
void propose_rename(const SyntaxError *error, Repairs *repairs);
void propose_words(const SyntaxError *error, Repairs *repairs);
void propose_semicolon(const SyntaxError *error, Repairs *repairs);
void propose_signs(const SyntaxError *error, Repairs *repairs);
// From now on the name that `repair` replaces is read as its replacement. `fix` has no edits yet.
void rename_register(Parser *parser, const TokenRepair *repair, Fix *fix);

void explain_error(const SyntaxError *error);
// Leaves in the attempt what can be saved of the unit at `parser->position`, which failed at
// `offset`, and where the next one starts.
void skip_unit(Parser *parser, uint32_t offset);
// Likewise for all that comes before the next function.
void skip_to_function(Parser *parser);

// Likewise for the function or section that the attempt has opened within a body.
void skip_nested_item(Parser *parser);
// How many more braces the text from `offset` on opens than it closes. Within a function, counting
// stops at the next function and at the first brace that nothing opens.
int64_t skip_count_braces(Parser *parser, uint32_t offset, bool is_within_function);

static inline bool skip_finds_surplus_brace(Parser *parser, uint32_t offset)
{
    return skip_count_braces(parser, offset, true) < 0;
}

bool token_starts_statement(Parser *parser, Token token);
bool is_line_break_between(const Parser *parser, Token before, Token after);

PRINTF_LIKE(5)
static inline TokenRepair *repair_add(const SyntaxError *error, Repairs *repairs,
                                      Confidence confidence, Span span, const char *format, ...)
{
    TokenRepair *repair = ARENA_NEW(error->arena, TokenRepair);
    *repair = (TokenRepair){.confidence = confidence, .rule = RULE_SYNTAX, .span = span};
    FORMAT_ARGUMENTS(repair->message, error->arena, format);
    VECTOR_PUSH(error->arena, repairs, repair);
    return repair;
}

static inline void repair_patch(const SyntaxError *error, TokenRepair *repair, Span span,
                                TokenKind kind, const char *text)
{
    VECTOR_PUSH(error->arena, &repair->patches, (TokenPatch){span, kind, text});
}

static inline void repair_edit(const SyntaxError *error, TokenRepair *repair, Span span,
                               const char *text)
{
    VECTOR_PUSH(error->arena, &repair->edits, (TokenPatch){.span = span, .text = text});
}

static inline bool error_expects(const SyntaxError *error, TokenKind kind)
{
    return token_set_has(&error->expected, kind);
}

static inline Token token_after(Parser *parser, Token token)
{
    return scanner_token(&parser->scanner, token.span.end);
}

// These two rely on the order of the tokens in grammar/ptx.y.
static inline bool token_is_keyword(TokenKind kind)
{
    return kind >= TOKEN_ADDRESS_SIZE && kind <= TOKEN_REQNTID;
}

static inline bool token_is_sign(TokenKind kind)
{
    return kind >= TOKEN_AT && kind <= TOKEN_NOT_EQUAL;
}

static inline bool token_is_number(TokenKind kind)
{
    return kind == TOKEN_INTEGER || kind == TOKEN_SINGLE || kind == TOKEN_DOUBLE;
}

static inline bool token_is_name(TokenKind kind)
{
    return kind == TOKEN_NAME || kind == TOKEN_DOTTED_NAME || kind == TOKEN_CALL ||
           kind == TOKEN_DOTTED_CALL;
}

static inline bool token_has_dot(Token token)
{
    return token.text.length && *token.text.bytes == '.' && token.kind != TOKEN_STRING;
}

// A directive that is at home only in a body.
static inline bool token_starts_body(Token token)
{
    return token.kind == TOKEN_REG || token.kind == TOKEN_LOC || slice_is(token.text, ".local");
}

static inline bool error_is_in_instruction(const SyntaxError *error)
{
    return error->parser->place == TOKEN_IN_BODY &&
           (error->first.kind == TOKEN_AT || token_is_name(error->first.kind));
}

#endif
