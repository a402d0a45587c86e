// Looks things up in a scanned unit: names in their scopes, the function that a call names, and the
// place of a token in its file.
#include "host/cuda/scan.h"

// Longer template arguments are taken for a comparison, which keeps the scan linear.
enum { LONGEST_TEMPLATE_ARGUMENTS = 2000 };

CScope *scope_create(CUnit *unit, const CScope *parent)
{
    CScope *scope = ARENA_NEW(unit->arena, CScope);
    scope->parent = parent;
    scope->id = unit->scope_count++;
    if (parent) {
        scope->is_local = parent->is_local;
        scope->is_template = parent->is_template;
        scope->is_internal = parent->is_internal;
    }
    return scope;
}

static uint64_t key_of(const CScope *scope, const Name *name)
{
    return (uint64_t)scope->id << 32 | name->id;
}

CDeclaration *scope_find(const CUnit *unit, const CScope *scope, const Name *name)
{
    return map_find(&unit->declarations, key_of(scope, name));
}

CDeclaration *scope_declare(CUnit *unit, const CScope *scope, uint32_t token, CDeclarationKind kind)
{
    CDeclaration *declaration = ARENA_NEW(unit->arena, CDeclaration);
    *declaration = (CDeclaration){.kind = kind, .token = token, .scope = scope};
    void **slot =
        map_slot(unit->arena, &unit->declarations, key_of(scope, unit->tokens[token].name));
    if (*slot)
        ((CDeclaration *)*slot)->kind = DECLARED_OPAQUE;
    else
        *slot = declaration;
    return declaration;
}

const CDeclaration *unit_lookup(const CUnit *unit, const CScope *scope, const Name *name,
                                uint32_t use)
{
    for (; scope; scope = scope->parent) {
        const CDeclaration *declaration = scope_find(unit, scope, name);
        if (declaration && (declaration->token < use || scope->is_class))
            return declaration;
        if (scope->is_opaque)
            break;
    }
    return NULL;
}

uint32_t skip_angles(const CUnit *unit, uint32_t open, uint32_t end)
{
    int depth = 1;
    uint32_t at = open + 1;
    for (int steps = 0; at < end && steps < LONGEST_TEMPLATE_ARGUMENTS; steps++) {
        const CToken *token = &unit->tokens[at];
        if (token->word == ';' || (token->word == '{' && token[-1].word == ')'))
            break;
        depth += token->word == '<' && token[-1].flags & TOKEN_NAME;
        depth -= token->word == '>' ? 1 : token->word == WORD_SHIFT_RIGHT ? 2 : 0;
        at = skip_token(unit, at);
        if (depth <= 0)
            return at;
    }
    return 0;
}

uint32_t find_comma(const CUnit *unit, uint32_t at, uint32_t end)
{
    while (at < end && unit->tokens[at].word != ',') {
        uint32_t after = unit->tokens[at].word == '<' ? skip_angles(unit, at, end) : 0;
        at = after ? after : skip_token(unit, at);
    }
    return MIN(at, end);
}

uint32_t find_word(const CUnit *unit, TokenRange range, uint8_t word)
{
    while (range.start < range.end && unit->tokens[range.start].word != word)
        range.start = skip_token(unit, range.start);
    return MIN(range.start, range.end);
}

// A macro of a missing header may stand before a statement, or in the place of a loop's head.
uint32_t find_statement_end(const CUnit *unit, TokenRange range)
{
    for (uint32_t at = range.start; at < range.end; at = skip_token(unit, at)) {
        const CToken *token = &unit->tokens[at];
        if (token->word == ';')
            return at;
        if (at == range.start)
            continue;
        if (token->word == WORD_FOR || token->word == WORD_IF || token->word == WORD_WHILE ||
            token->word == WORD_ASM)
            return at;
        if (token->word == '{' && token[-1].word == ')')
            return MIN(skip_token(unit, at), range.end);
    }
    return range.end;
}

static uint32_t count_items(const CUnit *unit, TokenRange list)
{
    if (list.end == list.start + 1 && unit->tokens[list.start].word == WORD_VOID)
        return 0;
    uint32_t count = 0;
    for (uint32_t at = list.start; at < list.end; at = find_comma(unit, at, list.end) + 1)
        count++;
    return count;
}

static bool encloses(const CScope *outer, const CScope *scope)
{
    while (scope && scope != outer)
        scope = scope->parent;
    return scope || !outer->parent;
}

// Whether the way that the call names the function can lead to it.
static bool is_reached_by(const CUnit *unit, const CFunction *function, const CCall *call)
{
    const CScope *home = function->scope;
    while (home->parent && !home->name)
        home = home->parent;
    const CToken *before = &unit->tokens[call->token - (call->token > 0)];
    if (before->word == '.' || before->word == WORD_ARROW)
        return home->is_class;
    if (before->word == WORD_SCOPE && call->token >= 2 && before[-1].word == WORD_IDENTIFIER)
        return before[-1].name == home->name;
    const CDeclaration *nearer = unit_lookup(unit, call->scope, function->name, call->token);
    return encloses(home, call->scope) && !(nearer && nearer->scope->is_local);
}

CFunction *unit_callee(const CUnit *unit, const CCall *call)
{
    CFunction *function = map_find(&unit->functions_by_name, unit->tokens[call->token].name->id);
    if (!function || function->is_overloaded || !is_reached_by(unit, function, call))
        return NULL;
    uint32_t given = count_items(unit, inside(unit, call->open));
    return given == count_items(unit, function->parameters) ? function : NULL;
}

static bool line_has_any(const char *text, const char *place, const char *words)
{
    enum { REACH = 200 };
    const char *at = place;
    while (at > text && at[-1] != '\n' && place - at < REACH)
        at--;
    for (; at < place; at++)
        WORDS_EACH (word, words)
            if (strncmp(at, word.bytes, word.length) == 0)
                return true;
    return false;
}

bool unit_headers_mention(const CUnit *unit, const char *name, const char *after)
{
    size_t length = strlen(name);
    VECTOR_EACH (const UnitFile, file, &unit->files) {
        const char *text = file->source->bytes;
        for (const char *at = text; !file->is_read && (at = strstr(at, name)); at++)
            if ((at == text || !ascii_is_in_name(at[-1])) && !ascii_is_in_name(at[length]) &&
                (!after || line_has_any(text, at, after)))
                return true;
    }
    return false;
}

Source *unit_source(const CUnit *unit, const CToken *token)
{
    return unit->files.items[token->file].source;
}

Location unit_locate(const CUnit *unit, const CToken *token)
{
    Source *source = unit_source(unit, token);
    uint32_t end = token->flags & TOKEN_FROM_MACRO
                       ? (uint32_t)(ascii_skip_name(source->bytes + token->offset) - source->bytes)
                       : MIN(token->offset + token->name->length, source->size);
    return (Location){source, {token->offset, end}};
}

Location unit_locate_range(const CUnit *unit, TokenRange range)
{
    Location first = unit_locate(unit, &unit->tokens[range.start]);
    Location last = unit_locate(unit, &unit->tokens[MAX(range.end, range.start + 1) - 1]);
    if (last.source == first.source && last.span.end > first.span.end)
        first.span.end = last.span.end;
    return first;
}

const char *unit_spell(const CUnit *unit, Arena *arena, TokenRange range)
{
    Text text = {.arena = arena};
    for (uint32_t i = range.start; i < range.end; i++) {
        if (i > range.start && unit->tokens[i].flags & TOKEN_SPACED)
            text_append_char(&text, ' ');
        text_append(&text, name_slice(unit->tokens[i].name));
    }
    return text_string(&text);
}
