// The parser's main loop. The grammar reads one unit at a time: a statement, a directive, a brace
// or a function's head. This file puts the units together into functions and sections, and hands
// each finished module-level item to the visitor.
#include <assert.h>

#include "syntax/build.h"
#include "syntax/recover.h"
#include "syntax/shortcut.h"

// Items

static void visit(Parser *parser, Node *item)
{
    parser->request->visit(parser->request->context, item);
    arena_reset(parser->tree);
}

static void finish_item(Parser *parser, uint32_t end)
{
    Node *item = parser->item;
    assert(item && (item->kind == NODE_FUNCTION || !parser->depth));
    while (parser->depth)
        parser_append(parser, build_node(parser, NODE_CLOSE_SCOPE, span_at(end)));
    item->span.end = end;
    if (item->kind == NODE_FUNCTION) {
        item->function->body_span.end = end;
        rename_mark_early_uses(parser, item->function);
    }
    parser->place = TOKEN_IN_MODULE;
    parser->item = NULL;
    visit(parser, item);
}

static void open_item(Parser *parser, Node *item)
{
    parser->item = item;
    parser->place = TOKEN_IN_SECTION;
    if (item->kind == NODE_FUNCTION) {
        parser->place = TOKEN_IN_BODY;
        parser->tail = &item->function->body;
    }
}

static bool opens_item(const Node *node)
{
    return node->kind == NODE_SECTION || (node->kind == NODE_FUNCTION && node->function->has_body);
}

static void place_in_module(Parser *parser, Node *node)
{
    if (node->kind == NODE_LOC)
        diag_report(parser->diagnostics, RULE_SYNTAX, node->span,
                    ".loc marks instructions, so it belongs inside a function");
    else if (node->kind == NODE_BROKEN || !header_accepts(parser, node))
        return;
    else if (opens_item(node))
        open_item(parser, node);
    else
        visit(parser, node);
}

// `end` is that of the last unit within the open function or section.
static void report_open_item(Parser *parser, uint32_t end)
{
    const Node *item = parser->item;
    bool is_function = item->kind == NODE_FUNCTION;
    if (!parser->scanner.is_truncated) {
        const Name *name = is_function ? item->function->name.name : item->name.name;
        Diagnostic *diagnostic =
            diag_report(parser->diagnostics, RULE_SYNTAX, span_at(end),
                        "missing '}' at the end of %s", name ? name->text : "the function");
        diag_note_at(diagnostic, (Span){item->span.end - 1, item->span.end}, "it opens here");
        Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "add '}'");
        Text braces = {.arena = parser->arena};
        for (uint32_t i = 0; i <= parser->depth; i++)
            text_format(&braces, "%s}", source_line_end(parser->scanner.source));
        fix_replace(fix, span_at(end), text_string(&braces));
    }
    if (is_function)
        item->function->is_body_broken |= parser->scanner.is_truncated;
    finish_item(parser, end);
}

static void refuse_in_body(Parser *parser, const Node *node, const char *what)
{
    Token first = scanner_token(&parser->scanner, node->span.start);
    diag_report(parser->diagnostics, RULE_SYNTAX, first.span,
                "%s belongs outside functions, but stands inside one", what);
}

static void place_in_body(Parser *parser, Node *node)
{
    if (node->kind == NODE_CLOSE_SCOPE && !parser->depth) {
        if (!recover_early_close(parser, node->span))
            finish_item(parser, node->span.end);
    } else if (node->kind == NODE_FILE || node->kind == NODE_ADDRESS_SIZE) {
        refuse_in_body(parser, node, node->kind == NODE_FILE ? ".file" : ".address_size");
    } else if (node->kind == NODE_FUNCTION && node->function->is_kernel) {
        refuse_in_body(parser, node, "the declaration of a kernel");
    } else {
        parser_append(parser, node);
        if (node->kind == NODE_VARIABLES && node->variables->linkage != LINKAGE_NONE) {
            refuse_in_body(parser, node, "a variable with linkage");
            LIST_EACH (Variable, variable, node->variables)
                variable->is_broken = true;
        }
        if (node->kind == NODE_BROKEN)
            parser->item->function->is_body_broken = true;
        if (node->kind == NODE_OPEN_SCOPE && parser->depth == MAX_SCOPE_DEPTH + 1) {
            diag_report(parser->diagnostics, RULE_NESTING_LIMIT, node->span,
                        "blocks are nested more than %d deep, which ptxas cannot parse",
                        MAX_SCOPE_DEPTH);
            // Looking a name up can take a step for each open block.
            parser->item->function->is_body_skipped = true;
        }
    }
}

static void place_in_section(Parser *parser, const Node *node)
{
    if (node->kind == NODE_LABEL)
        parser->item->names = build_names(parser, parser->item->names, node->name);
    else if (node->kind == NODE_CLOSE_SCOPE)
        finish_item(parser, node->span.end);
}

// Units

static void publish_findings(Parser *parser)
{
    VECTOR_EACH (Diagnostic *, fault, &parser->faults.found)
        VECTOR_PUSH(parser->diagnostics->arena, &parser->diagnostics->found, *fault);
    if (parser->faults.found.count && parser->attempt.unit)
        recover_mark_broken(parser->attempt.unit);
    for (SyntaxFeature feature = 0; feature < SYNTAX_FEATURE_COUNT; feature++) {
        Node use = {.kind = NODE_FEATURE, .span = parser->attempt.features[feature]};
        if (span_is_empty(use.span) || parser->has_feature[feature])
            continue;
        parser->has_feature[feature] = true;
        use.feature = feature;
        parser->request->visit(parser->request->context, &use);
    }
}

static bool ends_open_item(const Parser *parser, const Node *unit)
{
    return parser->place != TOKEN_IN_MODULE && unit &&
           (opens_item(unit) || unit->kind == NODE_VERSION);
}

// Whether the open body is closed later, as opposed to lacking its '}'. The braces of the rest of
// the module are counted only once.
static bool is_nested(Parser *parser, const Node *unit)
{
    if (parser->place != TOKEN_IN_BODY || unit->kind == NODE_VERSION)
        return false;
    if (!parser->has_counted_braces)
        parser->unclosed_braces =
            parser->depth + 1 + skip_count_braces(parser, parser->position, false);
    parser->has_counted_braces = true;
    if (parser->unclosed_braces <= 0)
        return true;
    parser->unclosed_braces -= parser->depth + 1;
    return false;
}

// Remembers the line on which a unit of a body got its first report.
static void note_damage(Parser *parser, uint32_t first_report)
{
    enum { MOST_LINES = 8 };
    if (parser->place != TOKEN_IN_BODY || parser->diagnostics->found.count == first_report ||
        parser->item->function->damaged_lines.count == MOST_LINES)
        return;
    Spans *lines = &parser->item->function->damaged_lines;
    const char *bytes = parser->scanner.source->bytes;
    uint32_t start = parser->diagnostics->found.items[first_report]->location.span.start;
    Slice indentation = source_indentation(parser->scanner.source, start);
    Span line = {(uint32_t)(indentation.bytes + indentation.length - bytes),
                 start + (uint32_t)strcspn(bytes + start, "\n")};
    VECTOR_PUSH(parser->tree, lines, line);
}

static void parse_unit(Parser *parser, uint32_t first_report)
{
    if (parser_attempt(parser, NULL, 0) != ATTEMPT_PARSED)
        recover_unit(parser);
    note_damage(parser, first_report);
    Node *unit = parser->attempt.unit;
    if (ends_open_item(parser, unit) && is_nested(parser, unit)) {
        refuse_in_body(parser, unit,
                       unit->kind == NODE_SECTION ? ".section" : "the definition of a function");
        skip_nested_item(parser);
        unit = parser->attempt.unit;
    } else if (ends_open_item(parser, unit)) {
        // The unit is parsed again at module level, since the visit takes its tree.
        report_open_item(parser, parser->position);
        return;
    }
    publish_findings(parser);
    assert(parser->attempt.end > parser->position); // or the main loop would never end
    parser->position = parser->attempt.end;
    parser->last_start = parser->history[1].kind;
    if (unit && parser->place == TOKEN_IN_MODULE)
        place_in_module(parser, unit);
    else if (unit && parser->place == TOKEN_IN_BODY)
        place_in_body(parser, unit);
    else if (unit)
        place_in_section(parser, unit);
}

// Takes what shortcuts it can on the way to the next unit.
static bool has_more(Parser *parser)
{
    bool may_shortcut = !parser->request->uses_grammar_only && !parser->renames.by_id.count;
    if (may_shortcut && parser->place == TOKEN_IN_BODY)
        shortcut_statements(parser);
    else if (may_shortcut && parser->place == TOKEN_IN_SECTION)
        shortcut_section_data(parser);
    return scanner_token(&parser->scanner, parser->position).kind != TOKEN_END;
}

static void start(Parser *parser, const ParseRequest *request, TokenKind place)
{
    *parser = (Parser){.request = request,
                       .arena = arena_create_child(request->diagnostics->arena),
                       .tree = request->tree,
                       .names = request->names,
                       .diagnostics = request->diagnostics,
                       .position = request->span.start,
                       .place = place,
                       .faults = {.arena = request->diagnostics->arena, .source = request->source}};
    scanner_start(&parser->scanner, parser->arena, request->diagnostics, request->span);
    parser->renames.illegal.arena = parser->arena;
    parser->scanner.is_template = request->is_template;
}

void syntax_parse_module(const ParseRequest *request)
{
    Parser parser;
    start(&parser, request, TOKEN_IN_MODULE);
    for (;;) {
        uint32_t first_report = request->diagnostics->found.count;
        if (!has_more(&parser))
            break;
        parse_unit(&parser, first_report);
    }
    if (parser.item)
        report_open_item(&parser, parser.position);
    header_accepts(&parser, NULL);
    rename_complete_fixes(&parser);
    arena_destroy(parser.arena);
}

Node *syntax_parse_statements(Arena *arena, Names *names, Slice text)
{
    Arena *scratch = arena_create_child(arena);
    Source *source = source_from_text(scratch, "", text);
    Diagnostics diagnostics = {.arena = scratch, .source = source};
    ParseRequest request = {.source = source,
                            .span = {0, source->size},
                            .names = names,
                            .tree = arena,
                            .diagnostics = &diagnostics,
                            .is_template = true,
                            .uses_grammar_only = true};
    Parser parser;
    start(&parser, &request, TOKEN_IN_BODY);
    Function function = {0};
    parser.item = &(Node){.kind = NODE_FUNCTION, .function = &function};
    parser.tail = &function.body;
    bool is_valid = true;
    while (is_valid && has_more(&parser)) {
        is_valid = parser_attempt(&parser, NULL, 0) == ATTEMPT_PARSED && !parser.faults.found.count;
        Node *unit = is_valid ? parser.attempt.unit : NULL;
        parser.position = parser.attempt.end;
        if (!unit)
            continue;
        is_valid =
            !ends_open_item(&parser, unit) && (unit->kind != NODE_CLOSE_SCOPE || parser.depth);
        if (is_valid)
            place_in_body(&parser, unit);
    }
    is_valid &= !parser.depth && !diagnostics.found.count;
    arena_destroy(scratch);
    return is_valid ? function.body : NULL;
}
