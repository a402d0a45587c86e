// The macros that need code. NV_IF_TARGET and its kin are among them, so that they work without
// the toolkit's headers.
#include <stdlib.h>

#include "base/path.h"
#include "host/cuda/lex.h"
#include "host/cuda/preprocessor.h"

static const struct {
    const char *definition;
    Builtin builtin;
} BUILTINS[] = {
    {"__FILE__", BUILTIN_FILE},
    {"__LINE__", BUILTIN_LINE},
    {"__COUNTER__", BUILTIN_COUNTER},
    {"_Pragma(text)", BUILTIN_PRAGMA},
    {"NV_IF_TARGET(query, yes, ...)", BUILTIN_IF_TARGET},
    {"NV_IF_ELSE_TARGET(query, yes, ...)", BUILTIN_IF_TARGET},
    {"NV_DISPATCH_TARGET(query, code)", BUILTIN_DISPATCH_TARGET},
};

void builtins_define(Preprocessor *pp)
{
    for (size_t i = 0; i < COUNT_OF(BUILTINS); i++) {
        Macro *macro = macro_from_text(pp, BUILTINS[i].definition);
        macro->builtin = BUILTINS[i].builtin;
        VECTOR_PUSH(pp->arena, &pp->builtins, macro);
    }
}

static const Macro *macro_named(Preprocessor *pp, const char *spelling, uint32_t target)
{
    const Name *name = names_find(&pp->files->lexicon.names, slice_of(spelling));
    return name ? macro_of_target(pp, name, target) : NULL;
}

// The number of __CUDA_ARCH__ or a macro like it, as in sm_90; 0 if the target lacks it.
static unsigned long architecture_in(Preprocessor *pp, const char *spelling, uint32_t target)
{
    const Macro *macro = macro_named(pp, spelling, target);
    return macro && macro->length ? strtoul(macro->body->name->text, NULL, 10) / 10 : 0;
}

static bool query_holds(Preprocessor *pp, const char *query, uint32_t target)
{
    const char *digits = strstr(query, "_SM_");
    if (!digits)
        return !strstr(query, "IS_HOST") && !strstr(query, "NO_TARGET");
    char *suffix;
    unsigned long wanted = strtoul(digits + strlen("_SM_"), &suffix, 10);
    if (strstr(query, "PROVIDES"))
        return architecture_in(pp, "__CUDA_ARCH__", target) >= wanted;
    if (*suffix == 'f') {
        unsigned long own = architecture_in(pp, "__CUDA_ARCH_FAMILY_SPECIFIC__", target);
        return own >= wanted && own / 10 == wanted / 10;
    }
    if (*suffix == 'a')
        return macro_named(pp, string_format(pp->scratch, "__CUDA_ARCH_FEAT_SM%lu_ALL", wanted),
                           target);
    return architecture_in(pp, "__CUDA_ARCH__", target) == wanted;
}

// Sets TOKEN_GUARDED in `use` if the query is about the architecture.
static bool decide_query(Preprocessor *pp, CTokens tokens, CToken *use)
{
    if (tokens.count != 1 || !strstr(tokens.items->name->text, "NV_"))
        tokens = expand_list(pp, tokens);
    const char *query = "";
    VECTOR_EACH (CToken, token, &tokens)
        if (token->flags & TOKEN_NAME)
            query = token->name->text;
    bool holds = query_holds(pp, query, pp->target);
    if (!strstr(query, "_SM_"))
        return holds;
    use->flags |= TOKEN_GUARDED;
    for (uint32_t target = 0; target < pp->request->target_count; target++)
        if (pp->unit->targets & target_bit(target) && query_holds(pp, query, target) != holds)
            pp->unit->targets &= ~target_bit(target);
    return holds;
}

// `code`, without its parentheses, as a block.
static CTokens block_of(Preprocessor *pp, CTokens code, CToken use)
{
    code = expand_list(pp, code);
    uint32_t wrapping =
        code.count >= 2 && code.items->word == '(' && VECTOR_LAST(&code)->word == ')';
    CTokens block = {0};
    VECTOR_PUSH(pp->scratch, &block, token_spelt(pp, slice_of("{"), use));
    for (uint32_t i = wrapping; i < code.count - wrapping; i++) {
        code.items[i].flags |= use.flags & TOKEN_GUARDED;
        VECTOR_PUSH(pp->scratch, &block, code.items[i]);
    }
    VECTOR_PUSH(pp->scratch, &block, token_spelt(pp, slice_of("}"), use));
    return block;
}

static CTokens number_of(Preprocessor *pp, uint32_t number, CToken use)
{
    CTokens tokens = {0};
    CToken token = token_spelt(pp, slice_of(string_format(pp->scratch, "%u", number)), use);
    VECTOR_PUSH(pp->scratch, &tokens, token);
    return tokens;
}

// The name without its folder is enough for #include, and the same wherever the run starts.
static CTokens file_name_of(Preprocessor *pp, CToken use)
{
    CTokens tokens = {0};
    const char *name = path_name(pp->unit->files.items[use.file].real_path);
    const char *literal = string_format(pp->scratch, "\"%s\"", strpbrk(name, "\"\\\n") ? "" : name);
    VECTOR_PUSH(pp->scratch, &tokens, token_spelt(pp, slice_of(literal), use));
    return tokens;
}

static CTokens pragma_of(Preprocessor *pp, CTokens argument, CToken use)
{
    CTokens words = {0}, result = {0};
    argument = expand_list(pp, argument);
    if (argument.count != 1 || !slice_starts_with(name_slice(argument.items->name), "\"unroll"))
        return result;
    const Name *literal = argument.items->name;
    const char *text = slice_copy(pp->scratch, (Slice){literal->text + 1, literal->length - 2});
    lex_tokens(&pp->files->lexicon, (Cursor){text, text, text + strlen(text), false}, pp->scratch,
               &words);
    if (pragma_unrolls(words.items, words.count)) {
        use = (CToken){words.items->name, use.offset, use.file, WORD_UNROLL, TOKEN_FROM_MACRO};
        VECTOR_PUSH(pp->scratch, &result, use);
    }
    return result;
}

CTokens builtin_expand(Preprocessor *pp, const Macro *macro, CToken use, const CTokens *arguments,
                       uint32_t count)
{
    switch (macro->builtin) {
    case BUILTIN_FILE:
        return file_name_of(pp, use);
    case BUILTIN_LINE:
        return number_of(pp, source_line(unit_source(pp->unit, &use), use.offset), use);
    case BUILTIN_COUNTER:
        return number_of(pp, pp->counter++, use);
    case BUILTIN_PRAGMA:
        return pragma_of(pp, arguments[0], use);
    case BUILTIN_IF_TARGET: {
        bool holds = decide_query(pp, arguments[0], &use);
        return block_of(pp, arguments[holds ? 1 : 2], use);
    }
    default:
        for (uint32_t i = 0; i + 1 < count; i += 2)
            if (decide_query(pp, arguments[i], &use))
                return block_of(pp, arguments[i + 1], use);
        return (CTokens){0};
    }
}
