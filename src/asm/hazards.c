// Finds the bugs that assemble. Each statement is first taken as a little function of its own,
// since the host decides in which order they run. Then the block is taken as a whole.
#include "asm/flow.h"

static bool lends_names(const AsmStatement *statement)
{
    VECTOR_EACH (const AsmName, name, &statement->scoping.names)
        if (name->is_bare)
            return true;
    return statement->block->has_open_statement || statement->block->is_partial;
}

// Whether the statement has a sum of its own before its first use of the carry.
static bool starts_carry_chain(const Flow *flow)
{
    FLOW_EACH_STEP (step, flow) {
        if (step_does(step, EFFECT(READS_CARRY)))
            return false;
        if (isa_find_slot(step->instruction->match->form, "cc") >= 0)
            return true;
    }
    return false;
}

// `above` is what the earlier statements do. In a loop, the carry may also come from further down.
static bool may_inherit_carry(const AsmFlow *whole, const Flow *part, IsaEffects above)
{
    const Flow *all = whole->lint.flow;
    if (all->has_gaps || above & EFFECT(SETS_CARRY))
        return true;
    if (starts_carry_chain(part) || !whole->is_whole_kernel)
        return !starts_carry_chain(part);
    FLOW_EACH_STEP (step, all)
        if (step_does(step, EFFECT(SETS_CARRY)) && !step_does(step, EFFECT(READS_CARRY)) &&
            lint_may_repeat(&whole->lint, step))
            return true;
    return false;
}

static bool has_label(const AsmStatement *statement)
{
    VECTOR_EACH (const AsmName, name, &statement->scoping.names)
        if (name->is_label)
            return true;
    return false;
}

// The part of the module in which a statement may run after a later one.
static Span find_repeated(const AsmBlock *block)
{
    Span span = {UINT32_MAX, 0};
    VECTOR_EACH (AsmStatement *const, each, &block->statements)
        if (!block->is_ordered || block->has_open_statement || (*each)->is_in_loop ||
            has_label(*each))
            span = (Span){MIN(span.start, (*each)->start),
                          (*each)->start + (*each)->ptx.written.count};
    return span;
}

static void check_statement(const AsmFlow *part, const AsmFlow *whole, IsaEffects above)
{
    const Lint *lint = &part->lint;
    if (part->statement->has_fault || part->statement->skipped || lint->flow->has_gaps)
        return;
    asm_check_roles(part);
    asm_check_motion(part);
    unwritten_check(lint);
    if (!lends_names(part->statement))
        unused_check(lint);
    if (lint->flow->effects & EFFECT(READS_CARRY) && !may_inherit_carry(whole, lint->flow, above))
        carry_check(lint);
}

void asm_check_hazards(AsmFlow whole, const Function *kernel)
{
    const AsmBlock *block = whole.block;
    Lint *lint = &whole.lint;
    lint->flow = flow_create(lint->arena, kernel, lint->dialect);
    whole.is_whole_kernel = block->is_whole_kernel && !block->is_partial && !lint->flow->has_gaps;
    VECTOR_EACH (AsmStatement *const, statement, &block->statements)
        whole.is_whole_kernel &= !(*statement)->skipped;
    lint->repeated = find_repeated(block);

    const Node *next = kernel->body;
    IsaEffects above = 0;
    VECTOR_EACH (AsmStatement *const, statement, &block->statements) {
        Span span = {(*statement)->start, (*statement)->start + (*statement)->ptx.written.count};
        while (next && next->span.start < span.start)
            next = next->next;
        AsmFlow part = whole;
        part.statement = *statement;
        part.lint.flow = flow_create_part(lint->arena, kernel, lint->dialect, next, span);
        check_statement(&part, &whole, above);
        above |= part.lint.flow->effects;
    }
    if (lint->flow->has_gaps)
        return;
    if (lint->flow->effects & EFFECT(READS_CARRY))
        asm_check_carries(&whole);
    // This comes first, since the host may give values to operands.
    if (block->on_flow)
        block->on_flow(&whole);
    if (whole.is_whole_kernel)
        lint_whole_kernel(lint);
}
