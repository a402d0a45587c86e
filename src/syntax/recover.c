// Recovers from a syntax error: tries each proposed repair by parsing the unit again with it, and
// reports the first that works. If none does, the error is explained and the unit skipped.
#include "syntax/recover.h"

#include <assert.h>

#include "syntax/build.h"

// Each repair is tried by parsing the whole unit again, so a long unit gets few.
enum { MAX_REPAIRS = 32, SEARCH_BYTES = 64 * 1024 };

typedef VECTOR(TokenPatch) Patches;

static SyntaxError current_error(Parser *parser, Arena *arena)
{
    uint32_t total = parser->attempt.token_count, count = MIN(total - 1, TOKEN_HISTORY);
    assert(count > 0); // the grammar fails at a token
    SyntaxError error = {.parser = parser,
                         .arena = arena,
                         .expected = parser->attempt.expected,
                         .tokens = ARENA_NEW_ARRAY(arena, Token, count),
                         .count = (int)count,
                         .refused = parser_last_token(parser),
                         .previous = {TOKEN_BLANK, span_at(parser->position), {"", 0}}};
    for (uint32_t i = 0; i < count; i++)
        error.tokens[i] = parser->history[(total - count + i) % TOKEN_HISTORY];
    error.first =
        count == total - 1 ? error.tokens[0] : scanner_token(&parser->scanner, parser->position);
    error.next = token_after(parser, error.refused);
    if (count > 1)
        error.previous = error.tokens[count - 2];
    return error;
}

// The patches of `chosen` and `extra`, in order. Empty if two of them overlap.
static Patches merge_patches(Arena *arena, const Repairs *chosen, const TokenRepair *extra)
{
    Patches all = {0};
    for (uint32_t i = 0; i < chosen->count + (extra != NULL); i++) {
        const TokenRepair *repair = i < chosen->count ? chosen->items[i] : extra;
        VECTOR_EACH (const TokenPatch, patch, &repair->patches) {
            VECTOR_PUSH(arena, &all, *patch);
            TokenPatch *slot = VECTOR_LAST(&all);
            for (; slot > all.items && slot[-1].span.end > patch->span.start; slot--) {
                if (slot[-1].span.start < patch->span.end)
                    return (Patches){0};
                slot[0] = slot[-1];
                slot[-1] = *patch;
            }
        }
    }
    return all;
}

// A unit that ends before a repair says nothing about it.
static bool uses_patches(const Attempt *attempt, const Patches *patches)
{
    if (!patches->count || attempt->patch != attempt->patches_end)
        return false;
    const TokenPatch *last = VECTOR_LAST(patches);
    return last->kind == TOKEN_BLANK || last->span.end <= attempt->end;
}

// A repaired head has a body exactly if the text after it closes one.
static bool agrees_with_braces(Parser *parser)
{
    const Node *unit = parser->attempt.unit;
    return parser->place != TOKEN_IN_MODULE || !unit || unit->kind != NODE_FUNCTION ||
           unit->function->has_body == skip_finds_surplus_brace(parser, parser->attempt.end);
}

// Whether the unit parses with `extra` added. Keeps nothing that the attempt builds.
static bool try_repair(Parser *parser, Arena *arena, const Repairs *chosen,
                       const TokenRepair *extra)
{
    Patches patches = merge_patches(arena, chosen, extra);
    Arena *tree = parser->tree;
    Diagnostics faults = parser->faults;
    parser->tree = arena_create_child(arena);
    parser->faults = (Diagnostics){.arena = parser->tree, .source = faults.source};
    Outcome outcome = parser_attempt(parser, patches.items, patches.count);
    bool is_parsed = outcome == ATTEMPT_PARSED && uses_patches(&parser->attempt, &patches) &&
                     agrees_with_braces(parser);
    arena_destroy(parser->tree);
    parser->tree = tree;
    parser->faults = faults;
    return is_parsed;
}

static bool is_guess_at_signs(const TokenRepair *repair)
{
    TokenKind kind = repair->patches.items->kind;
    return repair->confidence != REPAIR_CERTAIN && (token_is_sign(kind) || kind == TOKEN_BLANK);
}

// Enough changes of punctuation make anything parse, so a unit gets only one kind.
static bool is_second_guess(const Repairs *chosen, const TokenRepair *repair)
{
    VECTOR_EACH (TokenRepair *, earlier, chosen)
        if (is_guess_at_signs(repair) && is_guess_at_signs(*earlier) &&
            !string_equals((*earlier)->message, repair->message))
            return true;
    return false;
}

// The first repair that finishes the unit, or else the first that gets past the error.
static TokenRepair *choose_repair(const SyntaxError *error, const Repairs *chosen)
{
    Parser *parser = error->parser;
    Repairs candidates = {0};
    propose_opcode(error, &candidates);
    propose_header_value(error, &candidates);
    propose_rename(error, &candidates);
    propose_semicolon(error, &candidates);
    propose_words(error, &candidates);
    propose_signs(error, &candidates);
    TokenRepair *partial = NULL;
    VECTOR_EACH (TokenRepair *, candidate, &candidates) {
        if (is_second_guess(chosen, *candidate))
            continue;
        if (try_repair(parser, error->arena, chosen, *candidate))
            return *candidate;
        if (!partial && parser->attempt.outcome == ATTEMPT_FAILED &&
            parser_last_token(parser).span.start > error->refused.span.start)
            partial = *candidate;
    }
    return partial;
}

// Whether the repairs that it adds to `chosen` make the unit parse.
static bool search(SyntaxError error, Repairs *chosen)
{
    Parser *parser = error.parser;
    uint64_t spent = 0;
    while (chosen->count < MAX_REPAIRS && spent < SEARCH_BYTES) {
        spent += error.refused.span.end - error.first.span.start;
        TokenRepair *repair = choose_repair(&error, chosen);
        if (!repair)
            return false;
        VECTOR_PUSH(error.arena, chosen, repair);
        if (try_repair(parser, error.arena, chosen, NULL))
            return true;
        error = current_error(parser, error.arena);
    }
    return false;
}

static void add_edits(Fix *fix, const TokenRepair *repair)
{
    const TokenPatch *edits = repair->edits.count ? repair->edits.items : repair->patches.items;
    uint32_t count = repair->edits.count ? repair->edits.count : repair->patches.count;
    for (uint32_t i = 0; i < count; i++)
        fix_replace(fix, edits[i].span, edits[i].text);
}

// Neighbouring repairs with one message are one report.
static void report_repairs(Parser *parser, const Repairs *repairs)
{
    Diagnostic *diagnostic = NULL;
    Fix *fix = NULL;
    VECTOR_EACH (TokenRepair *, each, repairs) {
        const TokenRepair *repair = *each;
        if (diagnostic && string_equals(diagnostic->message, repair->message)) {
            diag_mark(diagnostic, repair->span);
            if (fix && repair->rule != RULE_INVALID_NAME)
                add_edits(fix, repair);
            continue;
        }
        diagnostic =
            diag_report(parser->diagnostics, repair->rule, repair->span, "%s", repair->message);
        if (repair->help)
            diag_help(diagnostic, "%s", repair->help);
        FixSafety safety = repair->confidence == REPAIR_CERTAIN ? FIX_SAFE : FIX_UNSAFE;
        fix = repair->title ? diag_fix(diagnostic, safety, "%s", repair->title) : NULL;
        if (repair->rule == RULE_INVALID_NAME)
            rename_register(parser, repair, fix);
        else if (fix)
            add_edits(fix, repair);
    }
}

void recover_mark_broken(Node *unit)
{
    if (unit->kind == NODE_VARIABLES) {
        LIST_EACH (Variable, variable, unit->variables)
            variable->is_broken = true;
    } else if (unit->kind == NODE_FUNCTION) {
        unit->function->is_signature_broken = true;
    } else if (unit->kind == NODE_INSTRUCTION) {
        unit->kind = NODE_BROKEN;
    }
}

static void take_repairs(Parser *parser, Arena *arena, const Repairs *repairs)
{
    Patches patches = merge_patches(arena, repairs, NULL);
    parser_attempt(parser, patches.items, patches.count);
    assert(parser->attempt.outcome == ATTEMPT_PARSED); // as it did during the search
    report_repairs(parser, repairs);
    VECTOR_EACH (TokenRepair *, repair, repairs) {
        bool is_reliable =
            (*repair)->confidence == REPAIR_CERTAIN || (*repair)->rule == RULE_INVALID_NAME;
        if (!is_reliable && parser->attempt.unit)
            recover_mark_broken(parser->attempt.unit);
    }
}

static bool takes_no_semicolon(TokenKind kind)
{
    return kind == TOKEN_VERSION || kind == TOKEN_TARGET || kind == TOKEN_ADDRESS_SIZE ||
           kind == TOKEN_FILE || kind == TOKEN_LOC || kind == TOKEN_LOC_INTERMEDIATE;
}

// A sign between units is dropped without a look at what follows, which has its own faults.
static bool drop_stray_sign(const SyntaxError *error)
{
    Parser *parser = error->parser;
    Token sign = error->refused;
    bool is_semicolon = sign.kind == TOKEN_SEMICOLON;
    if (error->count > 1 || (!is_semicolon && sign.kind != TOKEN_CLOSE_BRACE))
        return false;
    const char *message = "this '}' closes nothing";
    if (is_semicolon && takes_no_semicolon(parser->last_start))
        message = string_format(
            error->arena, "%s takes no ';'",
            parser->last_start == TOKEN_VERSION ? ".version" : token_name(parser->last_start));
    else if (is_semicolon)
        message = "this ';' ends nothing, and PTX has no empty statement";
    if (parser->garbage_end != parser->position || !parser->position) {
        Diagnostic *diagnostic =
            diag_report(parser->diagnostics, RULE_SYNTAX, sign.span, "%s", message);
        fix_replace(diag_fix(diagnostic, is_semicolon ? FIX_SAFE : FIX_UNSAFE, "remove it"),
                    sign.span, "");
    } else {
        parser->garbage_end = sign.span.end;
    }
    build_unit(parser, NULL, sign.span);
    return true;
}

// An instruction or label at module level: usually a '}' too many has ended its function.
static bool skip_misplaced_statements(const SyntaxError *error)
{
    Parser *parser = error->parser;
    if (parser->place != TOKEN_IN_MODULE || error->count > 1 ||
        !token_starts_statement(parser, error->first) || token_has_dot(error->first))
        return false;
    bool is_label = error->next.kind == TOKEN_COLON;
    bool is_block = error->first.kind == TOKEN_OPEN_BRACE;
    Diagnostic *diagnostic = diag_report(parser->diagnostics, RULE_SYNTAX, error->first.span,
                                         "%s belongs inside a function, but stands outside any",
                                         is_label   ? "a label"
                                         : is_block ? "a block"
                                                    : "an instruction");
    if (parser->last_start == TOKEN_CLOSE_BRACE)
        diag_note_at(diagnostic, (Span){parser->position - 1, parser->position},
                     "if it belongs to the code above, this '}' is one too many");
    else if (span_is_empty(parser->header.version))
        diag_help(diagnostic, "to check instructions on their own, pass them with --asm");
    skip_to_function(parser);
    return true;
}

bool recover_early_close(Parser *parser, Span brace)
{
    Token next = scanner_token(&parser->scanner, brace.end);
    bool is_statement = token_has_dot(next)
                            ? token_starts_body(next)
                            : next.kind != TOKEN_CLOSE_BRACE && next.kind != TOKEN_END &&
                                  token_starts_statement(parser, next);
    bool is_amid_line = next.span.start == brace.end && next.kind == TOKEN_NAME;
    if (!(is_statement || is_amid_line) || !skip_finds_surplus_brace(parser, brace.end))
        return false;
    Function *function = parser->item->function;
    // An earlier fault may have taken the '{'.
    if (!function->damaged_lines.count) {
        Diagnostic *diagnostic =
            diag_report(parser->diagnostics, RULE_SYNTAX, brace,
                        "this '}' ends the function, but more of its statements follow");
        diag_help(diagnostic, "remove it, or add the '{' that it was meant to close");
    }
    function->is_body_broken = true;
    return true;
}

static void report_and_skip(const SyntaxError *error, Repairs *repairs)
{
    Parser *parser = error->parser;
    bool is_garbage = parser->place == TOKEN_IN_MODULE && error->count == 1;
    bool is_explained = (error->refused.kind == TOKEN_END && parser->scanner.is_truncated) ||
                        (is_garbage && parser->position && parser->garbage_end == parser->position);
    if (!is_explained && skip_misplaced_statements(error))
        return;
    repairs->count = repairs->count && repairs->items[0]->confidence == REPAIR_CERTAIN;
    if (repairs->count && !is_explained)
        report_repairs(parser, repairs);
    else if (!is_explained)
        explain_error(error);
    skip_unit(parser, error->refused.span.start);
    if (is_garbage)
        parser->garbage_end = parser->attempt.end;
}

// A directive where data should be shows that the section was left open.
static bool leave_section(const SyntaxError *error)
{
    Parser *parser = error->parser;
    if (parser->place != TOKEN_IN_SECTION || error->count > 1)
        return false;
    if (error->first.kind != TOKEN_SECTION && error->first.kind != TOKEN_FILE &&
        error->first.kind != TOKEN_VISIBLE && error->first.kind != TOKEN_ENTRY)
        return false;
    build_unit(parser, build_node(parser, NODE_SECTION, error->first.span), error->first.span);
    return true;
}

void recover_unit(Parser *parser)
{
    Arena *arena = arena_create_child(parser->arena);
    SyntaxError error = current_error(parser, arena);
    Repairs repairs = {0};
    parser->faults.found.count = 0;
    if (parser->attempt.outcome == ATTEMPT_TOO_DEEP) {
        diag_report(parser->diagnostics, RULE_NESTING_LIMIT, error.refused.span,
                    "this is nested about 10,000 deep, which ptxas cannot parse");
        skip_unit(parser, error.refused.span.start);
    } else if (!drop_stray_sign(&error) && !leave_section(&error)) {
        bool is_truncated = error.refused.kind == TOKEN_END && parser->scanner.is_truncated;
        if (!is_truncated && search(error, &repairs)) {
            take_repairs(parser, arena, &repairs);
        } else {
            parser->header.is_damaged |= !parser->header.has_ended;
            report_and_skip(&error, &repairs);
        }
    }
    arena_destroy(arena);
}
