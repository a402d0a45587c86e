// Registers that are read before anything is written to them.
#include "lint/families.h"

static bool is_in_address(const Instruction *instruction, const Operand *use)
{
    LIST_EACH (const Operand, operand, instruction->operands)
        if (operand->span.start <= use->span.start && use->span.end <= operand->span.end)
            return operand->kind == OPERAND_ADDRESS || operand->kind == OPERAND_ELEMENT;
    return false;
}

const char *unwritten_role(const Use *use)
{
    const Step *step = use->step;
    const Instruction *instruction = step->instruction;
    if (use->operand == instruction->guard)
        return "is used as a guard";
    if (is_in_address(instruction, use->operand))
        return "is used as an address";
    // The first product of a sum ignores what its accumulator holds.
    if (step_does(step, EFFECT(PINS_ACCUMULATOR)) && use->operand->flags & OPERAND_WRITTEN)
        return NULL;
    bool is_passed_on = step_does(step, EFFECT(MOVES_BITS) | EFFECT(CALLS)) &&
                        use->operand != match_operand(instruction, "condition") &&
                        use->operand != match_operand(instruction, "mask");
    return is_passed_on ? NULL : "is computed with";
}

// Code that realigns data leaves the last word unloaded where the shift will be 0.
static bool may_be_shifted_by_zero(const Lint *lint, const Use *use)
{
    if (use->operand != funnel_fill(use->step))
        return false;
    Value amount = flow_value(lint->flow, use->step, step_last_operand(use->step));
    return !value_is_constant(&amount);
}

static void report_never(const Lint *lint, const Use *use, const char *role)
{
    const Register *reg = use->reg;
    Diagnostic *diagnostic = diag_report(
        lint->diagnostics, role ? RULE_UNWRITTEN_REGISTER : RULE_MAYBE_UNWRITTEN_REGISTER,
        use->operand->span, "%s %s, but %s", reg->name->text, role ? role : "is passed on",
        reg->first ? "no path to here writes it" : "nothing ever writes it");
    if (!reg->first)
        diag_note_at(diagnostic, reg->symbol->span, "it is declared here, with no value");
    else if (reg->first->step != use->step)
        diag_note_at(diagnostic, reg->first->operand->span, "this write cannot come before it");
}

static void report_sometimes(const Lint *lint, const Use *use, const Path *path)
{
    const Definition *nearest = flow_definition_above(lint->flow, use->reg, use->step);
    if (!nearest)
        nearest = use->reg->first;
    Diagnostic *diagnostic =
        diag_report(lint->diagnostics, RULE_MAYBE_UNWRITTEN_REGISTER, use->operand->span,
                    "%s is read, but on some path nothing has written it", use->reg->name->text);
    lint_note_path(diagnostic, path);
    diag_note_at(diagnostic, nearest->operand->span, "this writes it only %s",
                 nearest->step->instruction->guard ? "when its guard holds"
                 : nearest->step >= use->step      ? "afterwards"
                                                   : "on other paths");
}

bool unwritten_on_some_path(const Lint *lint, const Use *use, Path *path)
{
    const Definition *above = flow_definition_above(lint->flow, use->reg, use->step);
    const Operand *writer = above ? above->step->instruction->guard : NULL;
    const Operand *reader = use->step->instruction->guard;
    bool shares_guard = writer && reader && writer->name == reader->name &&
                        !((writer->flags ^ reader->flags) & OPERAND_INVERTED);
    return !shares_guard && flow_is_sometimes_unwritten(lint->flow, use, path) &&
           !use_is_idle(lint, use);
}

void unwritten_check(const Lint *lint)
{
    Flow *flow = lint->flow;
    bool wants_maybe = lint_wants(lint, RULE_MAYBE_UNWRITTEN_REGISTER);
    if (!wants_maybe && !lint_wants(lint, RULE_UNWRITTEN_REGISTER))
        return;
    Map reported = {0}; // by the register, and whether the finding is certain
    VECTOR_EACH (const Use, use, &flow->exposed_uses) {
        uintptr_t key = (uintptr_t)use->reg;
        Path path;
        if (reported.count && map_find(&reported, key))
            continue;
        if (flow_is_never_written(flow, use)) {
            const char *role = may_be_shifted_by_zero(lint, use) ? NULL : unwritten_role(use);
            if ((role || wants_maybe) && lint_can_run(lint, use->step) && !use_is_idle(lint, use) &&
                map_add(lint->arena, &reported, key + !role))
                report_never(lint, use, role);
        } else if (wants_maybe && !use->reg->is_given && unwritten_on_some_path(lint, use, &path)) {
            map_add(lint->arena, &reported, key);
            report_sometimes(lint, use, &path);
        }
    }
    if (!flow->search_budget)
        diag_report(lint->diagnostics, RULE_NOT_CHECKED, flow->function->name.span,
                    "%s has too many paths to check whether all its registers are written",
                    flow->function->name.name->text);
}
