// Decides how much each rule may assume about a function's asm statements.
#include "inline/hazards.h"

enum { DEEPEST_PLAIN_CALL = 4, MOST_PLAIN_CALLS = 1000 };

Diagnostic *hazard_report(Trial *trial, RuleId rule, Span span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = string_vformat(trial->found.arena, format, arguments);
    va_end(arguments);
    Location location = fragment_locate(trial->inspection, trial->fragment, span);
    Diagnostic *diagnostic = TRIAL_REPORT_AT(trial, rule, location, "%s", message);
    Snippet *snippet = fragment_snippet_at(trial->fragment, span.start);
    note_macro_text(trial->inspection, snippet, diagnostic,
                    place_written(snippet, snippet_span(snippet, span)));
    return diagnostic;
}

void hazard_note_operand(const Trial *trial, const Snippet *snippet, Diagnostic *diagnostic,
                         uint32_t operand, const char *message)
{
    TokenRange range = operand_tokens(&snippet->statement->operands.items[operand]);
    note_at(diagnostic, unit_locate_range(trial->inspection->unit, range), message);
}

const char *hazard_spell_operand(const Trial *trial, const Snippet *snippet, uint32_t operand)
{
    return unit_spell(trial->inspection->unit, trial->found.arena,
                      snippet->statement->operands.items[operand].expression);
}

const CDeclaration *variable_at(const CUnit *unit, const CScope *scope, uint32_t token)
{
    const CToken *name = &unit->tokens[token];
    const CDeclaration *declaration =
        name->word == WORD_IDENTIFIER ? unit_lookup(unit, scope, name->name, token) : NULL;
    return declaration && declaration->kind == DECLARED_VARIABLE ? declaration : NULL;
}

// CUDA's intrinsics start with two underscores. Two families of them manage copies and mbarriers.
static bool is_plain_intrinsic(Slice name)
{
    return slice_starts_with(name, "__") && !slice_starts_with(name, "__pipeline") &&
           !slice_starts_with(name, "__mbarrier") && !slice_starts_with(name, "__nv");
}

// Whether none of its calls can lead to PTX that commits, waits, fences, sets up or frees.
static bool has_only_plain_calls(CUnit *unit, CFunction *function, unsigned depth, unsigned *budget)
{
    unit_scan_body(unit, function);
    VECTOR_EACH (const CCall, call, &function->calls) {
        if (!--*budget)
            return false;
        CFunction *callee = unit_callee(unit, call);
        if (callee ? callee->has_asm || !depth ||
                         !has_only_plain_calls(unit, callee, depth - 1, budget)
                   : !is_plain_intrinsic(name_slice(unit->tokens[call->token].name)))
            return false;
    }
    return true;
}

static bool is_whole_kernel(const Trial *trial)
{
    const Fragment *fragment = trial->fragment;
    VECTOR_EACH (const Snippet, snippet, &fragment->snippets)
        if (snippet->skipped)
            return false;
    unsigned budget = MOST_PLAIN_CALLS;
    return fragment->function->is_kernel && !fragment->is_partial &&
           has_only_plain_calls(trial->inspection->unit, fragment->function, DEEPEST_PLAIN_CALL,
                                &budget);
}

static bool lends_names(const Snippet *snippet)
{
    VECTOR_EACH (const AsmName, name, &snippet->names)
        if (name->is_bare)
            return true;
    return snippet->opened || snippet->fragment->spans || snippet->fragment->is_partial;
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

static void check_statement(const Statement *statement, bool may_inherit_carry)
{
    const Lint *lint = &statement->lint;
    const Snippet *snippet = statement->snippet;
    if (snippet->has_fault || snippet->skipped || lint->flow->has_gaps)
        return;
    roles_check(statement);
    motion_check_statement(statement);
    unwritten_check(lint);
    if (!lends_names(snippet))
        unused_check(lint);
    if (lint->flow->effects & EFFECT(READS_CARRY) && !may_inherit_carry)
        carry_check(lint);
}

// In a loop, the carry may come from further down.
static bool may_inherit_carry(const Flow *part, IsaEffects above, const Flow *whole, bool is_whole)
{
    if (above & EFFECT(SETS_CARRY))
        return true;
    return !starts_carry_chain(part) && !(is_whole && !(whole->effects & EFFECT(SETS_CARRY)));
}

void hazards_check_templates(Trial *trial)
{
    Lint whole = lint_create(trial->inspection->request->rules, trial->checker);
    whole.flow = flow_create(whole.arena, trial->kernel, whole.dialect);
    bool is_whole = !whole.flow->has_gaps && is_whole_kernel(trial);
    const Node *next = trial->kernel->body;
    IsaEffects above = 0;
    VECTOR_EACH (Snippet, snippet, &trial->fragment->snippets) {
        Span span = {snippet->start, snippet->start + (uint32_t)snippet->text.length};
        while (next && next->span.start < span.start)
            next = next->next;
        Statement statement = {trial, snippet, whole};
        Flow *part = statement.lint.flow =
            flow_create_part(whole.arena, trial->kernel, whole.dialect, next, span);
        check_statement(&statement, part->has_gaps || whole.flow->has_gaps ||
                                        may_inherit_carry(part, above, whole.flow, is_whole));
        above |= part->effects;
    }
    if (whole.flow->has_gaps)
        return;
    if (whole.flow->effects & EFFECT(READS_CARRY))
        motion_check_carries(trial, &whole);
    pointers_check(trial, &whole);
    if (is_whole) {
        lint_whole_kernel(&whole);
        pointers_check_stores(trial, &whole);
    }
}
