// The macros that need code. NV_IF_TARGET and its kin are among them, so that they work without
// the toolkit's headers.
#include <stdlib.h>

#include "base/path.h"
#include "host/cuda/lex.h"
#include "host/cuda/preprocessor.h"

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
    VECTOR_PUSH(pp->scratch, &block, token_from_text(pp, slice_of("{"), use));
    for (uint32_t i = wrapping; i < code.count - wrapping; i++) {
        code.items[i].flags |= use.flags & TOKEN_GUARDED;
        VECTOR_PUSH(pp->scratch, &block, code.items[i]);
    }
    VECTOR_PUSH(pp->scratch, &block, token_from_text(pp, slice_of("}"), use));
    return block;
}

static CTokens one_token(Preprocessor *pp, const char *spelling, CToken use)
{
    CToken token = token_from_text(pp, slice_of(spelling), use);
    return (CTokens){arena_copy(pp->scratch, &token, sizeof token), 1, 1};
}

// The name without its folder is enough for #include, and the same wherever the run starts.
static CTokens expand_file(Preprocessor *pp, CToken use, MacroArguments arguments)
{
    (void)arguments;
    const char *name = path_name(pp->unit->files.items[use.file].real_path);
    return one_token(pp, string_format(pp->scratch, "\"%s\"", strpbrk(name, "\"\\\n") ? "" : name),
                     use);
}

static CTokens expand_line(Preprocessor *pp, CToken use, MacroArguments arguments)
{
    (void)arguments;
    uint32_t line = source_line(unit_source(pp->unit, &use), use.offset);
    return one_token(pp, string_format(pp->scratch, "%u", line), use);
}

static CTokens expand_counter(Preprocessor *pp, CToken use, MacroArguments arguments)
{
    (void)arguments;
    return one_token(pp, string_format(pp->scratch, "%u", pp->counter++), use);
}

static CTokens expand_pragma(Preprocessor *pp, CToken use, MacroArguments arguments)
{
    CTokens words = {0}, result = {0};
    CTokens argument = expand_list(pp, arguments.items[0]);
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

static CTokens expand_if_target(Preprocessor *pp, CToken use, MacroArguments arguments)
{
    bool holds = decide_query(pp, arguments.items[0], &use);
    return block_of(pp, arguments.items[holds ? 1 : 2], use);
}

static CTokens expand_dispatch(Preprocessor *pp, CToken use, MacroArguments arguments)
{
    for (uint32_t i = 0; i + 1 < arguments.count; i += 2)
        if (decide_query(pp, arguments.items[i], &use))
            return block_of(pp, arguments.items[i + 1], use);
    return (CTokens){0};
}

void builtins_define(Preprocessor *pp)
{
    static const struct {
        const char *definition;
        Builtin *expand;
    } BUILTINS[] = {
        {"__FILE__", expand_file},
        {"__LINE__", expand_line},
        {"__COUNTER__", expand_counter},
        {"_Pragma(text)", expand_pragma},
        {"NV_IF_TARGET(query, yes, ...)", expand_if_target},
        {"NV_IF_ELSE_TARGET(query, yes, ...)", expand_if_target},
        {"NV_DISPATCH_TARGET(query, code)", expand_dispatch},
    };
    for (size_t i = 0; i < COUNT_OF(BUILTINS); i++) {
        Macro *macro = macro_from_text(pp, BUILTINS[i].definition);
        macro->builtin = BUILTINS[i].expand;
        VECTOR_PUSH(pp->arena, &pp->builtins, macro);
    }
}
