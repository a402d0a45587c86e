// Finds the definitions and uses of registers, from the roles that the tables give operands. This
// runs for every operand of every module, so it is written for speed.
#include "flow/flow.h"
#include "match/fit.h"

static uint64_t key_of(const Symbol *symbol, uint32_t member)
{
    return (uintptr_t)symbol + member * UINT64_C(0x9E3779B97F4A7C15);
}

static RecentSymbol *cache_slot(Flow *flow, const Symbol *symbol)
{
    return &flow->recent[(uintptr_t)symbol / sizeof(uint64_t) % RECENT_SYMBOLS];
}

// The members of a range such as %r<N> are an array, unless the ranges dwarf the function.
static Register *find_register(Flow *flow, const Symbol *symbol, uint32_t member)
{
    if (member < symbol->range_count) {
        void **members = map_slot(flow->arena, &flow->ranges, (uintptr_t)symbol);
        if (!*members && symbol->range_count <= flow->range_budget) {
            flow->range_budget -= symbol->range_count;
            *members = ARENA_NEW_ARRAY(flow->arena, Register, symbol->range_count);
        }
        if (*members) {
            *cache_slot(flow, symbol) = (RecentSymbol){symbol, *members, symbol->range_count};
            return (Register *)*members + member;
        }
    }
    Register *reg = MAP_OBTAIN(flow->arena, &flow->singles, key_of(symbol, member), Register);
    if (!symbol->is_range)
        *cache_slot(flow, symbol) = (RecentSymbol){symbol, reg, 1};
    return reg;
}

// One that the function has not named yet is all zeros.
static inline Register *locate(Flow *flow, const Operand *operand)
{
    const Symbol *symbol = operand->symbol;
    // Keyed by the number, since %r01 is %r1.
    uint32_t member = symbol->is_range ? operand->name->number : 0;
    const RecentSymbol *recent = cache_slot(flow, symbol);
    if (recent->symbol == symbol && member < recent->count)
        return recent->members + member;
    return find_register(flow, symbol, member);
}

Register *flow_register(Flow *flow, const Operand *operand)
{
    if (!operand->symbol || operand->symbol->kind != SYMBOL_REGISTER)
        return NULL;
    Register *reg = locate(flow, operand);
    return reg->symbol ? reg : NULL;
}

static inline Register *register_of(Flow *flow, const Operand *operand)
{
    Register *reg = locate(flow, operand);
    if (!reg->symbol) {
        name_prefetch_successors(operand->name);
        const Symbol *symbol = operand->symbol;
        reg->is_given =
            (symbol->span.start < flow->span.start || !symbol->variable) && !symbol->is_result;
        reg->symbol = symbol;
        reg->name = operand->name;
    }
    return reg;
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
static bool guards_are_opposite(Flow *flow, const Step *earlier, const Step *newest)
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

static inline void define(Flow *flow, const Step *step, const Operand *operand, Register *reg,
                          bool is_sure)
{
    Definition *definition = arena_allocate(flow->arena, sizeof *definition);
    *definition = (Definition){step, operand, reg->last, is_sure};
    reg->last = definition;
    if (!reg->definition_count++)
        reg->first = definition;
    if (is_sure)
        reg->settled_in = flow->region;
}

// A statement with an error might write any register that it names.
static inline bool may_be_written(const Operand *operand)
{
    return (operand->flags & (OPERAND_READ | OPERAND_WRITTEN)) != OPERAND_READ;
}

static void note_writes(Flow *flow, const Step *step, const Operand *operands, Hints hints)
{
    LIST_EACH (const Operand, operand, operands) {
        if (operand->symbol && operand->symbol->kind == SYMBOL_REGISTER &&
            may_be_written(operand)) {
            Register *reg = register_of(flow, operand);
            reg->hints |= hints;
            define(flow, step, operand, reg,
                   !step->instruction->guard ||
                       (reg->last && guards_are_opposite(flow, reg->last->step, step)));
        } else if (operand->items) {
            note_writes(flow, step, operand->items, 0);
        }
    }
}

static inline Hints register_hints(const Register *reg)
{
    return reg->first ? reg->hints : HINTS_UNLIMITED;
}

static inline Hints note_register_read(Flow *flow, const Step *step, const Operand *operand)
{
    Register *reg = register_of(flow, operand);
    if (reg->settled_in != flow->region)
        VECTOR_PUSH(flow->arena, &flow->exposed_uses, (Use){step, operand, reg});
    return register_hints(reg);
}

static Hints other_hints(const Operand *operand)
{
    const Symbol *symbol = operand->symbol;
    if (!symbol || symbol->kind != SYMBOL_VARIABLE)
        return operand->kind == OPERAND_INTEGER ? hints_of_number(operand->integer) : 0;
    return hint_of_space(symbol->space) | HINTS_OF_ALL |
           (operand->kind == OPERAND_ELEMENT ? HINT_LOW_BITS : 0);
}

static Hints with_offset(Hints hints, const Operand *operand)
{
    return operand->kind == OPERAND_OFFSET ? hints | ((Hints)operand->integer & HINT_LOW_BITS)
                                           : hints;
}

Hints flow_hints(Flow *flow, const Operand *operand)
{
    operand = operand_base(operand);
    const Register *reg = flow_register(flow, operand);
    return with_offset(reg ? register_hints(reg) : other_hints(operand), operand);
}

static inline Hints note_constant(Step *step, const Operand *operand)
{
    // This leaves out the numbers from -128 to 255, which fit every operand.
    if ((uint64_t)operand->integer - (uint64_t)INT8_MIN > UINT8_MAX - INT8_MIN)
        step->has_large_constant = true;
    return hints_of_number(operand->integer);
}

// Any operand, though plain registers and integers have a shorter way.
static Hints note_read(Flow *flow, Step *step, const Operand *operand)
{
    const Symbol *symbol = operand->symbol;
    step->has_address |= operand->kind == OPERAND_ADDRESS || operand->kind == OPERAND_ELEMENT;
    LIST_EACH (const Operand, item, operand->items)
        note_read(flow, step, item);
    if (!symbol)
        return operand->kind == OPERAND_INTEGER ? note_constant(step, operand) : 0;
    if (symbol->kind == SYMBOL_REGISTER)
        return operand->flags & OPERAND_READ
                   ? with_offset(note_register_read(flow, step, operand), operand)
                   : 0;
    if (symbol->kind != SYMBOL_SPECIAL)
        return with_offset(other_hints(operand), operand);
    step->effects |= isa_effects(symbol->special->deeds, &(IsaContext){0});
    return step_does(step, EFFECT(READS_LANE)) ? HINT_EXACT | HINT_BY_LANE : 0;
}

// The lowest bit of a product is that of its factors' lowest bits.
static Hints scaled_low_bits(Flow *flow, const Instruction *instruction)
{
    const Operand *a = instruction->operands->next;
    const Operand *b = a->next;
    Hints low = flow_hints(flow, a) & HINT_LOW_BITS;
    if (instruction->match->operation == ISA_SHIFTS_LEFT)
        return b->kind == OPERAND_INTEGER ? low << MIN((uint64_t)b->integer, 8) : low;
    return (low ? low * flow_hints(flow, b) : 0) | (b->next ? flow_hints(flow, b->next) : 0);
}

// `inputs` are the combined hints of all the inputs.
static Hints result_hints(Flow *flow, const Instruction *instruction, Hints inputs)
{
    Hints kept = inputs & HINT_EXACT ? inputs : inputs & ~HINT_BY_LANE;
    switch (instruction->match->operation) {
    case ISA_NO_OPERATION:
        return 0;
    case ISA_COPIES:
    case ISA_CONVERTS:
    case ISA_ADDS:
    case ISA_SUBTRACTS:
    case ISA_SELECTS:
        return kept;
    case ISA_ANDS:
    case ISA_ORS:
    case ISA_XORS:
        return inputs & ~HINT_ADDRESS;
    case ISA_INVERTS:
        return (inputs & ~HINT_ADDRESS) | (inputs & HINT_FIXED ? 1 : 0);
    case ISA_SHIFTS_LEFT:
    case ISA_MULTIPLIES:
        return (kept & ~HINT_LOW_BITS) | (scaled_low_bits(flow, instruction) & HINT_LOW_BITS);
    case ISA_MAKES_GENERIC:
        return (kept & ~HINT_ADDRESS) | HINT_GENERIC;
    case ISA_LEAVES_GENERIC:
        return (kept & ~HINT_ADDRESS) | hint_of_space(match_space(instruction->match));
    case ISA_ELECTS:
        return HINT_EXACT | HINT_BY_LANE;
    default:
        return inputs & HINT_EXACT ? (inputs & ~HINT_ADDRESS) | 1 : 0;
    }
}

static inline bool is_plain_register(const Operand *operand)
{
    return operand->kind == OPERAND_NAME && operand->symbol &&
           operand->symbol->kind == SYMBOL_REGISTER;
}

INLINE_CALLEES void flow_note_operands(Flow *flow, Step *step)
{
    const Instruction *instruction = step->instruction;
    const Operand *first = instruction->operands;
    // Most instructions have no guard and one result, a register, which comes first.
    bool is_usual = !instruction->guard;
    bool has_result = first && first->flags == OPERAND_WRITTEN && is_plain_register(first);
    if (!is_usual)
        note_read(flow, step, instruction->guard);
    Hints lacking = 0; // with HINTS_OF_ALL inverted
    LIST_EACH (const Operand, operand, has_result ? first->next : first) {
        if (operand->flags == OPERAND_READ && is_plain_register(operand)) {
            lacking |= note_register_read(flow, step, operand) ^ HINTS_OF_ALL;
        } else if (operand->kind == OPERAND_INTEGER) {
            lacking |= note_constant(step, operand) ^ HINTS_OF_ALL;
        } else if (may_be_written(operand)) {
            is_usual = false;
            note_read(flow, step, operand);
        } else {
            lacking |= note_read(flow, step, operand) ^ HINTS_OF_ALL;
        }
    }
    Hints hints = instruction->match ? result_hints(flow, instruction, lacking ^ HINTS_OF_ALL) : 0;
    if (!is_usual) {
        note_writes(flow, step, first, hints);
    } else if (has_result) {
        Register *reg = register_of(flow, first);
        reg->hints |= hints;
        define(flow, step, first, reg, true);
    }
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
    uint32_t above;
    BISECT(above, reg->definition_count, i, reg->in_order[i]->step < step);
    return reg->in_order[above - 1];
}
