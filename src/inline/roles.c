// Operands that a template uses otherwise than their constraints promise.
#include "host/cuda/lex.h"
#include "inline/hazards.h"

static Register *register_of(const Statement *statement, uint32_t operand)
{
    return flow_register(statement->lint.flow,
                         &(Operand){.symbol = &statement->snippet->bindings[operand].symbol});
}

static void offer_modifiers(const Statement *statement, Diagnostic *diagnostic, uint32_t operand,
                            const char *modifiers)
{
    fix_with_constraint(statement->trial->inspection, statement->snippet, diagnostic, operand,
                        slice_of(modifiers), statement->snippet->bindings[operand].letter);
}

static void explain_lost_value(const Statement *statement, Diagnostic *diagnostic, uint32_t operand)
{
    const Snippet *snippet = statement->snippet;
    hazard_note_operand(statement->trial, snippet, diagnostic, operand,
                        string_format(statement->lint.arena,
                                      "with =, the compiler does not pass in the value of %s",
                                      hazard_spell_operand(statement->trial, snippet, operand)));
    offer_modifiers(statement, diagnostic, operand,
                    snippet->bindings[operand].is_early_clobber ? "+&" : "+");
}

// Whether the output is a local variable, or a part of one, that nothing has given a value yet.
static bool holds_no_value(const Statement *statement, uint32_t operand)
{
    const CUnit *unit = statement->trial->inspection->unit;
    const AsmStatement *written = statement->snippet->statement;
    TokenRange expression = written->operands.items[operand].expression;
    const CDeclaration *variable = NULL;
    for (uint32_t at = expression.start; !variable && at < expression.end; at++)
        variable = variable_at(unit, written->scope, at);
    if (!variable || variable->token < statement->trial->fragment->function->body.start ||
        variable->initializer.end > variable->initializer.start)
        return false;
    // Other elements of an array may have been written, by statements like this one.
    bool is_plain = expression.end == expression.start + 1;
    for (uint32_t at = variable->token + 1; at < written->keyword; at++)
        if (unit->tokens[at].name == unit->tokens[variable->token].name &&
            (is_plain || unit->tokens[at - 2].word != WORD_STRING))
            return false;
    return true;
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
static Map check_outputs_read(const Statement *statement)
{
    const Lint *lint = &statement->lint;
    Map reported = {0};
    VECTOR_EACH (const Use, use, &lint->flow->exposed_uses) {
        int operand = snippet_operand_of(statement->snippet, use->reg->symbol);
        Path path;
        if (operand < 0 || statement->snippet->bindings[operand].is_read ||
            !unwritten_on_some_path(lint, use, &path) || has_several_guards(use->reg))
            continue;
        if ((!unwritten_role(use) && holds_no_value(statement, (uint32_t)operand)) ||
            !map_add(lint->arena, &reported, (uint64_t)operand))
            continue;
        Diagnostic *diagnostic =
            hazard_report(statement->trial, RULE_ASM_OUTPUT_READ, use->operand->span,
                          "%%%d is only an output, but %s reads it before it is written", operand,
                          step_name(use->step));
        explain_lost_value(statement, diagnostic, (uint32_t)operand);
    }
    return reported;
}

static void check_output_written(const Statement *statement, uint32_t operand, Register *reg)
{
    Flow *flow = statement->lint.flow;
    Path path;
    if (!reg->last || flow->effects & (EFFECT(ENDS_THREAD) | EFFECT(RETURNS)) ||
        !flow_is_sometimes_unwritten(flow, &(Use){flow->exit->first, NULL, reg}, &path) ||
        has_several_guards(reg) || holds_no_value(statement, operand))
        return;
    Diagnostic *diagnostic =
        hazard_report(statement->trial, RULE_ASM_OUTPUT_UNWRITTEN, reg->last->operand->span,
                      "the output %%%u is written only %s, and is undefined otherwise", operand,
                      reg->last->step->instruction->guard ? "when a guard holds" : "on some paths");
    if (path.count)
        note_at(diagnostic,
                fragment_locate(statement->trial->inspection, statement->trial->fragment,
                                path.turns[0]->fork->instruction->span),
                "this branch can pass the write by");
    explain_lost_value(statement, diagnostic, operand);
}

static void report_input_written(const Statement *statement, uint32_t operand, const Register *reg)
{
    const Snippet *snippet = statement->snippet;
    Diagnostic *diagnostic = hazard_report(
        statement->trial, RULE_ASM_INPUT_WRITTEN, reg->first->operand->span,
        "%%%u is only an input, but %s writes it", operand, step_name(reg->first->step));
    hazard_note_operand(statement->trial, snippet, diagnostic, operand,
                        string_format(statement->lint.arena,
                                      "the compiler assumes that the register still holds %s",
                                      hazard_spell_operand(statement->trial, snippet, operand)));
    diag_help(diagnostic, "make it an output with \"+%c\", or compute in a .reg of the template",
              snippet->bindings[operand].letter);
}

// The last read of an input that the compiler could keep in a register of the output's type.
static const Use *last_rival(const Statement *statement, Scalar type)
{
    const Flow *flow = statement->lint.flow;
    const Snippet *snippet = statement->snippet;
    for (uint32_t i = flow->exposed_uses.count; i-- > 0;) {
        const Use *use = &flow->exposed_uses.items[i];
        int operand = snippet_operand_of(snippet, use->reg->symbol);
        if (operand >= 0 && !snippet->bindings[operand].is_written &&
            use->reg->symbol->type == type &&
            !snippet->statement->operands.items[operand].value.is_known)
            return use;
    }
    return NULL;
}

static void check_early_clobber(const Statement *statement, uint32_t operand, const Register *reg)
{
    const AsmBinding *binding = &statement->snippet->bindings[operand];
    const Use *rival = last_rival(statement, reg->symbol->type);
    if (!rival || !reg->first || rival->step <= reg->first->step)
        return;
    Diagnostic *diagnostic = hazard_report(
        statement->trial, RULE_ASM_EARLY_CLOBBER, reg->first->operand->span,
        "%%%u is written before %s is read, and the compiler may give both one register", operand,
        rival->reg->name->text);
    note_at(diagnostic,
            fragment_locate(statement->trial->inspection, statement->trial->fragment,
                            rival->operand->span),
            "the input is read here");
    offer_modifiers(statement, diagnostic, operand, binding->is_read ? "+&" : "=&");
}

// clang lets an input such as "0"(x) share an output's register.
static bool has_tied_operands(const AsmStatement *written)
{
    VECTOR_EACH (const AsmOperand, operand, &written->operands)
        if (lex_is_digit(operand->letters.bytes[0]))
            return true;
    return false;
}

void roles_check(const Statement *statement)
{
    const Snippet *snippet = statement->snippet;
    if (has_tied_operands(snippet->statement))
        return;
    Map reported = check_outputs_read(statement);
    for (uint32_t operand = 0; operand < snippet->statement->operands.count; operand++) {
        const AsmBinding *binding = &snippet->bindings[operand];
        Register *reg = register_of(statement, operand);
        if (!reg || map_find(&reported, operand))
            continue;
        if (!binding->is_written && reg->first)
            report_input_written(statement, operand, reg);
        if (!binding->is_read)
            check_output_written(statement, operand, reg);
        if (binding->is_written && !binding->is_early_clobber &&
            lint_wants(&statement->lint, RULE_ASM_EARLY_CLOBBER))
            check_early_clobber(statement, operand, reg);
    }
}
