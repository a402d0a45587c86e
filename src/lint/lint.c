// Runs each family of rules only where the function has an instruction that it is about.
#include "lint/lint.h"

#include "lint/families.h"
#include "syntax/prefetch.h"

static bool has_any(const Lint *lint, IsaEffects effects)
{
    return lint->flow->effects & effects;
}

static void check_operands(const Lint *lint, const Step *step)
{
    tree_prefetch_beyond(step->instruction);
    if (!step->instruction->match)
        return;
    const Parameter *parameter = step->instruction->match->signature->parameters;
    for (const Operand *operand = step->instruction->operands; operand; operand = operand->next) {
        if (step->has_large_constant &&
            (operand->kind == OPERAND_INTEGER || operand->kind == OPERAND_VECTOR))
            constants_check_operand(lint, step, operand, parameter);
        else if (operand->kind == OPERAND_ADDRESS || operand->kind == OPERAND_ELEMENT)
            addresses_check_operand(lint, step, operand, parameter);
        parameter++;
    }
}

// These need no more than the values of one instruction's operands.
static void check_steps(const Lint *lint)
{
    FLOW_EACH_STEP (step, lint->flow) {
        if ((step->has_address || step->has_large_constant) && !step_does(step, EFFECT(CALLS)))
            check_operands(lint, step);
        if (step_does(step, EFFECT(MEETS_MEMBERS)))
            warps_check_mask(lint, step);
        if (step->operation == ISA_DIVIDES || step->operation == ISA_TAKES_REMAINDER)
            constants_check_divisor(lint, step);
        else if (step->operation == ISA_MAKES_GENERIC || step->operation == ISA_LEAVES_GENERIC)
            addresses_check_conversion(lint, step);
    }
}

static void check_orderings(const Lint *lint)
{
    if (has_any(lint, EFFECT(READS_THROUGH_PROXY)))
        proxy_check(lint);
    if (has_any(lint, EFFECT(AWAITS_EARLIER_GRID)) && lint_wants(lint, RULE_EARLY_GLOBAL_LOAD))
        grids_check(lint);
}

void lint_whole_kernel(const Lint *lint)
{
    check_orderings(lint);
    if (has_any(lint, EFFECT(STARTS_WORK)))
        queues_check(lint);
    if (has_any(lint, EFFECT(CALLS)))
        return;
    if (has_any(lint, EFFECT(USES_MBARRIER)))
        resources_check_mbarriers(lint);
    if (has_any(lint, EFFECT(ALLOCATES_TENSOR_MEMORY)) &&
        !has_any(lint, EFFECT(FREES_TENSOR_MEMORY)))
        resources_check_tensor_memory(lint);
}

static void check_paths(const Lint *lint)
{
    if (has_any(lint, EFFECT(READS_LANE)) &&
        has_any(lint, EFFECT(NEEDS_WHOLE_WARP) | EFFECT(MEETS_MEMBERS)))
        warps_check_missing_lanes(lint);
    if (lint->flow->is_template)
        return;
    unwritten_check(lint);
    if (has_any(lint, EFFECT(READS_CARRY)))
        carry_check(lint);
    unused_check(lint);
    if (lint->flow->is_kernel)
        lint_whole_kernel(lint);
    else
        check_orderings(lint);
}

Lint lint_create(const RuleSet *rules, Checker *checker)
{
    return (Lint){rules, checker_dialect(checker), checker_diagnostics(checker),
                  checker_scratch(checker), .checker = checker};
}

static bool wants_any(const Lint *lint)
{
    return rule_set_has_group(lint->rules, GROUP_CORRECTNESS) ||
           rule_set_has_group(lint->rules, GROUP_PORTABILITY) ||
           rule_set_has_group(lint->rules, GROUP_PEDANTIC) ||
           target_has_own_rules(lint->dialect->gpu);
}

void lint_function(void *rules, Checker *checker, const Function *function)
{
    Lint lint = lint_create(rules, checker);
    if (!wants_any(&lint))
        return;
    lint.flow = flow_create(lint.arena, function, lint.dialect);
    lint_wave(&lint);
    check_steps(&lint);
    if (lint_wants(&lint, RULE_IDLE_MODIFIER) || lint_wants(&lint, RULE_DEPRECATED_INSTRUCTION) ||
        lint_wants(&lint, RULE_UNDOCUMENTED_FORM))
        forms_check(&lint);
    // What an error hides might be just what a path seems to lack.
    if (!lint.flow->has_gaps)
        check_paths(&lint);
}
