// Makes the diagnostic for a statement that no form takes. It picks the leading fault of the
// nearest form, and passes it to the file that words that kind.
#include "match/report.h"

#include <assert.h>

#include "match/reporter.h"

// Whether the rule asks for one absent modifier, whatever the rest and the module are.
static bool only_demands_a_modifier(const Reporter *reporter)
{
    const IsaExpr *test = isa_expr(reporter->fault->rule->test);
    for (unsigned i = 0; i < reporter->diagnosis->opcode.count; i++) {
        unsigned slot = reporter->miss->filling.slot_of[i];
        if (slot != NO_SLOT && test->slots >> slot & 1)
            return false;
    }
    return __builtin_popcount(test->slots) == 1 && !test->names_facts;
}

static RuleId rule_for_broken(const Reporter *reporter)
{
    if (!fault_is_in_modifiers(reporter->fault))
        return RULE_OPERAND_VALUE;
    return only_demands_a_modifier(reporter) ? RULE_MISSING_MODIFIER : RULE_MODIFIER_CONFLICT;
}

static Diagnostic *report_broken_rule(const Reporter *reporter)
{
    const IsaRule *rule = reporter->fault->rule;
    IsaContext context = miss_context(reporter->diagnosis, reporter->miss);
    const Operand *const *operands = context.operands;
    const char *texts[ISA_MAX_OPERANDS];
    for (unsigned id = 0; id < ISA_MAX_OPERANDS; id++)
        texts[id] = operands[id] ? quote_operand(reporter->arena, reporter->diagnostics->source,
                                                 operands[id])
                                 : "nothing";
    context.operand_texts = texts;
    Spans others = {0};
    Span span = expression_span(reporter, rule->test, &others);
    Diagnostic *diagnostic =
        diag_report(reporter->diagnostics, rule_for_broken(reporter), span, "%s: %s",
                    report_subject(reporter), isa_rule_message(reporter->arena, rule, &context));
    VECTOR_EACH (const Span, other, &others)
        diag_mark(diagnostic, *other);
    return diagnostic;
}

// The words that follow `prefix`, which ends in a dot, in the names of ops.
static Strings continuations(Arena *arena, Slice prefix)
{
    Strings words = {0};
    VECTOR_EACH (const IsaOp, op, &isa.ops) {
        Slice name = slice_of(isa_text(op->name));
        if (name.length > prefix.length &&
            slice_equals((Slice){name.bytes, prefix.length}, prefix)) {
            Slice rest = slice_after(name, prefix.length);
            Slice word = slice_split(&rest, '.');
            strings_add_once(arena, &words, string_format(arena, ".%.*s", SLICE_ARGS(word)));
        }
    }
    return words;
}

// "mbarrier" is no op, but it starts several. This finds where the opcode departs from them all.
static Diagnostic *report_unknown_op(Diagnostics *diagnostics, const Diagnosis *diagnosis)
{
    Arena *arena = diagnosis->arena;
    const Instruction *instruction = diagnosis->instruction;
    const Opcode *opcode = &diagnosis->opcode;
    Strings choices = {0};
    const char *known = NULL;
    const char *prefix = slice_copy(arena, opcode->name);
    for (const Modifier *word = opcode->modifiers;; word++) {
        Strings more = continuations(arena, slice_of(string_format(arena, "%s.", prefix)));
        if (!more.count)
            break;
        choices = more;
        known = prefix;
        if (word == opcode->modifiers + opcode->count)
            break;
        prefix = string_format(arena, "%s.%.*s", prefix, SLICE_ARGS(word->text));
    }
    Span span = instruction->opcode_span;
    if (!known)
        return diag_report(diagnostics, RULE_UNKNOWN_INSTRUCTION,
                           (Span){span.start, span.start + (uint32_t)opcode->name.length},
                           "there is no instruction %s", prefix);
    if (isa_find_op(slice_of(prefix)))
        return diag_report(diagnostics, RULE_UNKNOWN_INSTRUCTION, span,
                           "%s is one name, which no space may interrupt", prefix);
    return diag_report(diagnostics, RULE_UNKNOWN_INSTRUCTION, span,
                       "there is no instruction %s; right after %s comes %s", prefix, known,
                       string_join(arena, &choices, "or"));
}

static Diagnostic *report_fault(const Reporter *reporter)
{
    switch (reporter->fault->kind) {
    case FAULT_BROKEN_RULE:
        return report_broken_rule(reporter);
    case FAULT_OPERAND_COUNT:
        return report_operand_count(reporter);
    case FAULT_UNAVAILABLE:
        return report_unavailable(reporter);
    default:
        return fault_is_in_modifiers(reporter->fault) ? report_modifier_fault(reporter)
                                                      : report_operand_fault(reporter);
    }
}

// An unknown word explains the other faults better than they explain it.
static const Fault *leading_fault(const Diagnosis *diagnosis, const Miss *miss)
{
    assert(miss->faults.count > 0);
    for (const Fault *fault = miss->faults.items; fault < miss->faults.items + miss->faults.count;
         fault++)
        if ((fault->kind == FAULT_SURPLUS_MODIFIER || fault->kind == FAULT_WRONG_MODIFIER) &&
            !diagnosis->opcode.modifiers[fault->modifier].word)
            return fault;
    return miss->faults.items;
}

Diagnostic *report_nearest_miss(Diagnostics *diagnostics, const Diagnosis *diagnosis)
{
    Diagnostic *diagnostic = NULL;
    if (diagnosis->misses.count) {
        const Miss *miss = diagnosis->misses.items[0];
        diagnostic =
            report_fault(&(Reporter){diagnostics, diagnosis, diagnosis->arena,
                                     diagnosis->instruction, miss, leading_fault(diagnosis, miss)});
    } else {
        diagnostic = report_unknown_op(diagnostics, diagnosis);
    }
    const Dialect *dialect = diagnosis->dialect;
    if (dialect->is_newer_than_tables && diagnostic->rule != RULE_OPERAND_WIDTH &&
        diagnostic->rule != RULE_OPERAND_TYPE) {
        diagnostic->severity = SEVERITY_WARNING;
        diag_note(diagnostic, "the .version, target or toolkit is newer than ptx-tidy's tables, so "
                              "this may be valid");
    } else if (dialect->version >= dialect->catalog->first_unconfirmed &&
               diagnosis_is_unconfirmed(diagnosis)) {
        diagnostic->severity = SEVERITY_WARNING;
        diag_note(diagnostic, "this follows the PTX manual; no ptxas has confirmed it");
    }
    return diagnostic;
}

Diagnostic *report_guard(Diagnostics *diagnostics, const Diagnosis *diagnosis)
{
    const Operand *guard = diagnosis->instruction->guard;
    Diagnostic *diagnostic =
        diag_report(diagnostics, RULE_OPERAND_TYPE, guard->span,
                    "a guard must be a .pred register, but %s is %s", guard->name->text,
                    describe_operand(diagnosis->arena, guard));
    diag_help(diagnostic, "compare with setp, and guard with its result");
    return diagnostic;
}
