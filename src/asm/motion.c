// Statements that the compiler may move, merge or drop, though their instructions cannot bear it.
#include "asm/flow.h"

#define TOUCHES_MEMORY                                                                             \
    (EFFECT(READS_MEMORY) | EFFECT(WRITES_MEMORY) | EFFECT(ORDERS_MEMORY) | EFFECT(USES_MBARRIER))

static const Step *first_that_does(const AsmFlow *flow, IsaEffects effects)
{
    FLOW_EACH_STEP (step, flow->lint.flow)
        if (step_does(step, effects))
            return step;
    return NULL;
}

// Wrappers and loops that read a kernel's input are meant to be pure.
static bool is_harmless_load(const AsmFlow *flow, const Step *step)
{
    const AsmHost *host = flow->statement->host;
    return step_does(step, EFFECT(ACCESSES_VALUE)) &&
           !first_that_does(flow, (TOUCHES_MEMORY | EFFECT(VARIES)) & ~EFFECT(READS_MEMORY)) &&
           !(host->may_see_stores && host->may_see_stores(flow->statement));
}

static void check_movable(const AsmFlow *flow)
{
    const Step *step = first_that_does(flow, TOUCHES_MEMORY | EFFECT(VARIES));
    if (!step || is_harmless_load(flow, step))
        return;
    const char *danger =
        step_does(step, EFFECT(WRITES_MEMORY))
            ? "writes memory, but the compiler may drop, merge or move it"
        : step_does(step, TOUCHES_MEMORY)
            ? "depends on memory, but the compiler may reuse its result, or move it past stores "
              "and out of loops"
            : "gives a new result each time, but the compiler may reuse an earlier one";
    AsmFinding finding = ASM_FLOW_REPORT(flow, RULE_ASM_NOT_VOLATILE, step->instruction->span,
                                         "this %s %s", step_name(step), danger);
    finding.touches_memory = step_does(step, TOUCHES_MEMORY);
    asm_advise(finding, -1);
}

static void check_ordering(const AsmFlow *flow)
{
    const Step *step = first_that_does(flow, EFFECT(ORDERS_MEMORY));
    if (step)
        asm_advise(ASM_FLOW_REPORT(flow, RULE_ASM_MEMORY_CLOBBER, step->instruction->opcode_span,
                                   "%s orders memory accesses, but without \"memory\" the compiler "
                                   "may move others across it",
                                   step_name(step)),
                   -1);
}

void asm_check_motion(const AsmFlow *flow)
{
    if (flow->statement->clobbers_memory)
        return;
    if (!flow->statement->is_volatile)
        check_movable(flow);
    else if (lint_wants(&flow->lint, RULE_ASM_MEMORY_CLOBBER))
        check_ordering(flow);
}

// `setter` is NULL if the carry comes from another function.
static void check_link(const AsmFlow *flow, const Step *setter, const Step *reader)
{
    const AsmStatement *to = asm_block_statement_at(flow->block, reader->instruction->span.start);
    AsmStatement *from =
        setter ? asm_block_statement_at(flow->block, setter->instruction->span.start) : NULL;
    if (from == to || (to->is_volatile && (!from || from->is_volatile)))
        return;
    AsmFinding finding =
        ASM_FLOW_REPORT(flow, RULE_ASM_CARRY_CHAIN, reader->instruction->opcode_span,
                        "%s reads the carry of another statement, but without volatile the "
                        "compiler may drop or reorder either",
                        step_name(reader));
    if (setter)
        note_at(finding.diagnostic, asm_block_locate(flow->block, setter->instruction->opcode_span),
                "the carry is set here");
    diag_help(finding.diagnostic, "a chain is safest in one statement");
    finding.other = from;
    asm_advise(finding, -1);
}

void asm_check_carries(const AsmFlow *flow)
{
    Map without_carry = {0}; // where the readers start that have been told so
    VECTOR_EACH (Diagnostic *const, found, &flow->lint.diagnostics->found)
        if ((*found)->rule == RULE_MISSING_CARRY)
            map_add(flow->lint.arena, &without_carry, (*found)->location.span.start);
    const Step *setter = NULL;
    FLOW_EACH_STEP (step, flow->lint.flow) {
        if (step_does(step, EFFECT(READS_CARRY)) &&
            (setter || !map_find(&without_carry, step->instruction->opcode_span.start)))
            check_link(flow, setter, step);
        if (step_does(step, EFFECT(SETS_CARRY)))
            setter = step;
    }
}
