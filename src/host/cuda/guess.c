// When exploring, looks for macros and a target that would give a condition its other value.
#include <inttypes.h>

#include "host/cuda/arithmetic.h"
#include "host/cuda/preprocessor.h"

enum { MOST_UNKNOWNS = 8, MOST_GUESSES = 12 };

typedef struct {
    Preprocessor *pp;
    Proposal proposal;
    CTokens tokens;
    const Name *unknowns[MOST_UNKNOWNS];
    uint32_t unknown_count;
} Search;

// Whether a compile command might define it.
static bool is_unknown(Preprocessor *pp, const Question *question)
{
    const NameState *state = name_state(pp, question->name);
    bool is_open = !state->macro && !state->is_per_target && !state->is_accounted;
    return question->is_identifier && (is_open || state->is_default);
}

// Prefers the pass's own target, and then those that have seen the same code so far.
static bool propose_among(Preprocessor *pp, Proposal proposal, TargetSet targets)
{
    if (!targets)
        return false;
    if (targets & pp->unit->targets)
        targets &= pp->unit->targets;
    if (!(targets & target_bit(proposal.target)))
        for (proposal.target = 0; !(targets & target_bit(proposal.target));)
            proposal.target++;
    VECTOR_PUSH(pp->arena, &pp->proposals, proposal);
    return true;
}

static TargetSet targets_giving(const Preprocessor *pp, const Condition *condition, bool value)
{
    return (value ? condition->holds : ~condition->holds) & all_targets(pp->request->target_count);
}

static const Assumption *assume(Preprocessor *pp, const char *name, int64_t value,
                                const Assumption *others)
{
    Macro *macro = macro_from_text(pp, string_format(pp->scratch, "%s %" PRId64, name, value));
    macro->is_assumed = true;
    return arena_copy(pp->arena, &(Assumption){macro, others}, sizeof(Assumption));
}

const Assumption *guess_toolkit(Preprocessor *pp, unsigned number)
{
    int64_t major = number / 10, minor = number % 10;
    const Assumption *all = assume(pp, "__CUDACC_VER_MAJOR__", major, NULL);
    all = assume(pp, "__CUDACC_VER_MINOR__", minor, all);
    all = assume(pp, "CUDART_VERSION", major * 1000 + minor * 10, all);
    return assume(pp, "CUDA_VERSION", major * 1000 + minor * 10, all);
}

// Proposes a pass in which those unknowns are all `guess`, if that gives the wanted value.
static bool try_guess(const Search *search, uint32_t first, uint32_t count, int64_t guess)
{
    Preprocessor *pp = search->pp;
    Proposal proposal = search->proposal;
    const Macro *saved[MOST_UNKNOWNS];
    for (uint32_t i = first; i < first + count; i++) {
        const Name *name = search->unknowns[i];
        proposal.assumptions = assume(pp, name->text, guess, proposal.assumptions);
        saved[i] = name_state(pp, name)->macro;
        name_state(pp, name)->macro = proposal.assumptions->macro;
    }
    Condition condition = {.arena = pp->scratch};
    condition_evaluate(pp, proposal.condition, search->tokens, &condition);
    for (uint32_t i = first; i < first + count; i++)
        name_state(pp, search->unknowns[i])->macro = saved[i];
    return propose_among(pp, proposal, targets_giving(pp, &condition, proposal.value));
}

// 1, the condition's own numbers and their successors, and 0 for a macro that has a default.
static uint32_t list_guesses(const Search *search, int64_t *guesses)
{
    uint32_t count = 0;
    guesses[count++] = 1;
    VECTOR_EACH (const CToken, token, &search->tokens) {
        int64_t number = token->word == WORD_NUMBER ? cvalue_of_number(token->name).value : 0;
        if (number > 0 && number < INT32_MAX && count + 3 <= MOST_GUESSES) {
            guesses[count++] = number;
            guesses[count++] = number + 1;
        }
    }
    guesses[count++] = 0;
    return count;
}

void guess_other_value(Preprocessor *pp, Piece *piece, bool value)
{
    const Condition *condition = piece->condition;
    Search search = {pp, {current_file(pp)->file, piece, value, pp->target, pp->assumptions}};
    bool has_unknown = false;
    VECTOR_EACH (const Question, question, &condition->questions)
        has_unknown = has_unknown || is_unknown(pp, question);
    // Without assumptions, every target has its pass anyway.
    TargetSet others = pp->assumptions ? targets_giving(pp, condition, value) : 0;
    if ((!has_unknown && !others) || !is_worth_a_pass(pp, search.proposal.file, piece, value) ||
        propose_among(pp, search.proposal, others))
        return;

    VECTOR_EACH (const Question, question, &condition->questions)
        if (search.unknown_count < MOST_UNKNOWNS && is_unknown(pp, question) &&
            (!is_foreign_macro(question->name) || is_flag_macro(question->name)))
            search.unknowns[search.unknown_count++] = question->name;
    search.tokens = directive_tokens(pp, piece);
    int64_t guesses[MOST_GUESSES];
    uint32_t guess_count = list_guesses(&search, guesses);
    for (uint32_t guess = 0; guess < guess_count; guess++) {
        for (uint32_t i = 0; i < search.unknown_count; i++)
            if (try_guess(&search, i, 1, guesses[guess]))
                return;
        if (search.unknown_count > 1 && try_guess(&search, 0, search.unknown_count, guesses[guess]))
            return;
    }
}
