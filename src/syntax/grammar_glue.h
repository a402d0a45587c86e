// What the parser that bison makes of grammar/ptx.y asks for: memory, spans and tokens.
#ifndef PTXTIDY_SYNTAX_GRAMMAR_GLUE_H
#define PTXTIDY_SYNTAX_GRAMMAR_GLUE_H

#include "syntax/build.h"

#define YYMALLOC(size) arena_allocate(parser->tree, size)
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

static int ptx_yylex(PTX_YYSTYPE *value, Span *span, Parser *parser)
{
    const Token *token = parser_next_token(parser);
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
