// The slow path, for a statement that no form takes. It lists the faults against each form of the
// op and gives each a cost, so that the cheapest form is the one probably meant.
#include "match/miss.h"

// A form whose modifiers fit always beats one whose modifiers do not. Within each group, the
// cheaper fault is the likelier mistake.
enum {
    COST_QUIRK = 1,
    COST_UNAVAILABLE = 2,
    COST_OPERAND = 6,
    COST_OPERAND_KIND = 8,
    COST_OPERAND_COUNT = 40,

    COST_RULE = 100,
    COST_RIVAL = 110,
    COST_WRONG = 130,
    COST_MISSING = 140,
    COST_SURPLUS = 150,
    COST_REMOVED = 200,
    COST_OF_A_TYPE = 40,
    COST_OF_A_LITERAL = 5,
};

static IsaContext context_with(const Diagnosis *diagnosis, const Miss *miss, OperandIndex *index)
{
    IsaContext context = dialect_context(diagnosis->dialect);
    context.binding = &miss->filling.binding;
    context.facts[ISA_FACT_IN_KERNEL] = diagnosis->in_kernel;
    operands_index(index, &context, diagnosis->instruction,
                   miss->signature ? miss->signature : &(Signature){0});
    return context;
}

IsaContext miss_context(const Diagnosis *diagnosis, const Miss *miss)
{
    return context_with(diagnosis, miss, ARENA_NEW(diagnosis->arena, OperandIndex));
}

static void add_special_needs(Arena *arena, Needs *needs, const Operand *operands)
{
    LIST_EACH (const Operand, operand, operands) {
        if (operand->name && operand->symbol && operand->symbol->kind == SYMBOL_SPECIAL)
            ISA_EACH (IsaNeed, need, needs, operand->symbol->special->needs)
                VECTOR_PUSH(arena, needs, need);
        if (operand->item_count)
            add_special_needs(arena, needs, operand->items);
    }
}

Needs miss_needs(const Diagnosis *diagnosis, const Miss *miss)
{
    OperandIndex index;
    IsaContext context = context_with(diagnosis, miss, &index);
    Needs needs = {0};
    ISA_EACH (IsaNeed, need, needs, miss->form->needs)
        if (!(isa_expr(need->condition)->operands & index.uncertain) &&
            isa_evaluate(need->condition, &context))
            VECTOR_PUSH(diagnosis->arena, &needs, need);
    add_special_needs(diagnosis->arena, &needs, diagnosis->instruction->guard);
    add_special_needs(diagnosis->arena, &needs, diagnosis->instruction->operands);
    return needs;
}

static unsigned modifier_cost(const Diagnosis *diagnosis, const Miss *miss, const Fault *fault)
{
    if (fault->kind == FAULT_BROKEN_RULE)
        return COST_RULE;
    if (fault->kind == FAULT_SURPLUS_MODIFIER || fault->kind == FAULT_RIVAL_MODIFIER) {
        IsaWordId word = diagnosis->opcode.modifiers[fault->modifier].word;
        return (fault->kind == FAULT_RIVAL_MODIFIER ? COST_RIVAL : COST_SURPLUS) +
               (isa_word(word)->order == ISA_TYPE_ORDER ? COST_OF_A_TYPE : 0);
    }
    const IsaSlot *slot = isa_slot(miss->form, fault->slot);
    if (slot->order == ISA_TYPE_ORDER)
        return (fault->kind == FAULT_WRONG_MODIFIER ? COST_WRONG : COST_MISSING) + COST_OF_A_TYPE;
    if (fault->kind == FAULT_MISSING_MODIFIER)
        return COST_MISSING;
    // If a fixed word is replaced by another form's, that other form was probably meant.
    bool is_known = diagnosis->opcode.modifiers[fault->modifier].word != 0;
    return COST_WRONG + (is_known ? COST_OF_A_TYPE + COST_OF_A_LITERAL : 0);
}

static void try_modifiers(const Diagnosis *diagnosis, Miss *miss)
{
    miss->filling = opcode_fill(&diagnosis->opcode, miss->form, &miss->faults);
    OperandIndex index;
    IsaContext context = context_with(diagnosis, miss, &index);
    ISA_EACH (IsaRule, rule, rules, miss->form->rules) {
        const IsaExpr *test = isa_expr(rule->test);
        if (!test->operands && !(test->slots & miss->filling.unsettled) &&
            !isa_evaluate(rule->test, &context))
            faults_add(&miss->faults, (Fault){FAULT_BROKEN_RULE, .rule = rule});
    }
    for (unsigned i = 0; i < miss->faults.count; i++)
        miss->modifier_cost += modifier_cost(diagnosis, miss, &miss->faults.items[i]);
    miss->cost = miss->modifier_cost;
}

static void add_fault(Miss *miss, Fault fault, unsigned cost)
{
    faults_add(&miss->faults, fault);
    miss->cost += cost;
}

static void try_operands(const Diagnosis *diagnosis, Miss *miss)
{
    const Instruction *instruction = diagnosis->instruction;
    const Signature *signature = miss->signature;
    if (signature->is_call)
        return;
    if (instruction->operand_count != signature->count) {
        unsigned difference = MAX(instruction->operand_count, signature->count) -
                              MIN(instruction->operand_count, signature->count);
        add_fault(miss, (Fault){FAULT_OPERAND_COUNT}, COST_OPERAND_COUNT + MIN(difference, 9));
        return;
    }
    unsigned cost = 0;
    uint8_t position = 0;
    LIST_EACH (const Operand, operand, instruction->operands) {
        Fault fault = operand_fit(diagnosis->dialect, operand, &signature->parameters[position]);
        fault.position = position++;
        if (fault.kind)
            faults_add(&miss->faults, fault);
        if (fault.kind == FAULT_KIND || fault.kind == FAULT_PIPE)
            cost += COST_OPERAND_KIND;
        else if (fault.kind)
            cost += fault.kind == FAULT_UNAVAILABLE ? COST_UNAVAILABLE : COST_OPERAND;
    }
    miss->cost += MIN(cost, COST_OPERAND_COUNT - 1);
}

// Rules on operands, and availability, are tried only once everything else fits.
static void try_rules_and_needs(const Diagnosis *diagnosis, Miss *miss)
{
    OperandIndex index;
    IsaContext context = context_with(diagnosis, miss, &index);
    ISA_EACH (IsaRule, rule, rules, miss->form->rules) {
        uint32_t operands = isa_expr(rule->test)->operands;
        if (!miss->faults.count && operands && !(operands & index.uncertain) &&
            !isa_evaluate(rule->test, &context))
            add_fault(miss, (Fault){FAULT_BROKEN_RULE, .rule = rule}, COST_OPERAND - 1);
    }
    const Dialect *dialect = diagnosis->dialect;
    const Operand *guard = diagnosis->instruction->guard;
    if (guard && operand_availability(dialect, guard).kind)
        add_fault(miss, operand_availability(dialect, guard), COST_UNAVAILABLE);
    ISA_EACH (IsaNeed, need, needs, miss->form->needs) {
        const IsaExpr *condition = isa_expr(need->condition);
        if (!(condition->slots & miss->filling.unsettled) &&
            !(condition->operands & index.uncertain) && isa_evaluate(need->condition, &context) &&
            !need_is_met(need, dialect_feature_version(dialect), dialect->target)) {
            add_fault(miss, (Fault){FAULT_UNAVAILABLE, .need = need}, COST_UNAVAILABLE);
            return;
        }
    }
}

// div.f32 was valid up to PTX 1.3, but today it more likely lacks a modifier.
static unsigned quirk_cost(const Miss *miss)
{
    if (!miss->form->is_quirk)
        return 0;
    for (unsigned i = 0; i < miss->faults.count; i++)
        if (miss->faults.items[i].need && miss->faults.items[i].need->is_removal)
            return COST_REMOVED;
    return COST_QUIRK;
}

static void try_signatures(const Diagnosis *diagnosis, Miss *miss)
{
    OperandIndex index;
    IsaContext context = context_with(diagnosis, miss, &index);
    miss->signatures =
        signatures_resolve(diagnosis->arena, miss->form, &context, miss->filling.unsettled);
    Miss start = *miss;
    VECTOR_EACH (const Signature, signature, &start.signatures) {
        Miss trial = start;
        trial.signature = signature;
        try_operands(diagnosis, &trial);
        try_rules_and_needs(diagnosis, &trial);
        if (!miss->signature || trial.cost < miss->cost)
            *miss = trial;
    }
    miss->cost += quirk_cost(miss);
}

// Forms are stored in the tables' order, which breaks ties.
static int compare_misses(const void *a, const void *b)
{
    const Miss *first = *(Miss *const *)a;
    const Miss *second = *(Miss *const *)b;
    if (first->cost != second->cost)
        return first->cost < second->cost ? -1 : 1;
    return (first->form > second->form) - (first->form < second->form);
}

Diagnosis *diagnose(Arena *arena, const Dialect *dialect, const Instruction *instruction,
                    bool in_kernel)
{
    Diagnosis *diagnosis = ARENA_NEW(arena, Diagnosis);
    *diagnosis = (Diagnosis){arena, dialect, instruction, in_kernel, opcode_of(instruction)};
    const IsaOp *op = diagnosis->opcode.op;
    for (unsigned i = 0; op && i < op->forms.count; i++) {
        Miss *miss = ARENA_NEW(arena, Miss);
        miss->form = isa_op_form(op, i);
        try_modifiers(diagnosis, miss);
        try_signatures(diagnosis, miss);
        VECTOR_PUSH(arena, &diagnosis->misses, miss);
    }
    VECTOR_SORT(&diagnosis->misses, compare_misses);
    return diagnosis;
}

static bool need_is_unconfirmed(const IsaNeed *need, const Catalog *catalog)
{
    ISA_EACH (IsaOption, option, options, need->options)
        if (option->version < catalog->first_unconfirmed)
            return false;
    return !need->is_removal;
}

bool diagnosis_is_unconfirmed(const Diagnosis *diagnosis)
{
    const Opcode *opcode = &diagnosis->opcode;
    if (!opcode->op)
        return false;
    for (unsigned i = 0; i < opcode->count; i++)
        if (isa_word(opcode->modifiers[i].word)->is_unconfirmed)
            return true;
    // A misspelt old instruction may be nearest to a new form by chance. New forms come last.
    const Miss *nearest = diagnosis->misses.items[0];
    bool fills_form = !nearest->faults.count || nearest->faults.items[0].kind >= FAULT_BROKEN_RULE;
    bool is_first_form = nearest->form == isa_op_form(opcode->op, 0);
    Needs needs = miss_needs(diagnosis, nearest);
    VECTOR_EACH (const IsaNeed *, need, &needs)
        if (need_is_unconfirmed(*need, diagnosis->dialect->catalog) &&
            (fills_form || (is_first_form && !(*need)->condition)))
            return true;
    return false;
}
