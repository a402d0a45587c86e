// What the parser that bison makes of grammar/ptx.y asks for: memory, spans and tokens.
#ifndef PTXTIDY_SYNTAX_GRAMMAR_GLUE_H
#define PTXTIDY_SYNTAX_GRAMMAR_GLUE_H

#include "syntax/build.h"

#define YYMALLOC(size) arena_allocate(parser->tree, size)
#define OPERATOR(name) ((Operator){TOKEN_##name, token_name(TOKEN_##name)})
#define YYFREE(memory) (void)(memory)
#define YYLLOC_DEFAULT(result, parts, count) ((result) = span_of_rule(parts, count))

// `parts[0]` is what precedes the rule. Empty parts at its start do not count.
static inline Span span_of_rule(const Span *parts, int count)
{
    for (int i = 1; i <= count; i++)
        if (parts[i].start != parts[i].end)
            return span_join(parts[i], parts[count]);
    return span_at(parts[count].end);
}

// The first token of an attempt tells the grammar its place. The others are scanned, then patched.
static const Token *next_token(Parser *parser)
{
    Attempt *attempt = &parser->attempt;
    Token *token = &parser->history[attempt->token_count % TOKEN_HISTORY];
    if (!attempt->token_count++) {
        *token = (Token){parser->place, span_at(parser->position), {"", 0}};
        return token;
    }
    const Token *previous = &parser->history[(attempt->token_count - 2) % TOKEN_HISTORY];
    *token = scanner_token(&parser->scanner, previous->span.end);
    while (attempt->patch != attempt->patches_end &&
           attempt->patch->span.start <= token->span.start) {
        const TokenPatch *patch = attempt->patch++;
        if (patch->kind != TOKEN_BLANK) {
            *token = (Token){patch->kind, patch->span, slice_of(patch->text)};
            return token;
        }
        *token = scanner_token(&parser->scanner, patch->span.end);
    }
    if (parser->renames.by_id.count)
        rename_token(parser, token);
    return token;
}

static int ptx_yylex(PTX_YYSTYPE *value, Span *span, Parser *parser)
{
    const Token *token = next_token(parser);
    value->TOKEN_NAME = token->text;
    *span = token->span;
    return token->kind;
}

// Only a full stack is reported here, and the result of the run says as much.
static void ptx_yyerror(const Span *span, Parser *parser, const char *message)
{
    (void)span, (void)parser, (void)message;
}

#endif
