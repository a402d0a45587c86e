// One run of the grammar over one unit, with two refusals that need a look beyond the unit.
#include "syntax/recover.h"

// .target has no sign at its end, so the grammar would end it early and take the rest of its line
// for another unit.
static bool leaves_rest_of_line(Parser *parser)
{
    Attempt *attempt = &parser->attempt;
    const Node *unit = attempt->unit;
    if (!unit || parser->place != TOKEN_IN_MODULE || unit->kind != NODE_TARGET)
        return false;
    Token next = parser_last_token(parser);
    if (next.kind == TOKEN_END || next.kind == TOKEN_SEMICOLON || next.kind == TOKEN_DWARF ||
        token_has_dot(next) || is_line_break_between(parser, (Token){.span = unit->span}, next))
        return false;
    token_set_add(&attempt->expected, TOKEN_COMMA);
    return true;
}

// A prototype needs no semicolon, but one that a .local follows is a head that has lost its '{'.
static bool is_bodiless_head(Parser *parser)
{
    Attempt *attempt = &parser->attempt;
    Token last = parser_last_token(parser);
    if (!attempt->unit || attempt->unit->kind != NODE_FUNCTION ||
        parser->place != TOKEN_IN_MODULE || !slice_is(last.text, ".local") ||
        attempt->unit->function->linkage == LINKAGE_EXTERN ||
        !skip_finds_surplus_brace(parser, last.span.start))
        return false;
    token_set_add(&attempt->expected, TOKEN_OPEN_BRACE);
    return true;
}

Outcome parser_attempt(Parser *parser, const TokenPatch *patches, size_t patch_count)
{
    static const Outcome outcomes[] = {ATTEMPT_PARSED, ATTEMPT_FAILED, ATTEMPT_TOO_DEEP};
    parser->attempt =
        (Attempt){.patch = patches, .patches_end = patches ? patches + patch_count : NULL};
    parser->faults.found.count = 0;
    parser->free_initializers = NULL;
    Outcome outcome = outcomes[ptx_yyparse(parser)];
    if (outcome == ATTEMPT_PARSED && (leaves_rest_of_line(parser) || is_bodiless_head(parser)))
        outcome = ATTEMPT_FAILED;
    return parser->attempt.outcome = outcome;
}
