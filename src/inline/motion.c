// Statements that the compiler may move, merge or drop, though their instructions cannot bear it.
#include "inline/hazards.h"

#define TOUCHES_MEMORY                                                                             \
    (EFFECT(READS_MEMORY) | EFFECT(WRITES_MEMORY) | EFFECT(ORDERS_MEMORY) | EFFECT(USES_MBARRIER))

enum { COLONS_BEFORE_CLOBBERS = 3 };

// One with no outputs is volatile by itself.
static bool is_volatile(const AsmStatement *statement)
{
    return statement->is_volatile || !statement->operands.count ||
           !statement->operands.items->is_output;
}

static bool clobbers_memory(const AsmStatement *statement)
{
    VECTOR_EACH (const AsmClobber, clobber, &statement->clobbers)
        if (slice_is(clobber->text, "memory"))
            return true;
    return false;
}

static bool add_after(Inspection *inspection, const AsmStatement *statement, Fix *fix,
                      uint32_t token, const char *text)
{
    const CUnit *unit = inspection->unit;
    if (!edit_tokens(inspection, statement, fix, (TokenRange){token, token + 1}, text))
        return false;
    VECTOR_LAST(&fix->edits)->location.span =
        span_at(unit_locate(unit, &unit->tokens[token]).span.end);
    return true;
}

static bool add_volatile(Inspection *inspection, const AsmStatement *statement, Fix *fix)
{
    return is_volatile(statement) ||
           add_after(inspection, statement, fix, statement->keyword, " volatile");
}

static bool add_memory_clobber(Inspection *inspection, const AsmStatement *statement, Fix *fix)
{
    const CUnit *unit = inspection->unit;
    int colons = 0;
    for (uint32_t at = statement->literals.end; at < statement->close; at++) {
        uint8_t word = unit->tokens[at].word;
        colons += word == ':' ? 1 : word == WORD_SCOPE ? 2 : 0;
        if (word == '(')
            at = unit_partner(unit, at);
    }
    // To clang, the first colon gives % a meaning.
    if (!colons && strchr(statement->text.bytes, '%'))
        return false;
    int missing = MAX(COLONS_BEFORE_CLOBBERS - colons, 0);
    const char *text =
        statement->clobbers.count
            ? ", \"memory\""
            : string_format(unit->arena, "%s%.*s \"memory\"", missing ? " " : "", missing, ":::");
    return add_after(inspection, statement, fix, statement->close - 1, text);
}

static const Step *first_that_does(const Flow *flow, IsaEffects effects)
{
    FLOW_EACH_STEP (step, flow)
        if (step_does(step, effects))
            return step;
    return NULL;
}

static void report_movable(const Statement *statement, const Step *step)
{
    Inspection *inspection = statement->trial->inspection;
    const AsmStatement *written = statement->snippet->statement;
    bool touches_memory = step_does(step, TOUCHES_MEMORY);
    const char *danger =
        step_does(step, EFFECT(WRITES_MEMORY))
            ? "writes memory, but the compiler may drop, merge or move it"
        : touches_memory
            ? "depends on memory, but the compiler may reuse its result, or move it past stores "
              "and out of loops"
            : "gives a new result each time, but the compiler may reuse an earlier one";
    Diagnostic *diagnostic =
        hazard_report(statement->trial, RULE_ASM_NOT_VOLATILE, step->instruction->span,
                      "this %s %s", step_name(step), danger);
    note_at(diagnostic, unit_locate(inspection->unit, &inspection->unit->tokens[written->keyword]),
            "without volatile, the statement counts as a pure function of its inputs");
    Fix *fix =
        diag_fix(diagnostic, FIX_UNSAFE, "add volatile%s", touches_memory ? " and \"memory\"" : "");
    fix_keep_if(diagnostic, add_volatile(inspection, written, fix) &&
                                (!touches_memory || add_memory_clobber(inspection, written, fix)));
}

static void report_unordered(const Statement *statement, const Step *step)
{
    Diagnostic *diagnostic = hazard_report(
        statement->trial, RULE_ASM_MEMORY_CLOBBER, step->instruction->opcode_span,
        "%s orders memory accesses, but without \"memory\" the compiler may move others across it",
        step_name(step));
    Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "add \"memory\"");
    fix_keep_if(diagnostic, add_memory_clobber(statement->trial->inspection,
                                               statement->snippet->statement, fix));
}

static bool is_plain_load(const Statement *statement, const Step *step)
{
    return step_does(step, EFFECT(ACCESSES_VALUE)) &&
           !first_that_does(statement->lint.flow,
                            (TOUCHES_MEMORY | EFFECT(VARIES)) & ~EFFECT(READS_MEMORY));
}

static uint64_t key_of_spelling(const CUnit *unit, TokenRange range)
{
    uint64_t key = 0;
    for (uint32_t at = range.start; at < range.end; at++)
        key = key_with_number(key, unit->tokens[at].name->id);
    return key;
}

static void list_volatile_inputs(Trial *trial)
{
    VECTOR_EACH (const Snippet, snippet, &trial->fragment->snippets)
        VECTOR_EACH (const AsmOperand, operand, &snippet->statement->operands)
            if (!operand->is_output && is_volatile(snippet->statement))
                map_add(trial->found.arena, &trial->volatile_inputs,
                        key_of_spelling(trial->inspection->unit, operand->expression));
    trial->has_listed_inputs = true;
}

// Wrappers and loops that read a kernel's input are meant to be pure. A loop that waits, a volatile
// statement at the same address, or a kernel in sight leaves room for a store.
static bool may_see_stores(const Statement *statement)
{
    Trial *trial = statement->trial;
    if (trial->fragment->function->has_while || trial->fragment->reached_from)
        return true;
    if (!trial->has_listed_inputs)
        list_volatile_inputs(trial);
    VECTOR_EACH (const AsmOperand, operand, &statement->snippet->statement->operands)
        if (!operand->is_output &&
            map_find(&trial->volatile_inputs,
                     key_of_spelling(trial->inspection->unit, operand->expression)))
            return true;
    return false;
}

void motion_check_statement(const Statement *statement)
{
    const AsmStatement *written = statement->snippet->statement;
    if (clobbers_memory(written))
        return;
    bool is_movable = !is_volatile(written);
    const Step *step = first_that_does(
        statement->lint.flow, is_movable ? TOUCHES_MEMORY | EFFECT(VARIES) : EFFECT(ORDERS_MEMORY));
    if (!step || (is_movable && is_plain_load(statement, step) && !may_see_stores(statement)))
        return;
    if (is_movable)
        report_movable(statement, step);
    else if (lint_wants(&statement->lint, RULE_ASM_MEMORY_CLOBBER))
        report_unordered(statement, step);
}

// The carry flag that a text leaves is that of its last .cc, unless a later instruction reads it.
static bool leaves_carry(const char *text)
{
    const char *last = NULL;
    for (const char *at = text; (at = strstr(at, ".cc")); at++)
        last = at;
    for (const char *at = last; at && (at = strchr(at, ';'));) {
        at += strspn(at, "; \t\r\n{}");
        const IsaOp *op = isa_longest_op((Slice){at, strcspn(at, " \t\r\n;")});
        for (unsigned i = 0; op && i < op->forms.count; i++)
            ISA_EACH (IsaDeed, deed, deeds, isa_op_form(op, i)->deeds)
                if (deed->effect == ISA_EFFECT_READS_CARRY)
                    return false;
    }
    return last;
}

// Any of them may be the one that runs before the reader.
static bool add_volatile_to_setters(Inspection *inspection, CFunction *function, Fix *fix)
{
    CUnit *unit = inspection->unit;
    unit_scan_body(unit, function);
    bool is_complete = true;
    VECTOR_EACH (const AsmStatement, statement, &function->statements)
        if (leaves_carry(statement->text.bytes) &&
            unit_source(unit, &unit->tokens[statement->keyword]) == fix->source)
            is_complete &= add_volatile(inspection, statement, fix);
    return is_complete;
}

// `setter` is NULL if the carry comes from another function.
static void check_link(Trial *trial, const Step *setter, const Step *reader)
{
    Inspection *inspection = trial->inspection;
    const Snippet *to = fragment_snippet_at(trial->fragment, reader->instruction->span.start);
    const Snippet *from =
        setter ? fragment_snippet_at(trial->fragment, setter->instruction->span.start) : to;
    if ((setter && from == to) || (is_volatile(from->statement) && is_volatile(to->statement)))
        return;
    Diagnostic *diagnostic =
        hazard_report(trial, RULE_ASM_CARRY_CHAIN, reader->instruction->opcode_span,
                      "%s reads the carry of another statement, but without volatile the compiler "
                      "may drop or reorder either",
                      step_name(reader));
    if (setter)
        note_at(diagnostic,
                fragment_locate(inspection, trial->fragment, setter->instruction->opcode_span),
                "the carry is set here");
    diag_help(diagnostic, "a chain is safest in one statement");
    Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "make the chain's statements volatile");
    bool is_complete =
        leaves_carry(to->statement->text.bytes) || add_volatile(inspection, to->statement, fix);
    VECTOR_EACH (CFunction *, function, &inspection->unit->functions)
        if (setter ? *function == trial->fragment->function : (*function)->has_asm)
            is_complete &= add_volatile_to_setters(inspection, *function, fix);
    if (setter && !leaves_carry(from->statement->text.bytes))
        is_complete &= add_volatile(inspection, from->statement, fix);
    fix_keep_if(diagnostic, is_complete && fix->edits.count);
}

static bool lacks_carry(const Trial *trial, const Step *reader)
{
    VECTOR_EACH (Diagnostic *const, found, &trial->found.found)
        if ((*found)->rule == RULE_MISSING_CARRY &&
            (*found)->location.span.start == reader->instruction->opcode_span.start)
            return true;
    return false;
}

void motion_check_carries(Trial *trial, const Lint *whole)
{
    const Step *setter = NULL;
    FLOW_EACH_STEP (step, whole->flow) {
        if (step_does(step, EFFECT(READS_CARRY)) && (setter || !lacks_carry(trial, step)))
            check_link(trial, setter, step);
        if (step_does(step, EFFECT(SETS_CARRY)))
            setter = step;
    }
}
