// Reports a unit that does not parse, and finds where the next one starts.
#include "syntax/build.h"

void recover_unit(Parser *parser)
{
    Token token = parser->attempt.token;
    diag_report(parser->diagnostics, RULE_SYNTAX, token.span, "unexpected '%.*s'",
                SLICE_ARGS(token.text));
    Span span = scanner_token(&parser->scanner, parser->position).span;
    while (token.kind != TOKEN_END && token.kind != TOKEN_SEMICOLON)
        token = scanner_token(&parser->scanner, token.span.end);
    parser->faults.found.count = 0;
    parser->header.is_damaged = true;
    build_unit(parser, build_node(parser, NODE_BROKEN, span_join(span, token.span)), span);
}
