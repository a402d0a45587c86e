// The messages for modifiers that are unknown, misplaced or missing.
#include "check/match/report.h"

static Span modifier_span(const Reporter *reporter, unsigned modifier)
{
    return opcode_modifier_span(&reporter->diagnosis->opcode, modifier, reporter->instruction,
                                reporter->diagnostics->source);
}

static bool op_takes(const IsaOp *op, IsaWordId word)
{
    for (unsigned i = 0; i < op->forms.count; i++)
        ISA_EACH (IsaSlot, slot, slots, isa_op_form(op, i)->slots)
            if (!slot->is_tolerated && isa_slot_takes(slot, word))
                return true;
    return false;
}

// The words that would mend the fault in any form that has no other fault in its modifiers.
static WordList mending_words(const Reporter *reporter)
{
    WordList words = {0};
    IsaContext module = dialect_context(reporter->diagnosis->dialect);
    VECTOR_EACH (Miss *, entry, &reporter->diagnosis->misses) {
        const Miss *miss = *entry;
        const Fault *fault = miss == reporter->miss ? reporter->fault : miss->faults.items;
        if (miss != reporter->miss &&
            (miss->modifier_cost != reporter->miss->modifier_cost || miss->form->is_quirk ||
             fault->kind != reporter->fault->kind || fault->modifier != reporter->fault->modifier))
            continue;
        uint32_t fixed = ~miss->filling.unsettled | 1U << fault->slot;
        ISA_EACH (IsaWordId, word, word_lists, isa_slot(miss->form, fault->slot)->words) {
            IsaBinding binding = miss->filling.binding;
            binding.words[fault->slot] = *word;
            if (isa_complete(miss->form, &binding, fixed, &module))
                word_list_add(reporter->arena, &words, *word);
        }
    }
    const IsaSlot *slot = isa_slot(reporter->miss->form, reporter->fault->slot);
    if (!words.count)
        ISA_EACH (IsaWordId, word, word_lists, slot->words)
            word_list_add(reporter->arena, &words, *word);
    return words;
}

// "a rounding: .rn or .rz", or just ".sync".
static const char *describe_need(const Reporter *reporter)
{
    const IsaSlot *slot = isa_slot(reporter->miss->form, reporter->fault->slot);
    WordList words = mending_words(reporter);
    const char *list = describe_words(reporter->arena, &words);
    if (slot->is_literal || words.count == 1)
        return list;
    const char *name = describe_name(reporter->arena, slot->name);
    return string_format(reporter->arena, "%s %s: %s", strchr("aeio", name[0]) ? "an" : "a", name,
                         list);
}

// The opcode without one modifier, to say what that one does not go with.
static const char *opcode_without(const Reporter *reporter, unsigned omitted)
{
    const Opcode *opcode = &reporter->diagnosis->opcode;
    Text text = {.arena = reporter->arena};
    text_append(&text, opcode->name);
    for (unsigned i = 0; i < opcode->count; i++)
        if (i != omitted)
            text_format(&text, ".%.*s", SLICE_ARGS(opcode->modifiers[i].text));
    return text_string(&text);
}

static Diagnostic *report_rival(const Reporter *reporter)
{
    const Fault *fault = reporter->fault;
    const Opcode *opcode = &reporter->diagnosis->opcode;
    unsigned first = 0;
    while (reporter->miss->filling.slot_of[first] != fault->slot)
        first++;
    Slice word = opcode->modifiers[fault->modifier].text;
    Span span = modifier_span(reporter, fault->modifier);
    const IsaSlot *slot = isa_slot(reporter->miss->form, fault->slot);
    Diagnostic *diagnostic = NULL;
    if (slot->order == ISA_TYPE_ORDER)
        diagnostic = diag_report(reporter->diagnostics, RULE_MODIFIER_CONFLICT, span,
                                 "%s has all its types, so .%.*s is one too many",
                                 opcode_without(reporter, fault->modifier), SLICE_ARGS(word));
    else if (slice_equals(word, opcode->modifiers[first].text))
        diagnostic =
            diag_report(reporter->diagnostics, RULE_MODIFIER_CONFLICT, span,
                        "%.*s takes .%.*s only once", SLICE_ARGS(opcode->name), SLICE_ARGS(word));
    else
        diagnostic =
            diag_report(reporter->diagnostics, RULE_MODIFIER_CONFLICT, span,
                        "%.*s takes one %s, but has both .%.*s and .%.*s", SLICE_ARGS(opcode->name),
                        describe_name(reporter->arena, slot->name),
                        SLICE_ARGS(opcode->modifiers[first].text), SLICE_ARGS(word));
    diag_mark(diagnostic, modifier_span(reporter, first));
    return diagnostic;
}

// Words such as the .lo of mul.lo are part of a name and cannot move.
static void note_longer_op(const Reporter *reporter, Diagnostic *diagnostic, Slice word)
{
    Slice name = reporter->diagnosis->opcode.name;
    const char *longer =
        string_format(reporter->arena, "%.*s.%.*s", SLICE_ARGS(name), SLICE_ARGS(word));
    if (isa_find_op(slice_of(longer)))
        diag_note(diagnostic, "%s is one name, which nothing may interrupt", longer);
}

static Diagnostic *report_misplaced(const Reporter *reporter)
{
    const Fault *fault = reporter->fault;
    const Opcode *opcode = &reporter->diagnosis->opcode;
    const Modifier *modifier = &opcode->modifiers[fault->modifier];
    const char *noun = isa_word(modifier->word)->order == ISA_TYPE_ORDER ? "type " : "";
    Text message = {.arena = reporter->arena};
    if (!modifier->word)
        text_format(&message, "%.*s has no modifier .%.*s", SLICE_ARGS(opcode->name),
                    SLICE_ARGS(modifier->text));
    else if (!op_takes(opcode->op, modifier->word))
        text_format(&message, "%.*s does not take %s.%.*s", SLICE_ARGS(opcode->name), noun,
                    SLICE_ARGS(modifier->text));
    else
        text_format(&message, "%s.%.*s does not go with %s", noun, SLICE_ARGS(modifier->text),
                    opcode_without(reporter, fault->modifier));
    if (fault->kind == FAULT_WRONG_MODIFIER)
        text_format(&message, "; it needs %s", describe_need(reporter));
    Diagnostic *diagnostic = diag_report(
        reporter->diagnostics, modifier->word ? RULE_INVALID_MODIFIER : RULE_UNKNOWN_MODIFIER,
        modifier_span(reporter, fault->modifier), "%s", text_string(&message));
    note_longer_op(reporter, diagnostic, modifier->text);
    return diagnostic;
}

static bool op_takes_modifiers(const IsaOp *op, const Opcode *opcode)
{
    for (unsigned i = 0; i < op->forms.count; i++) {
        Faults faults = {0};
        opcode_fill(opcode, isa_op_form(op, i), &faults);
        if (!faults.count)
            return true;
    }
    return false;
}

// mul.s32 is no wrong float multiplication, but mul.lo or its like without the rest of the name.
static Diagnostic *report_short_name(const Reporter *reporter)
{
    const Opcode *opcode = &reporter->diagnosis->opcode;
    const char *prefix = string_format(reporter->arena, "%.*s.", SLICE_ARGS(opcode->name));
    Strings endings = {0};
    VECTOR_EACH (const IsaOp, op, &isa.ops)
        if (slice_starts_with(slice_of(isa_text(op->name)), prefix) &&
            op_takes_modifiers(op, opcode))
            VECTOR_PUSH(reporter->arena, &endings, isa_text(op->name) + opcode->name.length);
    if (!endings.count || !opcode->count)
        return NULL;
    return diag_report(reporter->diagnostics, RULE_MISSING_MODIFIER,
                       reporter->instruction->opcode_span, "%s needs %s right after %.*s",
                       reporter->instruction->opcode->text,
                       string_join(reporter->arena, &endings, "or"), SLICE_ARGS(opcode->name));
}

Diagnostic *report_modifier_fault(const Reporter *reporter)
{
    Diagnostic *diagnostic =
        reporter->fault->kind == FAULT_WRONG_MODIFIER ? report_short_name(reporter) : NULL;
    if (diagnostic)
        return diagnostic;
    if (reporter->fault->kind == FAULT_RIVAL_MODIFIER)
        return report_rival(reporter);
    if (reporter->fault->kind != FAULT_MISSING_MODIFIER)
        return report_misplaced(reporter);
    return diag_report(reporter->diagnostics, RULE_MISSING_MODIFIER,
                       reporter->instruction->opcode_span, "%s needs %s",
                       reporter->instruction->opcode->text, describe_need(reporter));
}
