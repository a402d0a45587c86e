// Operands that a template uses otherwise than their constraints promise.
#include "asm/flow.h"

static bool is_uninitialized(const AsmStatement *statement, uint32_t output)
{
    return statement->host->is_uninitialized &&
           statement->host->is_uninitialized(statement, output);
}

// Guards that test different predicates may well cover every case between them.
static bool has_several_guards(const Register *reg)
{
    const Operand *last = reg->last ? reg->last->step->instruction->guard : NULL;
    for (const Definition *other = reg->last; last && other; other = other->previous) {
        const Operand *guard = other->step->instruction->guard;
        if (guard && guard->name != last->name)
            return true;
    }
    return false;
}

// Returns the operands that it reported, as a set.
static Map check_outputs_read(const AsmFlow *flow)
{
    const AsmStatement *statement = flow->statement;
    Map reported = {0};
    VECTOR_EACH (const Use, use, &flow->lint.flow->exposed_uses) {
        int operand = asm_operand_of(statement, use->reg->symbol);
        Path path;
        if (operand < 0 || statement->operands.items[operand].is_read ||
            !unwritten_on_some_path(&flow->lint, use, &path) || has_several_guards(use->reg) ||
            (!unwritten_role(use) && is_uninitialized(statement, (uint32_t)operand)) ||
            !map_add(flow->lint.arena, &reported, (uint64_t)operand))
            continue;
        asm_advise(ASM_FLOW_REPORT(flow, RULE_ASM_OUTPUT_READ, use->operand->span,
                                   "%s is only an output, but %s reads it before it is written",
                                   asm_operand_name(statement, (uint32_t)operand),
                                   step_name(use->step)),
                   operand);
    }
    return reported;
}

static void check_output_written(const AsmFlow *flow, uint32_t operand, Register *reg)
{
    Flow *graph = flow->lint.flow;
    Path path;
    if (!reg->last || graph->effects & (EFFECT(ENDS_THREAD) | EFFECT(RETURNS)) ||
        !flow_is_sometimes_unwritten(graph, &(Use){graph->exit->first, NULL, reg}, &path) ||
        has_several_guards(reg) || is_uninitialized(flow->statement, operand))
        return;
    AsmFinding finding = ASM_FLOW_REPORT(
        flow, RULE_ASM_OUTPUT_UNWRITTEN, reg->last->operand->span,
        "the output %s is written only %s, and is undefined otherwise",
        asm_operand_name(flow->statement, operand),
        reg->last->step->instruction->guard ? "when a guard holds" : "on some paths");
    if (path.count)
        note_at(finding.diagnostic,
                asm_block_locate(flow->block, path.turns[0]->fork->instruction->span),
                "this branch can pass the write by");
    asm_advise(finding, (int)operand);
}

// The last read of an input that the compiler could keep in a register of that type.
static const Use *last_input_read(const AsmFlow *flow, Scalar type)
{
    for (uint32_t i = flow->lint.flow->exposed_uses.count; i-- > 0;) {
        const Use *use = &flow->lint.flow->exposed_uses.items[i];
        int index = asm_operand_of(flow->statement, use->reg->symbol);
        const AsmOperand *operand = index < 0 ? NULL : &flow->statement->operands.items[index];
        if (operand && !operand->is_written && operand->type == type && !operand->is_known)
            return use;
    }
    return NULL;
}

static void check_early_clobber(const AsmFlow *flow, uint32_t operand, const Register *reg)
{
    const Use *read = last_input_read(flow, reg->symbol->type);
    if (!read || !reg->first || read->step <= reg->first->step)
        return;
    AsmFinding finding = ASM_FLOW_REPORT(
        flow, RULE_ASM_EARLY_CLOBBER, reg->first->operand->span,
        "%s is written before %s is read, and the compiler may give both one register",
        asm_operand_name(flow->statement, operand),
        asm_operand_name(flow->statement, read->reg->name->number));
    note_at(finding.diagnostic, asm_block_locate(flow->block, read->operand->span),
            "the input is read here");
    asm_advise(finding, (int)operand);
}

void asm_check_roles(const AsmFlow *flow)
{
    AsmStatement *statement = flow->statement;
    VECTOR_EACH (const AsmOperand, operand, &statement->operands)
        if (operand->is_tied)
            return;
    Map reported = check_outputs_read(flow);
    for (uint32_t i = 0; i < statement->operands.count; i++) {
        AsmOperand *operand = &statement->operands.items[i];
        Register *reg = flow_register(flow->lint.flow, &(Operand){.symbol = &operand->symbol});
        if (!reg || map_find(&reported, i))
            continue;
        if (!operand->is_written && reg->first)
            asm_advise(ASM_FLOW_REPORT(flow, RULE_ASM_INPUT_WRITTEN, reg->first->operand->span,
                                       "%s is only an input, but %s writes it",
                                       asm_operand_name(statement, i), step_name(reg->first->step)),
                       (int)i);
        if (!operand->is_read)
            check_output_written(flow, i, reg);
        if (operand->is_written && !operand->is_early_clobber &&
            lint_wants(&flow->lint, RULE_ASM_EARLY_CLOBBER))
            check_early_clobber(flow, i, reg);
    }
}
