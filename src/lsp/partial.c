#include "lsp/partial.h"

#include "match/miss.h"

// One form, held against the modifiers that are typed.
typedef struct {
    const Opcode *opcode;
    const IsaForm *form;
    bool knows_module;
    IsaContext module;
    IsaConditions unavailable;
    IsaBinding binding;
} Trial;

static Trial trial_of(Arena *arena, const Opcode *opcode, const IsaForm *form,
                      const Dialect *dialect)
{
    Trial trial = {opcode, form, true, dialect_context(dialect)};
    ISA_EACH (IsaNeed, need, needs, form->needs)
        if (!need_is_met(need, dialect->version, dialect->target))
            VECTOR_PUSH(arena, &trial.unavailable, need->condition);
    return trial;
}

static bool can_fill_the_rest(const Trial *trial, uint32_t settled)
{
    IsaBinding binding = trial->binding;
    return isa_complete_avoiding(trial->form, &binding, settled,
                                 trial->knows_module ? &trial->module : NULL, &trial->unavailable);
}

// Tries each slot for each modifier from `index` on. Words that have an order, such as types, take
// their slots from left to right, so a slot that one of them passes over stays empty.
static bool can_place(Trial *trial, unsigned index, uint32_t settled)
{
    if (index == trial->opcode->count)
        return can_fill_the_rest(trial, settled);
    IsaWordId word = trial->opcode->modifiers[index].word;
    unsigned order = isa_word(word)->order;
    for (unsigned i = 0; word && i < trial->form->slots.count; i++) {
        const IsaSlot *slot = isa_slot(trial->form, i);
        if (settled >> i & 1 || slot->is_tolerated)
            continue;
        if (isa_slot_takes(slot, word)) {
            trial->binding.words[i] = word;
            bool is_placed = can_place(trial, index + 1, settled | 1U << i);
            trial->binding.words[i] = 0;
            if (is_placed)
                return true;
        }
        if (order && slot->order == order) {
            if (!slot->is_optional)
                return false;
            settled |= 1U << i;
        }
    }
    return false;
}

static bool form_is_viable(Arena *arena, const Opcode *opcode, const IsaForm *form,
                           const Dialects *dialects)
{
    // Failing takes longest, so what fails everywhere is tried only once.
    if (form->is_quirk || !can_place(&(Trial){opcode, form}, 0, 0))
        return false;
    VECTOR_EACH (const Dialect, dialect, dialects) {
        Trial trial = trial_of(arena, opcode, form, dialect);
        if (can_place(&trial, 0, 0))
            return true;
    }
    return false;
}

bool partial_is_viable(Arena *arena, Slice opcode, const Dialects *dialects)
{
    Opcode parts = opcode_split(opcode, opcode.length);
    for (unsigned i = 0; parts.op && i < parts.op->forms.count; i++)
        if (form_is_viable(arena, &parts, isa_op_form(parts.op, i), dialects))
            return true;
    return false;
}

Matches partial_matches(Arena *arena, Slice opcode, const Dialects *dialects)
{
    Matches matches = {0};
    Opcode parts = opcode_split(opcode, opcode.length);
    for (unsigned i = 0; parts.op && i < parts.op->forms.count; i++) {
        const IsaForm *form = isa_op_form(parts.op, i);
        Faults faults = {0};
        IsaBinding binding = opcode_fill(&parts, form, &faults).binding;
        bool is_valid = false;
        VECTOR_EACH (const Dialect, dialect, dialects) {
            Trial trial = trial_of(arena, &parts, form, dialect);
            trial.binding = binding;
            is_valid |= !faults.count && can_fill_the_rest(&trial, UINT32_MAX);
        }
        if (is_valid)
            VECTOR_PUSH(arena, &matches, (Match){parts.op, form, binding});
    }
    return matches;
}

typedef struct {
    Arena *arena;
    Slice before, after;
    const Dialects *dialects;
    NextWords found;
} Gap;

static bool is_found(const Gap *gap, Slice word)
{
    VECTOR_EACH (const NextWord, next, &gap->found)
        if (slice_is(word, next->word))
            return true;
    return false;
}

static Slice filled_with(const Gap *gap, const char *words)
{
    return slice_of(string_format(gap->arena, "%.*s.%s%.*s", SLICE_ARGS(gap->before), words,
                                  SLICE_ARGS(gap->after)));
}

// After "cp" comes "async", if any instruction whose name goes on like that is viable.
static void add_name_parts(Gap *gap)
{
    const char *prefix = string_format(gap->arena, "%.*s.", SLICE_ARGS(gap->before));
    VECTOR_EACH (const IsaOp, op, &isa.ops) {
        if (!string_starts_with(isa_text(op->name), prefix))
            continue;
        const char *rest = isa_text(op->name) + strlen(prefix);
        Slice word = {rest, strcspn(rest, ".")};
        Slice opcode = filled_with(gap, gap->after.length ? slice_copy(gap->arena, word) : rest);
        if (!is_found(gap, word) && partial_is_viable(gap->arena, opcode, gap->dialects))
            VECTOR_PUSH(gap->arena, &gap->found, (NextWord){slice_copy(gap->arena, word)});
    }
}

static unsigned last_typed_slot(const Opcode *typed, const IsaForm *form)
{
    Faults faults = {0};
    Filling filling = opcode_fill(typed, form, &faults);
    unsigned last = 0;
    for (unsigned i = 0; i < typed->count; i++)
        if (filling.slot_of[i] != NO_SLOT)
            last = MAX(last, filling.slot_of[i]);
    return last;
}

static void add_modifiers(Gap *gap, const Opcode *typed, const IsaForm *form)
{
    unsigned last = last_typed_slot(typed, form);
    for (unsigned i = 0; i < form->slots.count; i++) {
        const IsaSlot *slot = isa_slot(form, i);
        ISA_EACH (IsaWordId, id, word_lists, slot->words) {
            const char *word = isa_word_name(*id);
            if (slot->is_tolerated || is_found(gap, slice_of(word)))
                continue;
            Slice text = filled_with(gap, word);
            Opcode opcode = opcode_split(text, text.length);
            bool is_late = i < last && !isa_word(*id)->order;
            if (opcode.op == typed->op && form_is_viable(gap->arena, &opcode, form, gap->dialects))
                VECTOR_PUSH(gap->arena, &gap->found,
                            (NextWord){word, isa_text(slot->name), is_late});
        }
    }
}

NextWords partial_next_words(Arena *arena, Slice before, Slice after, const Dialects *dialects)
{
    Gap gap = {arena, before, after, dialects};
    Opcode typed = opcode_split(before, before.length);
    for (unsigned i = 0; typed.op && i < typed.op->forms.count; i++)
        if (form_is_viable(arena, &typed, isa_op_form(typed.op, i), dialects))
            add_modifiers(&gap, &typed, isa_op_form(typed.op, i));
    add_name_parts(&gap);
    return gap.found;
}
