// The conditions of #if and its kin: their value, which other targets share it, and which unknown
// macros would change it.
#include <inttypes.h>

#include "cuda/expression.h"
#include "cuda/preprocessor.h"

enum { MOST_UNKNOWNS = 8, MOST_GUESSES = 12 };

typedef struct Condition {
    bool depends_on_target;
    bool tests_architecture; // and not merely that this is device code
    const Name *unknowns[MOST_UNKNOWNS];
    uint32_t unknown_count;
    CTokens expanded;
} Condition;

static CToken truth(Preprocessor *pp, bool value, CToken use)
{
    use.name = pp->files->lexicon.punctuators[value ? '1' : '0'];
    use.word = WORD_NUMBER;
    use.flags = TOKEN_FROM_MACRO;
    return use;
}

static void note_unknown(Condition *condition, const Name *name)
{
    for (uint32_t i = 0; i < condition->unknown_count; i++)
        if (condition->unknowns[i] == name)
            return;
    if (condition->unknown_count < MOST_UNKNOWNS)
        condition->unknowns[condition->unknown_count++] = name;
}

static void note_name(Preprocessor *pp, const CToken *token, bool is_value_used)
{
    Condition *condition = pp->condition;
    const NameState *state = name_state(pp, token->name);
    condition->depends_on_target |= state->is_per_target;
    if (state->is_guarded ||
        (state->is_per_target &&
         (is_value_used || !string_equals(token->name->text, "__CUDA_ARCH__"))))
        condition->tests_architecture = true;
    if (!state->macro && !state->is_per_target && !state->is_accounted &&
        token->word == WORD_IDENTIFIER)
        note_unknown(condition, token->name);
}

static bool is_defined(Preprocessor *pp, const CToken *token)
{
    if (!(token->flags & TOKEN_NAME))
        return false;
    note_name(pp, token, false);
    return token->word == WORD_HAS_INCLUDE || macro_find(pp, token->name);
}

// One token, or what a pair of parentheses holds.
static CTokens read_operand(Preprocessor *pp)
{
    CTokens operand = {0};
    CToken token = expand_next_unexpanded(pp);
    if (token.word == '(')
        while ((token = expand_next_unexpanded(pp)).word && token.word != ')')
            VECTOR_PUSH(pp->scratch, &operand, token);
    else if (token.word)
        VECTOR_PUSH(pp->scratch, &operand, token);
    return operand;
}

void condition_see_name(Preprocessor *pp, CToken *token)
{
    if (token->word == WORD_DEFINED) {
        CTokens operand = read_operand(pp);
        *token = truth(pp, operand.count && is_defined(pp, operand.items), *token);
    } else if (token->word == WORD_HAS_INCLUDE) {
        *token = truth(pp, include_exists(pp, read_operand(pp)), *token);
    } else {
        note_name(pp, token, true);
    }
}

// A name that is left counts as 0, with its arguments if it has any.
static void replace_names(Preprocessor *pp, CTokens *tokens)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < tokens->count; i++) {
        CToken token = tokens->items[i];
        if (token.flags & TOKEN_NAME && token.word != '!' && token.word != WORD_AND &&
            token.word != WORD_OR && token.word != WORD_NOT_EQUAL) {
            token = truth(pp, token.word == WORD_TRUE, token);
            for (int depth = 0;
                 i + 1 < tokens->count && (depth || tokens->items[i + 1].word == '('); i++)
                depth += (tokens->items[i + 1].word == '(') - (tokens->items[i + 1].word == ')');
        }
        tokens->items[kept++] = token;
    }
    tokens->count = kept;
}

static bool evaluate(Preprocessor *pp, const Piece *piece, CTokens tokens, Condition *condition)
{
    bool value;
    *condition = (Condition){0};
    pp->condition = condition;
    pp->expansion_length = 0;
    pp->steps += tokens.count;
    if (piece->kind == PIECE_IF || piece->kind == PIECE_ELIF) {
        condition->expanded = expand_list(pp, tokens);
        replace_names(pp, &condition->expanded);
        value = expression_is_true(condition->expanded.items, condition->expanded.count);
    } else {
        bool wants_defined = piece->kind == PIECE_IFDEF || piece->kind == PIECE_ELIFDEF;
        value = (tokens.count && is_defined(pp, tokens.items)) == wants_defined;
    }
    pp->condition = NULL;
    return value;
}

static void keep_targets_that_agree(Preprocessor *pp, const Piece *piece, CTokens tokens,
                                    bool value)
{
    uint32_t own = pp->target;
    for (pp->target = 0; pp->target < pp->request->target_count; pp->target++)
        if (pp->target != own && pp->unit->targets & target_bit(pp->target) &&
            evaluate(pp, piece, tokens, &(Condition){0}) != value)
            pp->unit->targets &= ~target_bit(pp->target);
    pp->target = own;
}

// Proposes a pass in which `names` are all `guess`, if that gives the condition the wanted value.
static bool try_guess(Preprocessor *pp, Proposal proposal, CTokens tokens, const Name *const *names,
                      uint32_t count, int64_t guess)
{
    for (uint32_t i = 0; i < count; i++) {
        Macro *macro =
            macro_from_text(pp, string_format(pp->scratch, "%s %" PRId64, names[i]->text, guess));
        macro->is_assumed = true;
        name_state(pp, names[i])->macro = macro;
        Assumption assumption = {macro, proposal.assumptions};
        proposal.assumptions = arena_copy(pp->arena, &assumption, sizeof assumption);
    }
    bool works = evaluate(pp, proposal.condition, tokens, &(Condition){0}) == proposal.value;
    for (uint32_t i = 0; i < count; i++)
        name_state(pp, names[i])->macro = NULL;
    if (works)
        VECTOR_PUSH(pp->arena, &pp->proposals, proposal);
    return works;
}

// Guesses 1, and then the condition's own numbers and their successors.
static void propose(Preprocessor *pp, Piece *piece, CTokens tokens, Condition *condition,
                    bool value)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < condition->unknown_count; i++)
        if (!is_foreign_macro(condition->unknowns[i]))
            condition->unknowns[count++] = condition->unknowns[i];
    CFile *file = current_file(pp)->file;
    if (!count || !is_worth_a_pass(pp, file, piece, value))
        return;
    int64_t guesses[MOST_GUESSES] = {1};
    uint32_t guess_count = 1;
    VECTOR_EACH (CToken, token, &condition->expanded) {
        int64_t number = token->word == WORD_NUMBER ? expression_of_number(token->name).value : 0;
        if (number > 0 && number < INT32_MAX && guess_count + 2 <= MOST_GUESSES) {
            guesses[guess_count++] = number;
            guesses[guess_count++] = number + 1;
        }
    }
    Proposal proposal = {file, piece, value, pp->target, pp->assumptions};
    for (uint32_t guess = 0; guess < guess_count; guess++) {
        for (uint32_t i = 0; i < count; i++)
            if (try_guess(pp, proposal, tokens, &condition->unknowns[i], 1, guesses[guess]))
                return;
        if (count > 1 &&
            try_guess(pp, proposal, tokens, condition->unknowns, count, guesses[guess]))
            return;
    }
}

bool condition_decide(Preprocessor *pp, Piece *piece, bool *tests_architecture)
{
    expand_tidy(pp);
    CTokens tokens = directive_tokens(pp, piece);
    Condition condition;
    bool value = evaluate(pp, piece, tokens, &condition);
    piece->seen_in[value] = pp->reading;
    *tests_architecture |= condition.tests_architecture;
    if (condition.depends_on_target)
        keep_targets_that_agree(pp, piece, tokens, value);
    if (pp->request->explores && pp->proposals.count < MOST_PASSES * MOST_TARGETS)
        propose(pp, piece, tokens, &condition, !value);
    return value;
}
