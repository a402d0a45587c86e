#include "machine/solver.h"

enum { LARGEST_POWER = 22, MAX_CANDIDATES = 80, MAX_INPUTS_TRIED = 24 };
enum { MAX_PAIRED_INPUTS = 5, MAX_BROKEN_TRIES = 4 };

typedef struct {
    uint64_t values[MAX_CANDIDATES];
    unsigned count;
} Candidates;

bool solver_holds(Solver *solver, Sum condition)
{
    return terms_evaluate(&solver->terms, condition) & 1;
}

static void walk(Solver *solver, TermId id)
{
    Terms *terms = &solver->terms;
    Term *term = &terms->terms.items[id];
    if (!id || term->visit == terms->visit)
        return;
    term->visit = terms->visit;
    terms->work++;
    if (!term->how.operation)
        VECTOR_PUSH(terms->arena, &solver->inputs, term->input);
    // A limit usually stands on the right, and is the better one to move.
    for (unsigned i = ISA_MAX_INPUTS; i-- > 0;)
        walk(solver, term->operands[i].term);
}

static void find_inputs(Solver *solver, TermId term)
{
    solver->inputs.count = 0;
    solver->terms.visit++;
    walk(solver, term);
}

void solver_commit(Solver *solver, Sum condition)
{
    Terms *terms = &solver->terms;
    if (terms->terms.items[condition.term].is_constrained)
        return;
    terms->terms.items[condition.term].is_constrained = true;
    Constraint constraint = {condition, solver_holds(solver, condition)};
    VECTOR_PUSH(terms->arena, &solver->constraints, constraint);
    find_inputs(solver, condition.term);
    VECTOR_EACH (const uint32_t, index, &solver->inputs)
        terms->inputs.items[*index].is_decisive = true;
}

// The newest are the likeliest to break.
static bool keeps_constraints(Solver *solver, uint64_t changed)
{
    for (uint32_t i = solver->constraints.count; i-- > 0;) {
        Constraint constraint = solver->constraints.items[i];
        uint64_t support = solver->terms.terms.items[constraint.condition.term].support;
        if (support & changed && solver_holds(solver, constraint.condition) != constraint.holds)
            return false;
    }
    solver->terms.work += solver->constraints.count / 8;
    return true;
}

static void add_candidate(Candidates *candidates, uint64_t value)
{
    unsigned place;
    BISECT(place, candidates->count, i, candidates->values[i] < value);
    if (candidates->count == MAX_CANDIDATES ||
        (place < candidates->count && candidates->values[place] == value))
        return;
    memmove(&candidates->values[place + 1], &candidates->values[place],
            (candidates->count++ - place) * sizeof value);
    candidates->values[place] = value;
}

// In ascending order. A test for equality also offers the constant that it asks for.
static Candidates list_candidates(const Solver *solver, TermId condition)
{
    Candidates candidates = {{0}, 1};
    for (unsigned power = 0; power <= LARGEST_POWER; power++) {
        add_candidate(&candidates, UINT64_C(1) << power);
        if (power < LARGEST_POWER / 2)
            add_candidate(&candidates, (uint64_t)solver->threads << power);
    }
    const Term *term = &solver->terms.terms.items[condition];
    unsigned true_for = term->operands[2].number & (ISA_IF_LESS | ISA_IF_GREATER);
    bool is_comparison =
        term->how.operation == ISA_COMPARES || term->how.operation == ISA_COMPARES_FLOATS;
    if (is_comparison && !term->operands[1].term && true_for != ISA_IF_LESS &&
        true_for != ISA_IF_GREATER)
        add_candidate(&candidates, (term->operands[1].number - term->operands[0].number) &
                                       bits_mask(term->how.input_bits));
    return candidates;
}

// Gives two inputs, which may be the same one, each candidate in turn.
static bool try_inputs(Solver *solver, Constraint goal, const uint32_t pair[2],
                       const Candidates *candidates, bool upwards)
{
    Terms *terms = &solver->terms;
    Input *a = &terms->inputs.items[pair[0]], *b = &terms->inputs.items[pair[1]];
    uint64_t old_a = a->value, old_b = b->value;
    unsigned failures = 0;
    for (unsigned i = 0; i < candidates->count && failures < MAX_BROKEN_TRIES; i++) {
        uint64_t value = candidates->values[upwards ? i : candidates->count - 1 - i];
        if ((upwards ? value <= MIN(old_a, old_b) : value >= old_a) ||
            value > bits_mask(MIN(a->bits, b->bits)))
            continue;
        terms_assume(terms, a, upwards ? MAX(value, old_a) : value);
        terms_assume(terms, b, upwards ? MAX(value, old_b) : value);
        if (solver_holds(solver, goal.condition) != goal.holds)
            continue;
        if (keeps_constraints(solver, UINT64_C(1) << pair[0] % 64 | UINT64_C(1) << pair[1] % 64))
            return true;
        failures++;
    }
    terms_assume(terms, a, old_a);
    terms_assume(terms, b, old_b);
    return false;
}

typedef struct {
    uint32_t items[MAX_INPUTS_TRIED];
    unsigned count;
} Movable;

static Movable list_movable(const Solver *solver, bool of_grid)
{
    Movable movable = {{0}, 0};
    VECTOR_EACH (const uint32_t, index, &solver->inputs) {
        const Input *input = &solver->terms.inputs.items[*index];
        if (!input->is_frozen && (input->kind == INPUT_GRID) == of_grid &&
            movable.count < MAX_INPUTS_TRIED)
            movable.items[movable.count++] = *index;
    }
    return movable;
}

static bool try_singles(Solver *solver, Constraint goal, const Movable *movable,
                        const Candidates *candidates, bool upwards)
{
    for (unsigned i = 0; i < movable->count; i++)
        if (try_inputs(solver, goal, (uint32_t[]){movable->items[i], movable->items[i]}, candidates,
                       upwards))
            return true;
    return false;
}

// A size is often the smaller of two.
static bool try_pairs(Solver *solver, Constraint goal, const Movable *movable,
                      const Candidates *candidates)
{
    for (unsigned i = 1; i < MIN(movable->count, MAX_PAIRED_INPUTS); i++)
        for (unsigned j = 0; j < i; j++)
            if (try_inputs(solver, goal, (uint32_t[]){movable->items[j], movable->items[i]},
                           candidates, true))
                return true;
    return false;
}

// Raising a size is better than lowering a step to zero, and moving the block comes last.
bool solver_steer(Solver *solver, Sum condition, bool wanted)
{
    if (solver->terms.terms.items[condition.term].is_constrained)
        return false;
    Candidates candidates = list_candidates(solver, condition.term);
    Constraint goal = {condition, wanted};
    find_inputs(solver, condition.term);
    Movable sizes = list_movable(solver, false), grid = list_movable(solver, true);
    return try_singles(solver, goal, &sizes, &candidates, true) ||
           try_singles(solver, goal, &sizes, &candidates, false) ||
           try_pairs(solver, goal, &sizes, &candidates) ||
           try_singles(solver, goal, &grid, &candidates, true) ||
           try_singles(solver, goal, &grid, &candidates, false);
}

void solver_freeze(Solver *solver, TermId term)
{
    find_inputs(solver, term);
    VECTOR_EACH (const uint32_t, index, &solver->inputs)
        solver->terms.inputs.items[*index].is_frozen = true;
}

void solver_freeze_decisive(Solver *solver)
{
    VECTOR_EACH (Input, input, &solver->terms.inputs)
        input->is_frozen |= input->is_decisive;
}

static void pin(Terms *terms, TermId id)
{
    Term *term = &terms->terms.items[id];
    if (term->is_pinned)
        return;
    term->is_pinned = true;
    if (!term->how.operation)
        terms->inputs.items[term->input].is_decisive = terms->inputs.items[term->input].is_frozen =
            true;
    for (unsigned i = 0; i < ISA_MAX_INPUTS; i++)
        pin(terms, term->operands[i].term);
}

uint64_t solver_pin(Solver *solver, Sum sum)
{
    pin(&solver->terms, sum.term);
    return terms_evaluate(&solver->terms, sum);
}

static bool has_few_values(const Term *term)
{
    enum { FEW = 8 };
    Sum bound = term->operands[1];
    if (term->input_kinds & INPUT_MEMORY)
        return false;
    if (term->how.operation == ISA_ANDS)
        return !bound.term && 1 << MIN(__builtin_popcountll(bound.number), FEW) <= FEW;
    if (term->how.operation == ISA_TAKES_REMAINDER)
        return !bound.term && bound.number <= FEW;
    return term->how.result_bits == 1;
}

// A term that this walk has met before was fine, or the walk would have ended.
static bool may_pin(Terms *terms, TermId id)
{
    Term *term = &terms->terms.items[id];
    if (term->is_pinned || term->visit == terms->visit || has_few_values(term))
        return true;
    term->visit = terms->visit;
    terms->work++;
    if (!term->how.operation)
        return term->input_kinds == INPUT_GRID;
    for (unsigned i = 0; i < ISA_MAX_INPUTS; i++)
        if (!may_pin(terms, term->operands[i].term))
            return false;
    return true;
}

bool solver_may_pin(Solver *solver, TermId term)
{
    solver->terms.visit++;
    return !term_is_data(term) && may_pin(&solver->terms, term);
}
