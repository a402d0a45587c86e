// The messages for modifiers that are unknown, misplaced or missing.
#include "base/spelling.h"
#include "match/reporter.h"

static Span modifier_span(const Reporter *reporter, unsigned modifier)
{
    return opcode_modifier_span(&reporter->diagnosis->opcode, modifier, reporter->instruction,
                                reporter->diagnostics->source);
}

static const Modifier *faulty_modifier(const Reporter *reporter)
{
    return &reporter->diagnosis->opcode.modifiers[reporter->fault->modifier];
}

static bool form_takes(const IsaForm *form, IsaWordId word)
{
    ISA_EACH (IsaSlot, slot, slots, form->slots)
        if (!slot->is_tolerated && isa_slot_takes(slot, word))
            return true;
    return false;
}

static bool op_takes_both(const IsaOp *op, IsaWordId word, IsaWordId other)
{
    for (unsigned i = 0; i < op->forms.count; i++)
        if (form_takes(isa_op_form(op, i), word) && form_takes(isa_op_form(op, i), other))
            return true;
    return false;
}

static bool op_takes(const IsaOp *op, IsaWordId word)
{
    return op_takes_both(op, word, word);
}

// The words that would repair the fault in any form that has no other fault in its modifiers.
static WordList repairing_words(const Reporter *reporter)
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

// Of many types, those as wide as the one that was written are the likeliest.
static WordList likeliest_first(const Reporter *reporter, WordList words)
{
    if (reporter->fault->kind != FAULT_WRONG_MODIFIER)
        return words;
    unsigned bits = isa_word(faulty_modifier(reporter)->word)->bits;
    WordList sorted = {0};
    VECTOR_EACH (const IsaWordId, word, &words)
        if (isa_word(*word)->bits == bits)
            word_list_add(reporter->arena, &sorted, *word);
    VECTOR_EACH (const IsaWordId, word, &words)
        word_list_add(reporter->arena, &sorted, *word);
    return sorted;
}

// "a rounding: .rn or .rz", or just ".sync".
static const char *describe_choice(Arena *arena, const IsaSlot *slot, WordList words)
{
    const char *list = describe_words(arena, &words);
    if (slot->is_literal || words.count == 1)
        return list;
    return string_format(arena, "%s: %s", with_article(arena, describe_slot(arena, slot)), list);
}

static const char *describe_need(const Reporter *reporter)
{
    return describe_choice(reporter->arena, isa_slot(reporter->miss->form, reporter->fault->slot),
                           likeliest_first(reporter, repairing_words(reporter)));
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
        diagnostic = diag_report(reporter->diagnostics, RULE_MODIFIER_CONFLICT, span,
                                 "%.*s takes one %s, but has both .%.*s and .%.*s",
                                 SLICE_ARGS(opcode->name), describe_slot(reporter->arena, slot),
                                 SLICE_ARGS(opcode->modifiers[first].text), SLICE_ARGS(word));
    diag_mark(diagnostic, modifier_span(reporter, first));
    return diagnostic;
}

// The modifiers that no form has together with the faulty one, or else all the others.
static const char *describe_conflicts(const Reporter *reporter)
{
    const Opcode *opcode = &reporter->diagnosis->opcode;
    Text text = {.arena = reporter->arena};
    for (const Modifier *other = opcode->modifiers; other < opcode->modifiers + opcode->count;
         other++)
        if (op_takes(opcode->op, other->word) &&
            !op_takes_both(opcode->op, other->word, faulty_modifier(reporter)->word))
            text_format(&text, ".%s", isa_word_name(other->word));
    if (!text.length)
        return opcode_without(reporter, reporter->fault->modifier);
    text_format(&text, " in %.*s", SLICE_ARGS(opcode->name));
    return text_string(&text);
}

// A form that would take the statement without the faulty modifier. NULL if there is none.
static const Miss *miss_without(const Reporter *reporter)
{
    VECTOR_EACH (Miss *, entry, &reporter->diagnosis->misses) {
        const Faults *faults = &(*entry)->faults;
        if (faults->count && faults->items[0].kind == FAULT_SURPLUS_MODIFIER &&
            faults->items[0].modifier == reporter->fault->modifier &&
            (faults->count == 1 || !fault_is_in_modifiers(&faults->items[1])))
            return *entry;
    }
    return NULL;
}

// The empty slot with the word that is nearest in spelling to `text`. NULL if none is near.
static const IsaSlot *slot_resembling(const Miss *miss, Slice text)
{
    Nearest nearest = {.written = text};
    const IsaSlot *found = NULL;
    for (unsigned i = 0; i < miss->form->slots.count; i++) {
        const IsaSlot *slot = isa_slot(miss->form, i);
        if (!miss->filling.binding.words[i] && !slot->is_tolerated)
            ISA_EACH (IsaWordId, word, word_lists, slot->words)
                if (nearest_offer(&nearest, isa_word_name(*word)))
                    found = slot;
    }
    return found;
}

// What could stand in the faulty modifier's place, as the end of a message.
static const char *describe_replacement(const Reporter *reporter)
{
    Arena *arena = reporter->arena;
    const Miss *complete = miss_without(reporter);
    if (!complete && reporter->fault->kind == FAULT_WRONG_MODIFIER)
        return string_format(arena, "; it needs %s", describe_need(reporter));
    const IsaSlot *slot =
        complete ? slot_resembling(complete, faulty_modifier(reporter)->text) : NULL;
    if (!slot)
        return "";
    WordList words = {0};
    ISA_EACH (IsaWordId, word, word_lists, slot->words)
        word_list_add(arena, &words, *word);
    return string_format(arena, "; it can have %s", describe_choice(arena, slot, words));
}

static const char *describe_misplaced(const Reporter *reporter)
{
    Arena *arena = reporter->arena;
    const IsaOp *op = reporter->diagnosis->opcode.op;
    const char *name = isa_text(op->name);
    IsaWordId word = faulty_modifier(reporter)->word;
    const char *text = slice_copy(arena, faulty_modifier(reporter)->text);
    // Words such as the .lo of mul.lo are part of a name and cannot move.
    if (isa_find_op(slice_of(string_format(arena, "%s.%s", name, text))))
        return string_format(arena, ".%s must come right after %s, because %s.%s is one name", text,
                             name, name, text);
    const char *noun = isa_word(word)->order == ISA_TYPE_ORDER ? "type " : "";
    const char *replacement = describe_replacement(reporter);
    if (!word)
        return string_format(arena, "%s has no modifier .%s%s", name, text, replacement);
    if (!op_takes(op, word))
        return string_format(arena, "%s does not take %s.%s%s", name, noun, text, replacement);
    return string_format(arena, "%s.%s does not go with %s%s", noun, text,
                         describe_conflicts(reporter), replacement);
}

static Diagnostic *report_misplaced(const Reporter *reporter)
{
    return diag_report(
        reporter->diagnostics,
        faulty_modifier(reporter)->word ? RULE_INVALID_MODIFIER : RULE_UNKNOWN_MODIFIER,
        modifier_span(reporter, reporter->fault->modifier), "%s", describe_misplaced(reporter));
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

// The endings that would make the op's name that of an op which takes these modifiers.
static Strings repairing_endings(const Reporter *reporter)
{
    const Opcode *opcode = &reporter->diagnosis->opcode;
    const char *prefix = string_format(reporter->arena, "%.*s.", SLICE_ARGS(opcode->name));
    Strings endings = {0};
    VECTOR_EACH (const IsaOp, op, &isa.ops)
        if (opcode->count && string_starts_with(isa_text(op->name), prefix) &&
            op_takes_modifiers(op, opcode))
            VECTOR_PUSH(reporter->arena, &endings, isa_text(op->name) + opcode->name.length);
    return endings;
}

// mul.s32 is reported as an incomplete name such as mul.lo, not as a float mul of the wrong type.
static Diagnostic *report_missing(const Reporter *reporter, Strings endings)
{
    Text need = {.arena = reporter->arena};
    if (reporter->fault->kind == FAULT_MISSING_MODIFIER)
        text_format(&need, "%s%s", describe_need(reporter), endings.count ? ", or " : "");
    if (endings.count)
        text_format(&need, "%s right after %.*s", string_join(reporter->arena, &endings, "or"),
                    SLICE_ARGS(reporter->diagnosis->opcode.name));
    return diag_report(reporter->diagnostics, RULE_MISSING_MODIFIER,
                       reporter->instruction->opcode_span, "%s needs %s", report_subject(reporter),
                       text_string(&need));
}

Diagnostic *report_modifier_fault(const Reporter *reporter)
{
    FaultKind kind = reporter->fault->kind;
    if (kind == FAULT_RIVAL_MODIFIER)
        return report_rival(reporter);
    if (kind == FAULT_SURPLUS_MODIFIER)
        return report_misplaced(reporter);
    Strings endings = repairing_endings(reporter);
    return kind == FAULT_MISSING_MODIFIER || endings.count ? report_missing(reporter, endings)
                                                           : report_misplaced(reporter);
}
