// With no target chosen, every branch of a source should be checked. This file looks for a target
// and values of unknown macros that would give an #if its other value, and queues a pass with them.
#include <inttypes.h>

#include "base/path.h"
#include "host/cuda/arithmetic.h"
#include "host/cuda/preprocessor.h"

enum { MOST_UNKNOWNS = 8, MOST_GUESSES = 12 };

typedef struct {
    Preprocessor *pp;
    QueuedPass queued;
    CTokens tokens;
    const Name *unknowns[MOST_UNKNOWNS];
    uint32_t unknown_count;
} Search;

static bool includes_header(const Preprocessor *pp, const CFile *file, const Piece *piece)
{
    if (piece->kind != PIECE_INCLUDE || !pp->header || pp->has_entered_header)
        return false;
    return strstr(slice_copy(pp->scratch, source_slice(file->source, piece->span)),
                  path_name(pp->header->identity->text));
}

bool is_worth_a_pass(Preprocessor *pp, CFile *file, const Piece *condition, bool value)
{
    if (file->guard && condition == file->pieces.items)
        return false;
    bool is_new = condition->seen_in[value] != pp->reading;
    bool is_own = file == own_file(pp);
    if (is_own && is_new)
        return true;
    TokenRange range = pieces_behind(file, condition, value);
    pp->steps += range.end - range.start;
    for (uint32_t i = range.start; i < range.end; i++) {
        const Piece *piece = &file->pieces.items[i];
        if (is_new && piece->kind == PIECE_DEFINE && name_state(pp, piece->name)->is_tested)
            return true;
        if ((is_own && piece->kind == PIECE_TEXT && unread_has_asm(pp, piece)) ||
            includes_header(pp, file, piece))
            return true;
    }
    return false;
}

// Whether a compile command might define it.
static bool is_unknown(Preprocessor *pp, const Dependency *dependency)
{
    const NameState *state = name_state(pp, dependency->name);
    bool is_open = !state->macro && !state->is_per_target && !state->has_definition;
    return dependency->is_identifier && (is_open || state->is_default);
}

// Prefers the pass's own target, and then those that have seen the same code so far.
static bool queue_for_one_of(Preprocessor *pp, QueuedPass queued, TargetSet targets)
{
    if (!targets)
        return false;
    if (targets & pp->unit->targets)
        targets &= pp->unit->targets;
    if (!(targets & target_bit(queued.target)))
        for (queued.target = 0; !(targets & target_bit(queued.target));)
            queued.target++;
    VECTOR_PUSH(pp->arena, &pp->queue, queued);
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

// Queues a pass in which those unknowns are all `guess`, if that gives the wanted value.
static bool try_guess(const Search *search, uint32_t first, uint32_t count, int64_t guess)
{
    Preprocessor *pp = search->pp;
    QueuedPass queued = search->queued;
    const Macro *saved[MOST_UNKNOWNS];
    for (uint32_t i = first; i < first + count; i++) {
        const Name *name = search->unknowns[i];
        queued.assumptions = assume(pp, name->text, guess, queued.assumptions);
        saved[i] = name_state(pp, name)->macro;
        name_state(pp, name)->macro = queued.assumptions->macro;
    }
    Condition condition = {.arena = pp->scratch};
    condition_evaluate(pp, queued.condition, search->tokens, &condition);
    for (uint32_t i = first; i < first + count; i++)
        name_state(pp, search->unknowns[i])->macro = saved[i];
    return queue_for_one_of(pp, queued, targets_giving(pp, &condition, queued.value));
}

// 1, the condition's own numbers and their successors, and 0 for a macro that has a default.
static uint32_t list_guesses(const Search *search, int64_t *guesses)
{
    uint32_t count = 0;
    guesses[count++] = 1;
    VECTOR_EACH (const CToken, token, &search->tokens) {
        int64_t number = token->word == WORD_NUMBER ? cvalue_of_number(token->name, 8).value : 0;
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
    VECTOR_EACH (const Dependency, dependency, &condition->dependencies)
        has_unknown = has_unknown || is_unknown(pp, dependency);
    // Without assumptions, every target has its pass anyway.
    TargetSet others = pp->assumptions ? targets_giving(pp, condition, value) : 0;
    if ((!has_unknown && !others) || !is_worth_a_pass(pp, search.queued.file, piece, value) ||
        queue_for_one_of(pp, search.queued, others))
        return;

    VECTOR_EACH (const Dependency, dependency, &condition->dependencies)
        if (search.unknown_count < MOST_UNKNOWNS && is_unknown(pp, dependency) &&
            (!is_foreign_macro(dependency->name) || is_flag_macro(dependency->name)))
            search.unknowns[search.unknown_count++] = dependency->name;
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
