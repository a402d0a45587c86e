// Macro expansion. Expansions wait on a stack, and a macro is off while its own is there. A token
// of a macro's body takes the place of the macro's use; one of an argument keeps its own.
#include "host/cuda/lex.h"
#include "host/cuda/preprocessor.h"

typedef struct {
    const Macro *macro;
    CToken use;
    MacroArguments arguments;
    CTokens *expanded; // for each argument; no items until it is needed
    CTokens result;
    bool is_pasting;     // the next part is pasted onto the last token
    bool last_was_empty; // the last part had no tokens
} Call;

// Gives the expansion up, so that the text after its outermost macro is read as usual.
static void abandon(Preprocessor *pp, CToken use, const char *what, int limit)
{
    if (!pp->is_abandoned)
        gap_report(pp, GAP_LIMIT, unit_locate(pp->unit, &use),
                   "this macro is not expanded: it needs more than %d %s", limit, what);
    pp->is_abandoned = true;
}

static bool charge_tokens(Preprocessor *pp, CToken use, size_t tokens)
{
    pp->steps += tokens;
    pp->expansion_length += tokens;
    if (pp->expansion_length > LONGEST_EXPANSION)
        abandon(pp, use, "tokens", LONGEST_EXPANSION);
    return !pp->is_abandoned;
}

CToken expand_next_unexpanded(Preprocessor *pp)
{
    if (pp->peeked.word) {
        CToken token = pp->peeked;
        pp->peeked.word = WORD_END;
        return token;
    }
    for (; pp->expansions.count; pp->expansions.count--) {
        Expansion *expansion = VECTOR_LAST(&pp->expansions);
        if (expansion->token < expansion->end && !pp->is_abandoned) {
            CToken token = *expansion->token++;
            if (may_be_macro(pp, &token) && pp->names.items[token.name->id].is_expanding)
                token.flags |= TOKEN_PAINTED;
            return token;
        }
        if (!expansion->macro)
            return (CToken){0};
        pp->names.items[expansion->macro->id].is_expanding = false;
    }
    return pp->next_in_file(pp);
}

static void push_expansion(Preprocessor *pp, CTokens tokens, const Name *macro)
{
    Expansion expansion = {tokens.items, tokens.count ? tokens.items + tokens.count : tokens.items,
                           macro};
    VECTOR_PUSH(pp->arena, &pp->expansions, expansion);
    if (macro)
        name_state(pp, macro)->is_expanding = true;
}

CTokens expand_list(Preprocessor *pp, CTokens tokens)
{
    CTokens result = {0};
    if (!tokens.count)
        return result;
    if (pp->depth >= DEEPEST_ARGUMENT) {
        abandon(pp, tokens.items[0], "levels of arguments", DEEPEST_ARGUMENT);
        return result;
    }
    pp->depth++;
    push_expansion(pp, tokens, NULL);
    VECTOR_RESERVE(pp->scratch, &result, tokens.count);
    for (CToken token; (token = expand_next(pp)).word;)
        VECTOR_PUSH(pp->scratch, &result, token);
    assert(!VECTOR_LAST(&pp->expansions)->macro);
    pp->expansions.count--;
    pp->depth--;
    return result;
}

void expand_release_scratch(Preprocessor *pp)
{
    if (pp->expansions.count || pp->depth)
        return;
    arena_reset(pp->scratch);
    pp->expansion_length = 0;
    pp->is_abandoned = false;
}

// Reads up to the closing parenthesis. Returns false if there is none.
static bool read_arguments(Preprocessor *pp, Call *call)
{
    const Macro *macro = call->macro;
    VECTOR_PUSH(pp->scratch, &call->arguments, (CTokens){0});
    for (uint32_t depth = 0;;) {
        CToken token = expand_next_unexpanded(pp);
        if (!token.word && !pp->is_abandoned && !pp->is_stopped && !pp->expansions.count)
            gap_report(pp, GAP_LIMIT, unit_locate(pp->unit, &call->use),
                       "the rest of the source is not read: this macro's arguments never end");
        if (!token.word || !charge_tokens(pp, call->use, 1))
            return false;
        if (token.word == ')' && !depth)
            break;
        depth += (token.word == '(') - (token.word == ')');
        bool is_in_rest = macro->is_variadic && call->arguments.count == macro->parameter_count;
        if (token.word == ',' && !depth && !is_in_rest)
            VECTOR_PUSH(pp->scratch, &call->arguments, (CTokens){0});
        else
            VECTOR_PUSH(pp->scratch, VECTOR_LAST(&call->arguments), token);
    }
    VECTOR_RESERVE(pp->scratch, &call->arguments, macro->parameter_count);
    call->expanded = ARENA_NEW_ARRAY(pp->scratch, CTokens, macro->parameter_count);
    return charge_tokens(pp, call->use, macro->parameter_count);
}

static CTokens expanded_argument(Preprocessor *pp, Call *call, uint32_t index)
{
    if (!call->expanded[index].items)
        call->expanded[index] = expand_list(pp, call->arguments.items[index]);
    return call->expanded[index];
}

// Long spellings count as many tokens, or # and ## could double one without end.
static CToken make_token(Preprocessor *pp, const Call *call, Text *spelling)
{
    if (!charge_tokens(pp, call->use, spelling->length))
        return (CToken){0};
    return token_from_text(pp, (Slice){text_string(spelling), spelling->length}, call->use);
}

static CToken stringify(Preprocessor *pp, const Call *call, CTokens argument)
{
    Text text = {.arena = pp->scratch};
    text_append_char(&text, '"');
    for (uint32_t i = 0; i < argument.count && text.length <= LONGEST_EXPANSION; i++) {
        const CToken *token = &argument.items[i];
        bool is_literal = token->word == WORD_STRING || token->word == WORD_CHARACTER;
        if (i && token->flags & TOKEN_SPACED)
            text_append_char(&text, ' ');
        for (const char *at = token->name->text; *at; at++) {
            size_t splice = lex_splice_length(at);
            if (splice)
                at += splice - 1;
            else if (is_literal && (*at == '"' || *at == '\\'))
                text_format(&text, "\\%c", *at);
            else
                text_append_char(&text, *at);
        }
    }
    text_append_char(&text, '"');
    return make_token(pp, call, &text);
}

// Tokens that do not make one stay apart, as tolerant compilers leave them.
static bool paste(Preprocessor *pp, const Call *call, CToken *left, const CToken *right)
{
    Text text = {.arena = pp->scratch};
    text_append(&text, name_slice(left->name));
    text_append(&text, name_slice(right->name));
    CToken pasted = make_token(pp, call, &text);
    if (!pasted.word)
        return false;
    pasted.flags |= left->flags & TOKEN_SPACED;
    *left = pasted;
    return true;
}

static void append_part(Preprocessor *pp, Call *call, const CToken *tokens, uint32_t count,
                        uint8_t spacing)
{
    bool pastes = call->is_pasting && !call->last_was_empty && call->result.count;
    call->last_was_empty = !count && (!call->is_pasting || call->last_was_empty);
    call->is_pasting = false;
    if (!count || !charge_tokens(pp, call->use, count))
        return;
    uint32_t first = pastes && paste(pp, call, VECTOR_LAST(&call->result), tokens);
    VECTOR_RESERVE(pp->scratch, &call->result, (size_t)call->result.count + count);
    for (uint32_t i = first; i < count; i++) {
        CToken token = tokens[i];
        if (!i)
            token.flags = (token.flags & ~TOKEN_SPACED) | (pastes ? 0 : spacing);
        token.flags |= call->use.flags & TOKEN_GUARDED;
        call->result.items[call->result.count++] = token;
    }
}

static bool is_long_block_without_asm(CTokens tokens)
{
    enum { LONG_BLOCK = 100 };
    bool has_brace = false;
    VECTOR_EACH (const CToken, token, &tokens) {
        if (token->word == WORD_ASM)
            return false;
        has_brace |= token->word == '{';
    }
    return has_brace && tokens.count > LONG_BLOCK;
}

// Nested dispatch macros make thousands of copies of a lambda. In a long expansion, one will do.
static bool is_redundant_copy(const Preprocessor *pp, const Call *call, uint32_t index)
{
    return call->expanded[index].items && pp->expansion_length > LONGEST_EXPANSION / 100 &&
           is_long_block_without_asm(call->expanded[index]);
}

static void append_argument(Preprocessor *pp, Call *call, uint32_t at, uint8_t spacing)
{
    const Macro *macro = call->macro;
    uint32_t index = macro->parameter_at[at] - 1;
    bool is_pasted =
        call->is_pasting || (at + 1 < macro->length && macro->body[at + 1].word == WORD_PASTE);
    CTokens tokens = is_pasted                            ? call->arguments.items[index]
                     : is_redundant_copy(pp, call, index) ? (CTokens){0}
                                                          : expanded_argument(pp, call, index);
    // In `, ## __VA_ARGS__` the comma goes with the arguments.
    if (call->is_pasting && macro->is_variadic && index + 1 == macro->parameter_count && at >= 2 &&
        macro->body[at - 2].word == ',' && call->result.count) {
        call->is_pasting = false;
        call->result.count -= !tokens.count;
        spacing = tokens.count ? tokens.items->flags & TOKEN_SPACED : 0;
    }
    append_part(pp, call, tokens.items, tokens.count, spacing);
}

// The index of the parenthesis that closes the one at `open`, or else the body's length.
static uint32_t closing_in_body(const Macro *macro, uint32_t open)
{
    uint32_t at = open;
    for (int depth = 0; at < macro->length; at++)
        if ((depth += (macro->body[at].word == '(') - (macro->body[at].word == ')')) <= 0)
            break;
    return at;
}

static void substitute(Preprocessor *pp, Call *call)
{
    const Macro *macro = call->macro;
    uint32_t option_end = UINT32_MAX;
    VECTOR_RESERVE(pp->scratch, &call->result, macro->length);
    for (uint32_t i = 0; i < macro->length && charge_tokens(pp, call->use, 1); i++) {
        CToken token = macro->body[i];
        uint8_t spacing = (i ? token.flags : call->use.flags) & TOKEN_SPACED;
        if (i == option_end) {
            option_end = UINT32_MAX;
        } else if (token.word == WORD_PASTE) {
            call->is_pasting = true;
        } else if (macro->parameter_at[i]) {
            append_argument(pp, call, i, spacing);
        } else if (token.word == '#' && i + 1 < macro->length && macro->parameter_at[i + 1]) {
            token = stringify(pp, call, call->arguments.items[macro->parameter_at[++i] - 1]);
            append_part(pp, call, &token, token.word != WORD_END, spacing);
        } else if (token.word == WORD_VA_OPT && macro->is_variadic && option_end == UINT32_MAX) {
            option_end = closing_in_body(macro, ++i);
            if (!expanded_argument(pp, call, macro->parameter_count - 1).count) {
                append_part(pp, call, NULL, 0, spacing);
                i = option_end - 1;
            }
        } else {
            token.offset = call->use.offset;
            token.file = call->use.file;
            token.flags |= TOKEN_FROM_MACRO;
            append_part(pp, call, &token, 1, spacing);
        }
    }
}

// Text that depends on the target is the same only for targets that define the macro alike.
static void keep_targets_alike(Preprocessor *pp, const Name *name, const Macro *macro)
{
    for (uint32_t target = 0; target < pp->request->target_count; target++)
        if (!macro_equals(macro, macro_of_target(pp, name, target)))
            pp->unit->targets &= ~target_bit(target);
}

// Returns false if `use` stands for itself.
static bool begin_expansion(Preprocessor *pp, CToken use)
{
    NameState state = pp->names.items[use.name->id];
    const Macro *macro = macro_find(pp, use.name);
    if (state.is_per_target && !pp->condition)
        keep_targets_alike(pp, use.name, macro);
    if (!macro || state.is_expanding || (macro->is_assumed && !pp->condition))
        return false;
    use.flags |= state.is_guarded ? TOKEN_GUARDED : 0;
    Call call = {.macro = macro, .use = use};
    if (macro->is_function) {
        // Reading on may run directives, which must not free `scratch`.
        pp->depth++;
        CToken next = expand_next_unexpanded(pp);
        bool is_complete = next.word == '(' && read_arguments(pp, &call);
        pp->depth--;
        if (next.word != '(')
            pp->peeked = next;
        if (!is_complete)
            return false;
    }
    if (state.has_asm && !pp->reads_macro_bodies)
        ((Macro *)macro)->used_in = pp->reading;
    if (macro->builtin)
        call.result = macro->builtin(pp, use, call.arguments);
    else
        substitute(pp, &call);
    charge_tokens(pp, use, 1);
    push_expansion(pp, call.result, use.name);
    return true;
}

CToken expand_next(Preprocessor *pp)
{
    for (;;) {
        CToken token = expand_next_unexpanded(pp);
        if (pp->condition && token.flags & TOKEN_NAME)
            pp->see_name(pp, &token);
        if (!may_be_macro(pp, &token) || token.flags & TOKEN_PAINTED)
            return token;
        expand_release_scratch(pp);
        if (pp->steps > MOST_STEPS || !begin_expansion(pp, token))
            return token;
    }
}
