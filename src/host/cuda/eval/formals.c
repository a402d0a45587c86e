// Splits the parameter lists of templates and functions, by their shape alone.
#include "host/cuda/eval/index.h"

bool angles_read(const CUnit *unit, uint32_t open, uint32_t end, TokenRange *inside,
                 uint32_t *after)
{
    if (!(*after = skip_angles(unit, open, end)))
        return false;
    *inside = (TokenRange){open + 1, *after - 1};
    // A >> may also close the last argument's own list, and then belongs to that too.
    if (unit->tokens[*after - 1].word == WORD_SHIFT_RIGHT) {
        for (uint32_t at = open + 1; at < inside->end;) {
            bool opens = unit->tokens[at].word == '<' && unit->tokens[at - 1].flags & TOKEN_NAME;
            at = opens ? MAX(skip_angles(unit, at, *after), at + 1) : skip_token(unit, at);
            inside->end += at == *after;
        }
    }
    return true;
}

uint32_t skip_item(const CUnit *unit, uint32_t at, uint32_t end)
{
    return unit->tokens[at].word == '<' ? MAX(skip_angles(unit, at, end), at + 1)
                                        : skip_token(unit, at);
}

uint32_t count_items(const CUnit *unit, TokenRange list)
{
    uint32_t count = 0;
    for (uint32_t at = list.start; at < list.end; at = find_comma(unit, at, list.end) + 1)
        count++;
    return count;
}

// The name is the last one that follows something other than a qualifier or a ::.
static Formal read_formal(const CUnit *unit, TokenRange range)
{
    Formal formal = {.tokens = range};
    bool has_type = false;
    for (uint32_t at = range.start; at < range.end; at = skip_item(unit, at, range.end)) {
        const CToken *token = &unit->tokens[at];
        if (token->word == '=') {
            formal.tokens.end = at;
            formal.initial = (TokenRange){at + 1, range.end};
            break;
        }
        formal.is_pack |= token->word == WORD_ELLIPSIS;
        if (token->word == '(' && (token[1].word == '&' || token[1].word == '*'))
            formal.name = token[2].word == WORD_IDENTIFIER ? token[2].name : NULL;
        if (token->word == WORD_IDENTIFIER) {
            bool is_name = has_type && token[-1].word != WORD_SCOPE &&
                           token[1].word != WORD_SCOPE && token[1].word != '<';
            formal.name = is_name ? token->name : NULL;
        }
        has_type |= token->word != WORD_CONST && token->word != WORD_VOLATILE &&
                    (token->word != WORD_QUALIFIER || token_is(token, "typename"));
    }
    return formal;
}

Formals index_split_formals(const Index *index, TokenRange list)
{
    const CUnit *unit = index->unit;
    Formals formals = {0};
    if (list.end == list.start + 1 && unit->tokens[list.start].word == WORD_VOID)
        return formals;
    for (uint32_t at = list.start, comma; at < list.end; at = comma + 1) {
        comma = find_comma(unit, at, list.end);
        VECTOR_PUSH(unit->arena, &formals, read_formal(unit, (TokenRange){at, comma}));
    }
    return formals;
}

void index_formals(const Index *index, Decl *decl)
{
    if (decl->has_formals)
        return;
    decl->has_formals = true;
    decl->template_formals = index_split_formals(index, decl->header);
    decl->formals = index_split_formals(index, decl->parameters);
}

bool index_tests_formal(const Index *index, Decl *function, uint32_t formal)
{
    enum { MOST_TESTED = 32 };
    const CUnit *unit = index->unit;
    for (uint32_t at = function->body.start;
         !function->has_tested_formals && at < function->body.end; at++) {
        if (unit->tokens[at].word != WORD_IF && unit->tokens[at].word != WORD_SWITCH)
            continue;
        for (uint32_t end = unit_partner(unit, at + 1); at < end; at++)
            for (uint32_t i = 0; i < MIN(function->formals.count, MOST_TESTED); i++)
                function->tested_formals |=
                    (uint32_t)(unit->tokens[at].name == function->formals.items[i].name) << i;
    }
    function->has_tested_formals = true;
    return formal < MOST_TESTED && function->tested_formals >> formal & 1;
}

static uint64_t key_with_formals(const CUnit *unit, uint64_t key, const Formals *formals)
{
    VECTOR_EACH (const Formal, formal, formals) {
        for (const CToken *token = &unit->tokens[formal->tokens.start];
             token < &unit->tokens[formal->tokens.end]; token++)
            if (token->name != formal->name && token->word != WORD_QUALIFIER &&
                token->word != WORD_CLASS)
                key = key_with_number(key, token->name->id);
        key = key_with_number(key, 0);
    }
    return key_with_number(key, 1);
}

uint64_t index_signature(const Index *index, Decl *function)
{
    const CUnit *unit = index->unit;
    index_formals(index, function);
    uint64_t key = key_with_formals(unit, function->is_template, &function->formals);
    for (uint32_t at = function->arguments.start; at < function->arguments.end; at++)
        key = key_with_number(key, unit->tokens[at].name->id);
    key = key_with_number(key, unit->tokens[function->tail.start].word == WORD_CONST);
    return key_with_formals(unit, key, &function->template_formals);
}
