// With programmatic dependent launch, a kernel starts before the previous one ends. This reports
// global loads that can run before the wait for it.
#include "flow/dataflow.h"
#include "lint/families.h"

enum { NOT_AWAITED = 1 };

static Facts pass_wait(void *context, const Step *step, Facts facts)
{
    (void)context;
    (void)step;
    (void)facts;
    return 0;
}

static bool loads_global_memory(const Step *step)
{
    const Instruction *instruction = step->instruction;
    bool is_load = step_does(step, EFFECT(READS_MEMORY) | EFFECT(ACCESSES_VALUE)) &&
                   instruction->operands->flags & OPERAND_WRITTEN;
    if (is_load)
        return match_space(instruction->match) == SPACE_GLOBAL;
    bool is_copy = step_does(step, EFFECT(IN_COPY_QUEUE) | EFFECT(USES_MBARRIER)) &&
                   !step_does(step, EFFECT(READS_THROUGH_PROXY));
    return is_copy &&
           (match_operand(instruction, "source") || match_operand(instruction, "tensor"));
}

void grids_check(const Lint *lint)
{
    Solution *solution =
        dataflow_solve(lint->flow, &(Problem){.boundary = NOT_AWAITED,
                                              .relevant = EFFECT(AWAITS_EARLIER_GRID),
                                              .through = pass_wait,
                                              .traced = NOT_AWAITED});
    const Step *wait = lint->flow->steps;
    while (!step_does(wait, EFFECT(AWAITS_EARLIER_GRID)))
        wait++;
    FLOW_EACH_STEP (step, lint->flow) {
        if (!loads_global_memory(step) || !dataflow_at(solution, step))
            continue;
        Diagnostic *diagnostic =
            diag_report(lint->diagnostics, RULE_EARLY_GLOBAL_LOAD, step->instruction->opcode_span,
                        "%s can run before %s, and miss what the previous grid stores",
                        step_name(step), wait->instruction->opcode->text);
        Path path = dataflow_trace(solution, step->block);
        if (wait < step)
            lint_note_path(diagnostic, &path);
        diag_note_at(diagnostic, wait->instruction->span, "the wait is here");
    }
}
