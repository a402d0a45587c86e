// Proposes other modifiers, from the faults of the nearest forms.
#include "base/spelling.h"
#include "fix/search.h"

enum { MAX_FORMS = 12, NOWHERE = MAX_MODIFIERS + 1 };

typedef struct {
    const Diagnosis *diagnosis;
    const Opcode *opcode;
    const Miss *miss;
    Variants variants;
} Respeller;

// Adds the opcode without the modifier at `removed`, and with `word` before the one at `place`.
static void propose(Respeller *respeller, unsigned removed, unsigned place, Slice word,
                    Variant step)
{
    const Opcode *opcode = respeller->opcode;
    Text text = {.arena = respeller->diagnosis->arena};
    text_append(&text, opcode->name);
    for (unsigned i = 0; i <= opcode->count; i++) {
        if (i == place) {
            text_append_char(&text, '.');
            text_append(&text, word);
        }
        if (i != removed && i < opcode->count) {
            text_append_char(&text, '.');
            text_append(&text, opcode->modifiers[i].text);
        }
    }
    step.text = text_string(&text);
    VECTOR_PUSH(text.arena, &respeller->variants, step);
}

static bool addresses_space(const Instruction *instruction, Space space)
{
    LIST_EACH (const Operand, operand, instruction->operands) {
        const Operand *base = operand->kind == OPERAND_ADDRESS ? operand->items : NULL;
        if (base && base->name && base->symbol && base->symbol->space == space)
            return true;
    }
    return false;
}

// Whether another modifier wants the same slot, so that one of the two must go.
static bool has_rival(const Respeller *respeller, unsigned modifier)
{
    const Miss *miss = respeller->miss;
    for (unsigned i = 0; miss && i < miss->faults.count; i++) {
        const Fault *fault = &miss->faults.items[i];
        if (fault->kind == FAULT_RIVAL_MODIFIER &&
            (fault->modifier == modifier || fault->slot == miss->filling.slot_of[modifier]))
            return true;
    }
    return false;
}

static void propose_removal(Respeller *respeller, unsigned modifier)
{
    const Opcode *opcode = respeller->opcode;
    const IsaWord *word = isa_word(opcode->modifiers[modifier].word);
    bool is_repeat = false;
    for (unsigned i = 0; i < opcode->count; i++)
        is_repeat |= i != modifier && !word->order &&
                     slice_equals(opcode->modifiers[i].text, opcode->modifiers[modifier].text);
    if (word->space && !is_repeat &&
        addresses_space(respeller->diagnosis->instruction, word->space))
        return;
    if (!is_repeat && !has_rival(respeller, modifier) &&
        !may_remove(opcode, &opcode->modifiers[modifier]))
        return;
    // A state space or an operation is the least likely word to be surplus.
    unsigned cost =
        is_repeat ? COST_REORDER : COST_REMOVE + (word->space || word->is_decisive ? 2 : 0);
    propose(respeller, modifier, NOWHERE, (Slice){0},
            (Variant){.cost = cost, .keeps_meaning = is_repeat, .has_decided = word->is_decisive});
}

// A type is best replaced by one of its width and sort, and next by the untyped one.
static unsigned type_distance(const IsaWord *from, const IsaWord *to)
{
    enum {
        TO_UNTYPED = 1,
        OTHER_SIGN = 2,
        OTHER_WIDTH = 3,
        OTHER_SORT = 5,
        OTHER_FORMAT = 7,
        PACKED = 3
    };
    unsigned distance = from->bits == to->bits ? 0 : OTHER_WIDTH;
    distance += to->bits < from->bits || to->bits > 2 * from->bits;
    distance += strchr(isa_text(to->name), 'x') && !strchr(isa_text(from->name), 'x') ? PACKED : 0;
    // Another float of the same width reads the same bits as another number.
    if (from->kind == to->kind)
        return from->kind == KIND_FLOAT && from->bits == to->bits ? distance + OTHER_FORMAT
                                                                  : distance;
    if (to->kind == KIND_UNTYPED || (from->kind == KIND_UNTYPED && to->kind == KIND_UNSIGNED))
        return distance + TO_UNTYPED;
    bool is_other_sort = (from->kind == KIND_FLOAT) != (to->kind == KIND_FLOAT);
    return distance + (is_other_sort ? OTHER_SORT : OTHER_SIGN);
}

static Variant replacement_step(const Modifier *old, IsaWordId new)
{
    IsaWordId meant = old->word ? old->word : isa_find_meaning(old->text);
    if (meant == new)
        return (Variant){.cost = COST_ALIAS};
    if (isa_find_meaning(old->text) == new)
        return (Variant){.cost = COST_REPLACE - 1};
    unsigned distance = spelling_distance(old->text, slice_of(isa_word_name(new)));
    // A lone letter is a modifier of some instruction, but here more likely the start of a word.
    if ((!meant || old->text.length == 1) && distance != SPELLING_UNRELATED)
        return (Variant){.cost = COST_SPELLING + distance / SPELLING_EDIT,
                         .keeps_meaning = distance < SPELLING_EDIT};
    if (isa_word(meant)->order == ISA_TYPE_ORDER && isa_word(new)->order == ISA_TYPE_ORDER)
        return (Variant){.cost = (old->word ? COST_REPLACE : COST_ALIAS) +
                                 type_distance(isa_word(meant), isa_word(new)),
                         .is_retyping = true};
    // Of unrelated words, one that looks alike is the likelier: .rni for .rn.
    return (Variant){.cost = COST_REPLACE + (distance == SPELLING_UNRELATED ? 2 : 0)};
}

static void propose_replacements(Respeller *respeller, unsigned modifier, unsigned slot,
                                 unsigned most_cost)
{
    const IsaSlot *choices = isa_slot(respeller->miss->form, slot);
    const Modifier *old = &respeller->opcode->modifiers[modifier];
    ISA_EACH (IsaWordId, word, word_lists, choices->words) {
        Variant step = replacement_step(old, *word);
        if (*word != old->word && !choices->is_tolerated && step.cost <= most_cost &&
            may_replace(respeller->diagnosis, old, *word))
            propose(respeller, modifier, modifier, slice_of(isa_word_name(*word)), step);
    }
}

// Inserts where the form has the slot, as far as the written order allows.
static void propose_addition(Respeller *respeller, unsigned slot, IsaWordId word)
{
    const uint8_t *slot_of = respeller->miss->filling.slot_of;
    const IsaSlot *added = isa_slot(respeller->miss->form, slot);
    unsigned place = 0;
    for (unsigned i = 0; i < respeller->opcode->count; i++)
        if (slot_of[i] < slot)
            place = i + 1;
    for (unsigned i = respeller->opcode->count; added->order && i-- > 0;)
        if (slot_of[i] != NO_SLOT && slot_of[i] > slot &&
            isa_word(respeller->opcode->modifiers[i].word)->order == added->order)
            place = MIN(place, i);
    bool is_likeliest =
        added->is_literal && respeller->miss == respeller->diagnosis->misses.items[0];
    if (!added->is_tolerated)
        propose(respeller, NOWHERE, place, slice_of(isa_word_name(word)),
                (Variant){.cost = is_likeliest ? COST_ADD - 1 : COST_ADD,
                          .has_decided = isa_word(word)->is_decisive});
}

static void propose_additions(Respeller *respeller, unsigned slot)
{
    ISA_EACH (IsaWordId, word, word_lists, isa_slot(respeller->miss->form, slot)->words)
        propose_addition(respeller, slot, *word);
}

// Words that keep their order may be in the wrong one. Moving them is no safe fix.
static void propose_moves(Respeller *respeller, unsigned modifier)
{
    const Opcode *opcode = respeller->opcode;
    unsigned order = isa_word(opcode->modifiers[modifier].word)->order;
    for (unsigned i = 0; order && i < opcode->count; i++) {
        if (i == modifier || isa_word(opcode->modifiers[i].word)->order != order)
            continue;
        Variant step = {.cost = COST_REPLACE - 1};
        propose(respeller, modifier, i + (i > modifier), opcode->modifiers[modifier].text, step);
        propose(respeller, i, modifier + (modifier > i), opcode->modifiers[i].text, step);
    }
}

static unsigned modifier_in(const Respeller *respeller, unsigned slot)
{
    for (unsigned i = 0; i < respeller->opcode->count; i++)
        if (respeller->miss->filling.slot_of[i] == slot)
            return i;
    return NOWHERE;
}

// Empties, fills or changes each of the slots whose bit is set.
static void vary_slots(Respeller *respeller, uint32_t slots)
{
    const IsaForm *form = respeller->miss->form;
    for (unsigned slot = 0; slot < form->slots.count; slot++) {
        unsigned modifier = modifier_in(respeller, slot);
        if (!(slots >> slot & 1))
            continue;
        if (modifier == NOWHERE) {
            propose_additions(respeller, slot);
            continue;
        }
        if (isa_slot(form, slot)->is_optional)
            propose_removal(respeller, modifier);
        propose_replacements(respeller, modifier, slot, UINT16_MAX);
    }
}

// A generic address in 32 bits is an offset into shared memory. A global one has lost its upper
// half, which no other space gives back.
static void repair_narrow_address(Respeller *respeller, uint32_t slots)
{
    const IsaForm *form = respeller->miss->form;
    for (unsigned slot = 0; slot < form->slots.count; slot++) {
        if (!(slots >> slot & 1) || modifier_in(respeller, slot) != NOWHERE)
            continue;
        ISA_EACH (IsaWordId, word, word_lists, isa_slot(form, slot)->words)
            if (isa_word(*word)->space == SPACE_SHARED)
                propose_addition(respeller, slot, *word);
    }
}

static void repair_surplus(Respeller *respeller, unsigned modifier)
{
    // Only a misspelling turns a surplus word into some other one.
    for (unsigned slot = 0; slot < respeller->miss->form->slots.count; slot++)
        propose_replacements(respeller, modifier, slot, COST_REPLACE - 1);
    propose_removal(respeller, modifier);
    propose_moves(respeller, modifier);
}

static uint32_t slots_of_kind(const IsaKind *kind)
{
    uint32_t slots = isa_expr(kind->argument)->slots | isa_expr(kind->when)->slots;
    ISA_EACH (IsaKind, item, kinds, kind->items)
        slots |= slots_of_kind(item);
    return slots;
}

static uint32_t slots_of_operand(const Miss *miss, const Fault *fault)
{
    return slots_of_kind(
        &isa.kinds.items[miss->signature->parameters[fault->position].operand->kind]);
}

static uint32_t slots_that_add_operands(const IsaForm *form)
{
    uint32_t slots = 0;
    ISA_EACH (IsaRange, signature, signatures, form->signatures)
        ISA_EACH (IsaOperand, operand, operands, *signature)
            slots |= isa_expr(operand->condition)->slots;
    return slots;
}

static void repair_fault(Respeller *respeller, const Fault *fault)
{
    const Miss *miss = respeller->miss;
    switch (fault->kind) {
    case FAULT_RIVAL_MODIFIER:
        repair_surplus(respeller, fault->modifier);
        propose_removal(respeller, modifier_in(respeller, fault->slot));
        break;
    case FAULT_SURPLUS_MODIFIER:
        repair_surplus(respeller, fault->modifier);
        break;
    case FAULT_WRONG_MODIFIER:
        propose_replacements(respeller, fault->modifier, fault->slot, UINT16_MAX);
        propose_moves(respeller, fault->modifier);
        break;
    case FAULT_MISSING_MODIFIER:
        propose_additions(respeller, fault->slot);
        break;
    case FAULT_BROKEN_RULE:
        vary_slots(respeller, isa_expr(fault->rule->test)->slots);
        break;
    case FAULT_OPERAND_COUNT:
        vary_slots(respeller, slots_that_add_operands(miss->form));
        break;
    case FAULT_UNAVAILABLE:
        // Another modifier would be available, but would not do what the author asked for.
        break;
    case FAULT_NARROW_ADDRESS:
        repair_narrow_address(respeller, slots_of_operand(miss, fault));
        break;
    default:
        vary_slots(respeller, slots_of_operand(miss, fault));
    }
}

Variants respell(const Diagnosis *diagnosis)
{
    enum { MAX_REPAIRED_FAULTS = 3 };
    Respeller respeller = {.diagnosis = diagnosis, .opcode = &diagnosis->opcode};
    const Miss *nearest = diagnosis->misses.count ? diagnosis->misses.items[0] : NULL;
    for (unsigned i = 0; nearest && i < respeller.opcode->count; i++)
        if (nearest->filling.idle >> i & 1)
            propose_removal(&respeller, i);
    if (nearest && (!nearest->faults.count || nearest->faults.items[0].kind == FAULT_UNAVAILABLE))
        return respeller.variants;
    for (uint32_t i = 0; i < diagnosis->misses.count && i < MAX_FORMS; i++) {
        respeller.miss = diagnosis->misses.items[i];
        for (unsigned j = 0; j < respeller.miss->faults.count && j < MAX_REPAIRED_FAULTS; j++)
            if (!respeller.miss->form->is_quirk)
                repair_fault(&respeller, &respeller.miss->faults.items[j]);
    }
    respell_op(diagnosis, &respeller.variants);
    return respeller.variants;
}
