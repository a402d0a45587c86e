// Spellings that ptxas takes though the manual lacks them or advises against them.
#include "lint/families.h"
#include "match/miss.h"

static void check_idle_modifiers(const Lint *lint, const Instruction *instruction)
{
    Opcode opcode = opcode_of(instruction);
    for (unsigned i = 0; i < opcode.count; i++) {
        if (!(instruction->match->idle_modifiers >> i & 1))
            continue;
        Slice text = opcode.modifiers[i].text;
        Span span = opcode_modifier_span(&opcode, i, instruction, lint->diagnostics->source);
        Diagnostic *diagnostic = diag_report(lint->diagnostics, RULE_IDLE_MODIFIER, span,
                                             "this .%.*s has no effect on %.*s", SLICE_ARGS(text),
                                             SLICE_ARGS(opcode.name));
        if (span.start != instruction->opcode_span.start)
            fix_replace(diag_fix(diagnostic, FIX_UNSAFE, "remove it"), span, "");
    }
}

static void check_deprecations(const Lint *lint, const Instruction *instruction)
{
    const Match *match = instruction->match;
    IsaContext context = dialect_context(lint->dialect);
    OperandIndex index;
    context.binding = &match->binding;
    operands_index(&index, &context, instruction, match->signature);
    ISA_EACH (IsaRule, rule, rules, match->form->deprecations)
        if (isa_evaluate(rule->test, &context))
            diag_report(lint->diagnostics, RULE_DEPRECATED_INSTRUCTION, instruction->opcode_span,
                        "%s is deprecated: %s", instruction->opcode->text,
                        isa_rule_message(lint->arena, rule, &context));
}

void forms_check(const Lint *lint)
{
    FLOW_EACH_STEP (step, lint->flow) {
        const Instruction *instruction = step->instruction;
        const Match *match = instruction->match;
        if (!match)
            continue;
        if (match->idle_modifiers)
            check_idle_modifiers(lint, instruction);
        if (match->form->deprecations.count)
            check_deprecations(lint, instruction);
        if (match->form->is_quirk)
            diag_report(lint->diagnostics, RULE_UNDOCUMENTED_FORM, instruction->opcode_span,
                        "ptxas takes this form of %s, but the manual does not define it",
                        step_name(step));
    }
}
