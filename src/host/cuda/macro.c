// Parses the definition of a macro, and finds the one that a name has for a target.
#include "host/cuda/lex.h"
#include "host/cuda/preprocessor.h"

// Numbers the parameters from 1, by the ids of their names. Returns where the body starts, or 0.
static uint32_t parse_parameters(Arena *arena, Macro *macro, const CToken *tokens, uint32_t count,
                                 Map *numbers)
{
    for (uint32_t i = 2; i < count; i++) {
        const CToken *token = &tokens[i];
        if (token->word == ')')
            return i + 1;
        if (token->flags & TOKEN_NAME) {
            macro->parameter_count++;
            *map_slot(arena, numbers, token->name->id) =
                arena_copy(arena, &macro->parameter_count, sizeof(uint32_t));
        } else if (token->word == WORD_ELLIPSIS) {
            macro->is_variadic = true;
            macro->parameter_count += !(token[-1].flags & TOKEN_NAME);
        }
    }
    return 0;
}

Macro *macro_parse(Files *files, Arena *arena, const CToken *tokens, uint32_t count)
{
    if (!count || !(tokens[0].flags & TOKEN_NAME))
        return NULL;
    Macro *macro = ARENA_NEW(arena, Macro);
    macro->name = tokens[0].name;
    macro->serial = ++files->macro_count;
    macro->is_function = count > 1 && tokens[1].word == '(' && !(tokens[1].flags & TOKEN_SPACED);
    Map numbers = {0};
    uint32_t start =
        macro->is_function ? parse_parameters(arena, macro, tokens, count, &numbers) : 1;
    if (!start)
        return NULL;
    macro->body = tokens + start;
    macro->length = count - start;
    uint32_t *parameter_at = ARENA_NEW_ARRAY(arena, uint32_t, macro->length);
    for (uint32_t i = 0; macro->parameter_count && i < macro->length; i++) {
        const uint32_t *number = map_find(&numbers, macro->body[i].name->id);
        if (number)
            parameter_at[i] = *number;
        else if (macro->is_variadic && macro->body[i].word == WORD_VA_ARGS)
            parameter_at[i] = macro->parameter_count;
    }
    macro->parameter_at = parameter_at;
    return macro;
}

Macro *macro_from_text(Preprocessor *pp, const char *definition)
{
    CTokens tokens = {0};
    Cursor cursor = {definition, definition, definition + strlen(definition), false};
    lex_tokens(&pp->files->lexicon, cursor, pp->arena, &tokens);
    return macro_parse(pp->files, pp->arena, tokens.items, tokens.count);
}

const Macro *macro_of_target(const Preprocessor *pp, const Name *name, uint32_t target)
{
    VECTOR_EACH (const Macro *, macro, &pp->target_macros[target])
        if ((*macro)->name == name)
            return *macro;
    return NULL;
}

const Macro *macro_find(const Preprocessor *pp, const Name *name)
{
    if (name->id >= pp->names.capacity)
        return NULL;
    const NameState *state = &pp->names.items[name->id];
    return state->is_per_target ? macro_of_target(pp, name, pp->target) : state->macro;
}

bool macro_equals(const Macro *a, const Macro *b)
{
    if (!a || !b)
        return a == b;
    for (uint32_t i = 0; i < a->length && i < b->length; i++)
        if (a->body[i].name != b->body[i].name)
            return false;
    return a->length == b->length;
}
