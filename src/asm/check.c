#include "asm/check.h"

#include "asm/translate.h"

// How well a target serves a statement, in rising order.
typedef enum {
    FIT_NONE,
    FIT_WITHOUT_FIX, // what was meant may need a later target
    FIT_FULL,
} Fit;

// The findings of the target that has served a statement best so far.
typedef struct Verdict {
    bool is_tried;
    bool is_assumed; // it was first seen under a guess
    Fit fit;
    VECTOR(Diagnostic *) findings;
} Verdict;

static uint64_t place_key(const AsmResults *results, const AsmStatement *statement)
{
    uint64_t key = results_key(results, statement->location);
    return statement->ordinal ? key_with_number(key, statement->ordinal) : key;
}

// Differs if the statement's place, text or operands do.
static uint64_t statement_key(const AsmResults *results, const AsmStatement *statement)
{
    uint64_t key =
        key_with_text(place_key(results, statement) + statement->variant, statement->template);
    key = key_with_number(key, 2U * statement->is_volatile + statement->clobbers_memory);
    VECTOR_EACH (const AsmOperand, operand, &statement->operands) {
        uint8_t traits[] = {operand->kind,
                            operand->type,
                            operand->is_read,
                            operand->is_written,
                            operand->is_early_clobber,
                            operand->is_tied,
                            operand->is_known};
        key = key_with_text(key + (uint64_t)operand->value, (Slice){(char *)traits, sizeof traits});
    }
    return key;
}

// 0 for a block that is checked each time.
static uint64_t header_block_key(const AsmChecker *checker, const AsmBlock *block)
{
    uint64_t key = block->dialect;
    VECTOR_EACH (AsmStatement *const, statement, &block->statements) {
        if (!checker->clean || (*statement)->location.source == checker->results->request->source)
            return 0;
        key = key_with_number(key, statement_key(checker->results, *statement));
    }
    return key;
}

static void check_for_target(AsmChecker *checker, const AsmBlock *block, uint64_t block_key,
                             const Target *target)
{
    uint64_t key = key_with_text(block_key, slice_of(target->name));
    if (block_key && map_find(&checker->clean->keys, key))
        return;
    AsmRun run = asm_run(checker->results->request, block, target, NULL);
    bool is_clean = !run.has_outside_names && !run.found.found.count;
    VECTOR_EACH (Diagnostic *const, found, &run.found.found)
        results_add(checker->results, asm_translate(&run, *found), target);
    for (uint32_t i = 0; i < block->statements.count; i++) {
        is_clean &= !run.placed[i].found.count;
        VECTOR_EACH (Diagnostic *const, placed, &run.placed[i].found)
            results_add(checker->results, *placed, target);
    }
    if (block_key && is_clean)
        map_add(checker->clean->arena, &checker->clean->keys, key);
    arena_destroy(run.arena);
}

// A guess at a macro says nothing about the targets that go with it.
static bool admits_any_target(const AsmStatement *statement, const Verdict *verdict)
{
    return !statement->is_guarded ||
           (verdict->is_tried ? verdict->is_assumed : statement->block->unit->is_assumed);
}

// Whether trying that target could better the verdict.
static bool awaits(const AsmRequest *request, const AsmStatement *statement, const Verdict *verdict,
                   uint32_t target)
{
    // The targets for one chip have the most instructions.
    Fit enough =
        request->targets.items[target]->architecture.suffix == 'a' ? FIT_FULL : FIT_WITHOUT_FIX;
    return verdict->fit < enough && (statement->block->unit->targets & target_bit(target) ||
                                     admits_any_target(statement, verdict));
}

static Fit fit_despite(const AsmRun *run, const Target *target, const AsmStatement *statement,
                       const Verdict *verdict, const Diagnostic *found)
{
    // That only dropped GPUs take an unguarded statement is worth a warning.
    if (found->rule == RULE_REMOVED_INSTRUCTION && !target->dropped && statement->is_assembled &&
        !run->block->unit->is_assumed && admits_any_target(statement, verdict))
        return FIT_FULL;
    if (asm_depends_on_target(run, found))
        return FIT_NONE;
    bool seeks_fixes = asm_seeks_fixes(run->request, statement->location.source);
    return seeks_fixes && found->severity == SEVERITY_ERROR && !found->fixes.count ? FIT_WITHOUT_FIX
                                                                                   : FIT_FULL;
}

// Empties the verdicts that this run is the first or the best for, and returns which they are.
static const bool *reopen_verdicts(AsmChecker *checker, const AsmRun *run, Verdict **verdicts,
                                   uint32_t target)
{
    uint32_t count = run->block->statements.count;
    Fit *fits = ARENA_NEW_ARRAY(run->arena, Fit, count);
    for (uint32_t i = 0; i < count; i++)
        fits[i] = FIT_FULL;
    VECTOR_EACH (Diagnostic *const, found, &run->found.found) {
        const AsmStatement *statement =
            asm_block_statement_at(run->block, (*found)->location.span.start);
        Fit fit = fit_despite(run, run->request->targets.items[target], statement,
                              verdicts[statement->index], *found);
        fits[statement->index] = MIN(fits[statement->index], fit);
    }
    bool *is_open = ARENA_NEW_ARRAY(run->arena, bool, count);
    for (uint32_t i = 0; i < count; i++) {
        Verdict *verdict = verdicts[i];
        is_open[i] = !run->is_settled[i] && (!verdict->is_tried || fits[i] > verdict->fit);
        if (!is_open[i])
            continue;
        if (!verdict->is_tried) {
            *verdict = (Verdict){.is_tried = true, .is_assumed = run->block->unit->is_assumed};
            VECTOR_PUSH(checker->results->diagnostics->arena, &checker->verdicts, verdict);
        }
        verdict->fit = fits[i];
        verdict->findings.count = 0;
        if (fits[i] == FIT_FULL)
            checker->last_fitted = target;
    }
    return is_open;
}

static void try_target(AsmChecker *checker, const AsmBlock *block, Verdict **verdicts,
                       uint32_t target)
{
    const AsmRequest *request = checker->results->request;
    Arena *arena = checker->results->diagnostics->arena;
    bool *is_settled = ARENA_NEW_ARRAY(block->arena, bool, block->statements.count);
    for (uint32_t i = 0; i < block->statements.count; i++)
        is_settled[i] = !awaits(request, block->statements.items[i], verdicts[i], target);
    if (!memchr(is_settled, false, block->statements.count))
        return;
    AsmRun run = asm_run(request, block, request->targets.items[target], is_settled);
    const bool *is_open = reopen_verdicts(checker, &run, verdicts, target);
    VECTOR_EACH (Diagnostic *const, found, &run.found.found) {
        const AsmStatement *statement =
            asm_block_statement_at(block, (*found)->location.span.start);
        // Another file's text is read for one class of targets only, and a later one may suit it.
        bool is_unproved = statement->location.source != request->source && statement->is_guarded &&
                           asm_depends_on_target(&run, *found);
        if (is_open[statement->index] && !is_unproved)
            VECTOR_PUSH(arena, &verdicts[statement->index]->findings, asm_translate(&run, *found));
    }
    for (uint32_t i = 0; i < block->statements.count; i++)
        for (uint32_t j = 0; is_open[i] && j < run.placed[i].found.count; j++)
            VECTOR_PUSH(arena, &verdicts[i]->findings, run.placed[i].found.items[j]);
    arena_destroy(run.arena);
}

static void explore(AsmChecker *checker, const AsmBlock *block)
{
    const Targets *targets = &checker->results->request->targets;
    Verdict **verdicts = ARENA_NEW_ARRAY(block->arena, Verdict *, block->statements.count);
    VECTOR_EACH (AsmStatement *const, statement, &block->statements)
        verdicts[(*statement)->index] =
            MAP_OBTAIN(checker->results->diagnostics->arena, &checker->verdicts_by_key,
                       statement_key(checker->results, *statement), Verdict);
    // Neighbours tend to need the same target, so that one is tried first.
    uint32_t first = checker->last_fitted;
    if (!targets->items[first]->dropped)
        try_target(checker, block, verdicts, first);
    for (uint32_t i = 0; i < targets->count; i++)
        if (i != first || targets->items[i]->dropped)
            try_target(checker, block, verdicts, i);
}

// A check that is after the headers' findings is followed by a full one of the source, unless that
// proves clean. For a source with this many statements the gamble is not worth it.
static bool is_left_for_later(AsmChecker *checker, const AsmBlock *block)
{
    enum { MOST_STATEMENTS = 2000 };
    const AsmRequest *request = checker->results->request;
    if (!request->checks_headers)
        return false;
    VECTOR_EACH (AsmStatement *const, statement, &block->statements)
        if ((*statement)->location.source != request->source)
            return false;
    checker->own_statements += block->statements.count;
    return checker->results->outcome->is_partial = checker->own_statements > MOST_STATEMENTS;
}

void asm_check_block(AsmChecker *checker, const AsmBlock *block)
{
    const AsmRequest *request = checker->results->request;
    if (is_left_for_later(checker, block))
        return;
    if (request->explores) {
        explore(checker, block);
    } else {
        uint64_t key = header_block_key(checker, block);
        for (uint32_t i = 0; i < request->targets.count; i++)
            if (block->unit->targets & target_bit(i))
                check_for_target(checker, block, key, request->targets.items[i]);
    }
    VECTOR_EACH (AsmStatement *const, each, &block->statements) {
        const AsmStatement *statement = *each;
        const char *cause = statement->skipped ? statement->skipped : statement->unresolved;
        Tally tally = {place_key(checker->results, statement),
                       cause ? TALLY_SKIPPED : TALLY_CHECKED};
        results_count(checker->results, tally, statement->location, cause);
    }
}

void asm_check_finish(AsmChecker *checker)
{
    VECTOR_EACH (Verdict *const, verdict, &checker->verdicts)
        VECTOR_EACH (Diagnostic *const, finding, &(*verdict)->findings)
            results_add(checker->results, *finding, NULL);
    results_finish(checker->results);
}
