// Finds the definitions and uses of registers, from the roles that the tables give operands.
#include "flow/flow.h"

// A range is one symbol for many registers, and %r01 is %r1.
static uint64_t key_of(const Operand *operand)
{
    const Symbol *symbol = operand->symbol;
    uint64_t member = symbol->is_range ? operand->name->number : 0;
    return (uintptr_t)symbol + member * UINT64_C(0x9E3779B97F4A7C15);
}

Register *flow_register(const Flow *flow, const Operand *operand)
{
    const Symbol *symbol = operand->symbol;
    return symbol && symbol->kind == SYMBOL_REGISTER ? map_find(&flow->registers, key_of(operand))
                                                     : NULL;
}

static bool is_given(const Flow *flow, const Symbol *symbol)
{
    return !symbol->is_result && (!symbol->variable || symbol->span.start < flow->span.start);
}

static Register *register_of(Flow *flow, const Operand *operand)
{
    void **slot = map_slot(flow->arena, &flow->registers, key_of(operand));
    if (!*slot) {
        Register *reg = arena_allocate(flow->arena, sizeof *reg);
        *reg = (Register){.symbol = operand->symbol,
                          .name = operand->name,
                          .is_given = is_given(flow, operand->symbol)};
        *slot = reg;
    }
    return *slot;
}

// Whether one comparison gave the two predicates, as p|q.
static bool are_complements(const Definition *a, const Definition *b, const Step *before)
{
    if (!a || !b || a->step != b->step || a->step >= before || a->step->instruction->guard)
        return false;
    const Match *match = a->step->instruction->match;
    return match && match->operation == ISA_COMPARES;
}

// Whether exactly one of the two runs. `newest` is the step whose operands are being noted.
static bool guards_are_opposite(const Flow *flow, const Step *earlier, const Step *newest)
{
    const Operand *first = earlier->instruction->guard;
    const Operand *second = newest->instruction->guard;
    const Register *a = first ? flow_register(flow, first) : NULL;
    const Register *b = flow_register(flow, second);
    if (!a || !b || earlier->block != newest->block)
        return false;
    bool is_one_inverted = (first->flags ^ second->flags) & OPERAND_INVERTED;
    if (a == b)
        return is_one_inverted && (!a->last || a->last->step < earlier);
    return !is_one_inverted && are_complements(a->last, b->last, earlier);
}

static void note_write(Flow *flow, const Step *step, const Operand *operand, Register *reg)
{
    Definition *definition = arena_allocate(flow->arena, sizeof *definition);
    bool is_sure = !step->instruction->guard ||
                   (reg->last && guards_are_opposite(flow, reg->last->step, step));
    *definition = (Definition){step, operand, reg->last, is_sure};
    reg->last = definition;
    if (!reg->definition_count++)
        reg->first = definition;
    if (is_sure && (!reg->settled || reg->settled->block != step->block))
        reg->settled = step;
}

static void note_register(Flow *flow, const Step *step, const Operand *operand)
{
    Register *reg = register_of(flow, operand);
    const Step *settled = reg->settled;
    if (operand->flags & OPERAND_READ &&
        (!settled || settled == step || settled->block != step->block))
        VECTOR_PUSH(flow->arena, &flow->exposed_uses, (Use){step, operand, reg});
    // A statement with an error might write any register that it names.
    if (operand->flags & OPERAND_WRITTEN || !(operand->flags & OPERAND_READ))
        note_write(flow, step, operand, reg);
}

static void note_list(Flow *flow, Step *step, const Operand *operands)
{
    LIST_EACH (const Operand, operand, operands) {
        const Symbol *symbol = operand->symbol;
        if (symbol && symbol->kind == SYMBOL_REGISTER)
            note_register(flow, step, operand);
        else if (symbol && symbol->kind == SYMBOL_SPECIAL)
            step->effects |= isa_effects(symbol->special->deeds, &(IsaContext){0});
        else if (operand->items)
            note_list(flow, step, operand->items);
    }
}

void flow_note_operands(Flow *flow, Step *step)
{
    if (step->instruction->guard)
        note_list(flow, step, step->instruction->guard);
    note_list(flow, step, step->instruction->operands);
}

static void put_in_order(Flow *flow, Register *reg)
{
    uint32_t index = reg->definition_count;
    reg->in_order = ARENA_NEW_ARRAY(flow->arena, Definition *, index);
    for (Definition *definition = reg->last; definition; definition = definition->previous)
        reg->in_order[--index] = definition;
}

Definition *flow_definition_above(Flow *flow, Register *reg, const Step *step)
{
    if (!reg->first || reg->first->step >= step)
        return NULL;
    if (reg->last->step < step)
        return reg->last;
    if (!reg->in_order)
        put_in_order(flow, reg);
    uint32_t low = 0;
    uint32_t high = reg->definition_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (reg->in_order[middle]->step < step)
            low = middle;
        else
            high = middle;
    }
    return reg->in_order[low];
}
