// Names with characters that PTX does not allow. Each is reported once, where it is declared, and
// from then on is read as a legal name.
#include "syntax/build.h"
#include "syntax/bytes.h"
#include "syntax/recover.h"

static bool is_delimiter(char byte)
{
    return !byte || strchr(" \t\r\n\f,;:()[]{}<>=+|!\"/*&", byte);
}

// What its author took for one name. It may hold the `::` of C++.
static Span run_from(const Parser *parser, uint32_t start)
{
    const char *bytes = parser->scanner.source->bytes;
    uint32_t end = start;
    for (;;) {
        while (end < parser->scanner.end && !is_delimiter(bytes[end]))
            end++;
        if (end == start || end + 2 >= parser->scanner.end || bytes[end] != ':' ||
            bytes[end + 1] != ':')
            return (Span){start, end};
        end += 2;
    }
}

static const char *legal_name(const SyntaxError *error, Slice illegal)
{
    Text name = {.arena = error->arena};
    if (ascii_is_digit(*illegal.bytes))
        text_append_char(&name, '_');
    for (size_t i = 0; i < illegal.length; i++) {
        char byte = illegal.bytes[i];
        if (is_follower(byte) || (byte == '%' && !i))
            text_append_char(&name, byte);
        else if ((unsigned char)byte >= 0x80)
            text_format(&name, "x%02x", (unsigned char)byte);
        else
            text_append_char(&name, i ? '_' : '$');
    }
    while (name.length < 2 || slice_equals(text_slice(&name), illegal) ||
           names_find(error->parser->names, text_slice(&name)))
        text_append_char(&name, '_');
    return text_string(&name);
}

static const char *fault_of(Arena *arena, Slice name)
{
    for (size_t i = 0; i < name.length; i++) {
        char byte = name.bytes[i];
        if ((unsigned char)byte >= 0x80)
            return "a name may hold only ASCII characters";
        if (!is_follower(byte) && (i || byte != '%'))
            return string_format(arena, "a name may not %s '%c'", i ? "hold" : "start with", byte);
    }
    if (ascii_is_digit(*name.bytes))
        return "a name may not start with a digit";
    return name.length == 1 ? "it needs at least one more character" : "it is a reserved word";
}

static bool precedes_declared_name(const SyntaxError *error, TokenKind kind)
{
    if (error_is_in_instruction(error) || error->parser->place == TOKEN_IN_SECTION)
        return false;
    return kind == TOKEN_TYPE || kind == TOKEN_ENTRY || kind == TOKEN_FUNC ||
           kind == TOKEN_CLOSE_PAREN || kind == TOKEN_COMMA || kind == TOKEN_INTEGER;
}

// The index of the token that starts the run in which the grammar failed.
static int find_run(const SyntaxError *error)
{
    const Token *tokens = error->tokens;
    const char *bytes = error->parser->scanner.source->bytes;
    int index = error->count - 1;
    while (index && tokens[index - 1].span.end == tokens[index].span.start) {
        Token before = tokens[index - 1];
        bool is_scope = before.kind == TOKEN_COLON && bytes[before.span.end] == ':';
        if (!is_scope && (is_delimiter(bytes[before.span.start]) || token_has_dot(before)))
            break;
        index--;
    }
    return index;
}

void propose_rename(const SyntaxError *error, Repairs *repairs)
{
    Parser *parser = error->parser;
    int index = find_run(error);
    Token start = error->tokens[index];
    Span run = run_from(parser, start.span.start);
    if (span_is_empty(run) || (start.kind == TOKEN_NAME && run.end == start.span.end))
        return;
    Token after = scanner_token(&parser->scanner, run.end);
    bool is_label = start.span.start == error->first.span.start && after.kind == TOKEN_COLON &&
                    parser->place != TOKEN_IN_MODULE;
    bool is_bare_number =
        token_is_number(start.kind) && run.end == start.span.end && *start.text.bytes != 'W';
    bool is_declared = index && !is_bare_number && token_is_sign(after.kind) &&
                       precedes_declared_name(error, error->tokens[index - 1].kind);
    bool is_known_word =
        token_is_keyword(start.kind) || start.kind == TOKEN_TYPE || start.kind == TOKEN_SPACE;
    if (!is_label && (!is_declared || (is_known_word && run.end == start.span.end)))
        return;

    Slice illegal = source_slice(parser->scanner.source, run);
    const char *legal = legal_name(error, illegal);
    // A label is private to its function, but other code may look up a symbol.
    TokenRepair *repair = repair_add(
        error, repairs, is_label && !is_bare_number ? REPAIR_CERTAIN : REPAIR_LIKELY, run,
        "%.*s cannot be a name: %s", SLICE_ARGS(illegal), fault_of(error->arena, illegal));
    repair->rule = RULE_INVALID_NAME;
    repair_patch(error, repair, run, TOKEN_NAME, legal);
    // Where a number or a reserved word occurs again, it most likely means itself.
    bool is_one_token = run.end == start.span.end;
    if (!is_one_token || token_is_name(start.kind) || start.kind == TOKEN_WORD)
        repair->title = string_format(error->arena, "rename it to %s", legal);
}

void rename_register(Parser *parser, const TokenRepair *repair, Fix *fix)
{
    Renames *renames = &parser->renames;
    if (!fix)
        return;
    const Name *illegal =
        names_intern(&renames->illegal, source_slice(parser->scanner.source, repair->span));
    VECTOR_RESERVE(parser->arena, &renames->by_id, renames->illegal.count);
    renames->by_id.count = renames->illegal.count;
    const Name *legal = names_intern(parser->names, slice_of(repair->patches.items->text));
    renames->by_id.items[illegal->id] = (Rename){legal, repair->span.start, fix};
}

const Rename *rename_token(Parser *parser, Token *token)
{
    const Renames *renames = &parser->renames;
    const char *bytes = parser->scanner.source->bytes;
    uint32_t start = token->span.start;
    // Only a guard's '@' is not set off from the name that follows it.
    bool follows_guard =
        start && bytes[start - 1] == '@' && (start == 1 || is_delimiter(bytes[start - 2]));
    if (!renames->by_id.count || (start && !is_delimiter(bytes[start - 1]) && !follows_guard))
        return NULL;
    Span run = run_from(parser, start);
    const Name *illegal = names_find(&renames->illegal, source_slice(parser->scanner.source, run));
    const Rename *rename = illegal ? &renames->by_id.items[illegal->id] : NULL;
    if (!rename || !rename->legal)
        return NULL;
    *token = (Token){TOKEN_NAME, run, name_slice(rename->legal)};
    return rename;
}

// Finds the next illegal name within `rest`, and takes all up to its end off `rest`.
static const Rename *next_occurrence(Parser *parser, Span *rest, Span *found)
{
    while (rest->start < rest->end) {
        Token token = scanner_token(&parser->scanner, rest->start);
        const Rename *rename = token.span.start < rest->end ? rename_token(parser, &token) : NULL;
        rest->start = token.span.end;
        *found = token.span;
        if (rename)
            return rename;
    }
    return NULL;
}

void rename_mark_early_uses(Parser *parser, Function *function)
{
    if (!parser->renames.by_id.count)
        return;
    LIST_EACH (Node, node, function->body) {
        Span rest = node->span, found;
        const Rename *rename;
        while (node->kind == NODE_INSTRUCTION && (rename = next_occurrence(parser, &rest, &found)))
            if (rename->known_since > found.start) {
                node->kind = NODE_BROKEN;
                function->is_body_broken = true;
            }
    }
}

// Whether a use of an illegal name, above its declaration, is the cause of `diagnostic`.
static bool is_early_use(Parser *parser, const Diagnostic *diagnostic)
{
    enum { LONGEST_NAME = 1024 };
    const char *bytes = parser->scanner.source->bytes;
    uint32_t fault = diagnostic->location.span.start, start = fault;
    while (start && fault - start < LONGEST_NAME && !is_delimiter(bytes[start - 1]))
        start--;
    return diagnostic->rule == RULE_SYNTAX && start >= parser->request->span.start &&
           rename_token(parser, &(Token){.span = span_at(start)});
}

void rename_complete_fixes(Parser *parser)
{
    if (!parser->renames.by_id.count)
        return;
    Diagnostics *diagnostics = parser->diagnostics;
    VECTOR_FILTER(Diagnostic *const, diagnostic, &diagnostics->found,
                  !is_early_use(parser, *diagnostic));
    Span rest = parser->request->span, found;
    const Rename *rename;
    while ((rename = next_occurrence(parser, &rest, &found)))
        fix_replace(rename->fix, found, rename->legal->text);
}
