// Reports asynchronous copies and products that are never committed or never awaited. A backward
// dataflow problem finds what lies ahead of each.
#include "check/edits.h"
#include "flow/dataflow.h"
#include "lint/families.h"

static const IsaEffects QUEUES[] = {EFFECT(IN_COPY_QUEUE), EFFECT(IN_BULK_QUEUE),
                                    EFFECT(IN_PRODUCT_QUEUE)};

// What some path ahead has on it. Each queue has these three facts.
enum { COMMIT = 1, WAIT = 2, COMMIT_THEN_WAIT = 4, FACTS_PER_QUEUE = 3 };

static unsigned queue_of(const Step *step)
{
    unsigned queue = 0;
    while (queue + 1 < COUNT_OF(QUEUES) && !step_does(step, QUEUES[queue]))
        queue++;
    return queue;
}

static Facts look_back(void *context, const Step *step, Facts facts)
{
    (void)context;
    if (step_does(step, EFFECT(CALLS)))
        return ~(Facts)0;
    unsigned shift = queue_of(step) * FACTS_PER_QUEUE;
    Facts ahead = facts >> shift;
    if (step_does(step, EFFECT(AWAITS_WORK)))
        ahead |= WAIT;
    if (step_does(step, EFFECT(COMMITS_WORK)))
        ahead |= ahead & WAIT ? COMMIT | COMMIT_THEN_WAIT : COMMIT;
    return facts | ahead << shift;
}

// The nearest of each kind further down in the text.
typedef struct {
    const Step *commit, *wait;
    const Step *last_start; // in the whole function
} NextSteps;

static const char *commit_opcode(const Lint *lint, unsigned queue)
{
    return lint_opcode_that_does(lint->arena, EFFECT(COMMITS_WORK) | QUEUES[queue],
                                 EFFECT(AWAITS_WORK));
}

static const char *wait_opcode(const Lint *lint, unsigned queue)
{
    return lint_opcode_that_does(lint->arena, EFFECT(AWAITS_WORK) | QUEUES[queue],
                                 EFFECT(COMMITS_WORK));
}

static void explain_no_commit(const Lint *lint, Diagnostic *diagnostic, unsigned queue,
                              const NextSteps *ahead)
{
    const char *commit = commit_opcode(lint, queue);
    if (!ahead->wait)
        return;
    diag_note_at(diagnostic, ahead->wait->instruction->span,
                 "this waits only for work that %s has committed", commit);
    fix_insert_statement(diag_fix(diagnostic, FIX_UNSAFE, "commit it before the wait"),
                         ahead->wait->instruction->span.start,
                         string_format(lint->arena, "%s;", commit));
}

static void explain_no_wait(const Lint *lint, Diagnostic *diagnostic, unsigned queue,
                            const NextSteps all[], bool is_committed)
{
    const char *wait = wait_opcode(lint, queue);
    for (unsigned other = 0; other < COUNT_OF(QUEUES); other++) {
        if (other == queue || !all[other].wait)
            continue;
        diag_note_at(diagnostic, all[other].wait->instruction->opcode_span,
                     "%s waits for another kind of work", step_name(all[other].wait));
        if (is_committed && !all[other].last_start)
            lint_offer_opcode(lint, diagnostic, all[other].wait, wait);
    }
    const NextSteps *ahead = &all[queue];
    if (is_committed && ahead->commit)
        fix_append_statement(diag_fix(diagnostic, FIX_UNSAFE, "wait for it after the commit"),
                             ahead->commit->instruction->span,
                             string_format(lint->arena, "%s 0;", wait));
    else if (!is_committed)
        fix_append_statement(
            diag_fix(diagnostic, FIX_UNSAFE, "commit it and wait for it"),
            ahead->last_start->instruction->span,
            string_format(lint->arena, "%s; %s 0;", commit_opcode(lint, queue), wait));
}

static void report(const Lint *lint, const Step *start, Facts facts, const NextSteps all[])
{
    unsigned queue = queue_of(start);
    const char *commit = commit_opcode(lint, queue);
    const char *wait = wait_opcode(lint, queue);
    Span span = start->instruction->opcode_span;
    const char *name = step_name(start);
    if (facts & WAIT) {
        Diagnostic *diagnostic = diag_report(
            lint->diagnostics, RULE_MISSING_WAIT, span,
            "this %s is never awaited: no %s comes between it and a wait", name, commit);
        explain_no_commit(lint, diagnostic, queue, &all[queue]);
    } else {
        Diagnostic *diagnostic = diag_report(
            lint->diagnostics, RULE_MISSING_WAIT, span,
            "this %s is never awaited: no %s follows it", name,
            facts & COMMIT ? wait : string_format(lint->arena, "%s or %s", commit, wait));
        explain_no_wait(lint, diagnostic, queue, all, facts & COMMIT);
    }
}

// Asm statements run in an order that C++ decides, so in a loop any of them may lie ahead.
static Facts facts_in_any_order(const Flow *flow)
{
    Facts facts = 0;
    for (unsigned round = 0; round < 2; round++)
        FLOW_EACH_STEP (step, flow)
            if (step_does(step, EFFECT(COMMITS_WORK) | EFFECT(AWAITS_WORK) | EFFECT(CALLS)))
                facts = look_back(NULL, step, facts);
    return facts;
}

void queues_check(const Lint *lint)
{
    Flow *flow = lint->flow;
    Problem problem = {.is_backward = true,
                       .relevant = EFFECT(COMMITS_WORK) | EFFECT(AWAITS_WORK) | EFFECT(CALLS),
                       .through = look_back};
    Solution *solution = flow->is_template ? NULL : dataflow_solve(flow, &problem);
    Facts everywhere = solution ? 0 : facts_in_any_order(flow);
    NextSteps all[COUNT_OF(QUEUES)] = {{0}};
    FLOW_EACH_STEP (step, flow)
        if (step_does(step, EFFECT(STARTS_WORK)))
            all[queue_of(step)].last_start = step;
    Facts below = 0;
    for (uint32_t i = flow->step_count; i-- > 0;) {
        const Step *step = &flow->steps[i];
        if (!solution)
            below = lint_may_repeat(lint, step) ? everywhere : look_back(NULL, step, below);
        if (!step_does(step, EFFECT(STARTS_WORK) | EFFECT(COMMITS_WORK) | EFFECT(AWAITS_WORK)))
            continue;
        unsigned queue = queue_of(step);
        NextSteps *ahead = &all[queue];
        if (step_does(step, EFFECT(COMMITS_WORK)))
            ahead->commit = step;
        if (step_does(step, EFFECT(AWAITS_WORK)))
            ahead->wait = step;
        if (!step_does(step, EFFECT(STARTS_WORK)))
            continue;
        Facts facts = (solution ? dataflow_at(solution, step) : below) >> queue * FACTS_PER_QUEUE;
        if (!(facts & COMMIT_THEN_WAIT) && lint_can_run(lint, step))
            report(lint, step, facts, all);
    }
}
