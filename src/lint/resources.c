// What a kernel must set up or give back: mbarriers and tensor memory.
#include "lint/families.h"

// The .shared variable that holds the step's mbarrier, or NULL if that is not known.
static const Symbol *mbarrier_variable(const Lint *lint, const Step *step, const Operand **operand)
{
    *operand = match_operand(step->instruction, "mbarrier");
    Value address = *operand ? flow_value(lint->flow, step, *operand) : (Value){0};
    return address.space == SPACE_SHARED ? address.variable : NULL;
}

// Arrays of unknown length all start at the same place.
static uint64_t storage_key(const Symbol *variable)
{
    return symbol_is_unsized(variable) ? 0 : (uintptr_t)variable;
}

void resources_check_mbarriers(const Lint *lint)
{
    const Operand *operand;
    Map settled = {0}; // the variables that are initialised or reported
    FLOW_EACH_STEP (step, lint->flow) {
        if (step_does(step, EFFECT(INITIALISES_MBARRIER))) {
            const Symbol *variable = mbarrier_variable(lint, step, &operand);
            if (!variable)
                return;
            map_add(lint->arena, &settled, storage_key(variable));
        }
    }
    FLOW_EACH_STEP (step, lint->flow) {
        const Symbol *variable =
            step_does(step, EFFECT(USES_MBARRIER)) ? mbarrier_variable(lint, step, &operand) : NULL;
        if (!variable || !lint_can_run(lint, step) ||
            !map_add(lint->arena, &settled, storage_key(variable)))
            continue;
        Diagnostic *diagnostic =
            diag_report(lint->diagnostics, RULE_MISSING_MBARRIER_INIT, operand->span,
                        "%s uses an mbarrier in %s, but the kernel sets none up there",
                        step_name(step), variable->name->text);
        diag_note_at(diagnostic, variable->span, "%s holds whatever was in shared memory before",
                     variable->name->text);
        diag_help(diagnostic, "let one thread run %s on it, then synchronise the block",
                  lint_op_that_does(EFFECT(INITIALISES_MBARRIER)));
    }
}

void resources_check_tensor_memory(const Lint *lint)
{
    FLOW_EACH_STEP (step, lint->flow)
        if (step_does(step, EFFECT(ALLOCATES_TENSOR_MEMORY)) && lint_can_run(lint, step))
            diag_help(diag_report(lint->diagnostics, RULE_TENSOR_MEMORY_LEAK,
                                  step->instruction->opcode_span,
                                  "the kernel never frees the tensor memory that this allocates"),
                      "let the same warp run %s before the kernel ends",
                      lint_op_that_does(EFFECT(FREES_TENSOR_MEMORY)));
}
