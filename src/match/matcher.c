// The fast path. All that follows from an opcode's spelling is worked out once, so that a valid
// statement costs little more than a look at each operand.
#include <assert.h>

#include "match/report.h"

// A match that the module's version and target allow, with what is left to check per statement.
typedef struct {
    Match match;
    VECTOR(const IsaRule *) rules;
    Needs unmet_needs;              // each refuses the statements for which its condition holds
    bool can_refuse_plain_operands; // any of those could refuse what has_plain_operands() takes
} Candidate;

typedef struct {
    size_t op_length;
    VECTOR(Candidate) candidates;
} Spelling;

struct Matcher {
    Arena *arena, *scratch;
    Diagnostics *diagnostics;
    const Dialect *dialect;
    IsaContext context;
    VECTOR(const Spelling *) spellings; // by the id of the opcode's name
    const Diagnosis *diagnosis;
};

Matcher *matcher_create(Arena *arena, Diagnostics *diagnostics, const Dialect *dialect)
{
    Matcher *matcher = ARENA_NEW(arena, Matcher);
    *matcher =
        (Matcher){arena, arena_create_child(arena), diagnostics, dialect, dialect_context(dialect)};
    return matcher;
}

// Most lines that depend on operands are about these, which most operands are not or have not.
enum { RARE_PROPERTIES = 1 << ISA_HAS_SELECTOR | 1 << ISA_IS_VARIABLE | 1 << ISA_IS_OPAQUE };

// Whether none has a rare property.
static bool has_plain_operands(const Instruction *instruction)
{
    LIST_EACH (const Operand, operand, instruction->operands) {
        const Symbol *symbol = operand_base(operand)->symbol;
        if (operand->selector || (symbol && symbol->kind == SYMBOL_VARIABLE))
            return false;
    }
    return true;
}

static bool can_refuse_plain_operands(const Candidate *candidate, IsaContext context)
{
    context.absent_properties = RARE_PROPERTIES;
    VECTOR_EACH (const IsaRule *, rule, &candidate->rules)
        if (isa_decide((*rule)->test, &context) != ISA_TRUE)
            return true;
    VECTOR_EACH (const IsaNeed *, need, &candidate->unmet_needs)
        if (isa_decide((*need)->condition, &context) != ISA_FALSE)
            return true;
    return false;
}

// Returns false if the modifiers alone rule the form out.
static bool decide_conditions(const Matcher *matcher, Candidate *candidate,
                              const IsaContext *context)
{
    ISA_EACH (IsaRule, rule, rules, candidate->match.form->rules) {
        IsaVerdict verdict = isa_decide(rule->test, context);
        if (verdict == ISA_FALSE)
            return false;
        if (verdict == ISA_UNDECIDED)
            VECTOR_PUSH(matcher->arena, &candidate->rules, rule);
    }
    ISA_EACH (IsaNeed, need, needs, candidate->match.form->needs) {
        if (need_is_met(need, dialect_feature_version(matcher->dialect), matcher->dialect->target))
            continue;
        IsaVerdict applies = isa_decide(need->condition, context);
        if (applies == ISA_TRUE)
            return false;
        if (applies == ISA_UNDECIDED)
            VECTOR_PUSH(matcher->arena, &candidate->unmet_needs, need);
    }
    return true;
}

static uint32_t value_size(const Match *match)
{
    uint32_t bits = 0;
    uint32_t count = 1;
    for (unsigned i = 0; i < match->form->slots.count; i++) {
        IsaWordId word = match->binding.words[i];
        if (!word || isa_slot(match->form, i)->is_tolerated)
            continue;
        if (isa_word(word)->order == ISA_TYPE_ORDER)
            bits = isa_word(word)->bits;
        else if (!isa_word(word)->order)
            count = (uint32_t)MAX(isa_word_attribute(word, "n"), (int32_t)count);
    }
    return bits / 8 * count;
}

static void add_candidates(const Matcher *matcher, Spelling *spelling, const Opcode *opcode,
                           const IsaForm *form)
{
    Faults faults;
    faults.count = faults.total = 0;
    Filling filling = opcode_fill(opcode, form, &faults);
    Candidate candidate = {{opcode->op, form, filling.binding, filling.idle}};
    IsaContext context = matcher->context;
    context.binding = &candidate.match.binding;
    if (faults.count || !decide_conditions(matcher, &candidate, &context))
        return;
    candidate.can_refuse_plain_operands = can_refuse_plain_operands(&candidate, context);
    candidate.match.effects = isa_effects(form->deeds, &context);
    candidate.match.value_size = value_size(&candidate.match);
    if (isa_evaluate(form->operation_condition, &context))
        candidate.match.operation = form->operation;
    Signatures signatures = signatures_resolve(matcher->arena, form, &context, 0);
    VECTOR_EACH (const Signature, signature, &signatures) {
        candidate.match.signature = signature;
        VECTOR_PUSH(matcher->arena, &spelling->candidates, candidate);
    }
}

static const Spelling *resolve_spelling(const Matcher *matcher, Slice text, size_t attached_length)
{
    Opcode opcode = opcode_split(text, attached_length);
    Spelling *spelling = ARENA_NEW(matcher->arena, Spelling);
    spelling->op_length = opcode.name.length;
    for (unsigned i = 0; opcode.op && i < opcode.op->forms.count; i++)
        if (opcode_may_fill(&opcode, isa_op_form(opcode.op, i)))
            add_candidates(matcher, spelling, &opcode, isa_op_form(opcode.op, i));
    return spelling;
}

static const Spelling *spelling_of(Matcher *matcher, const Instruction *instruction)
{
    const Name *name = instruction->opcode;
    VECTOR_RESERVE(matcher->arena, &matcher->spellings, (size_t)name->id + 1);
    const Spelling **known = &matcher->spellings.items[name->id];
    if (!*known)
        *known = resolve_spelling(matcher, name_slice(name), name->length);
    if ((*known)->op_length > instruction->attached_length)
        return resolve_spelling(matcher, name_slice(name), instruction->attached_length);
    return *known;
}

// A 64-bit register, perhaps with an offset, is an address in every state space.
static inline bool is_plain_address(const Operand *address)
{
    const Symbol *symbol = address->items->symbol;
    return address->item_count == 1 && !address->selector && !address->items->selector && symbol &&
           symbol->kind == SYMBOL_REGISTER && !symbol->vector_length &&
           (symbol->type == SCALAR_B64 || symbol->type == SCALAR_U64);
}

// The commonest operands, decided without the cost of building a Fault.
static inline bool plainly_fits(const Operand *operand, const Parameter *parameter)
{
    if ((operand->flags ^ parameter->flags) & (OPERAND_NEGATED | OPERAND_INVERTED | OPERAND_PIPED))
        return false;
    if (operand->kind == OPERAND_INTEGER)
        return parameter->expected.constants & ISA_CONSTANT_INTEGER;
    if (operand->kind == OPERAND_ADDRESS)
        return parameter->expected.shape == ISA_SHAPE_ADDRESS && is_plain_address(operand);
    const Symbol *symbol = operand->symbol;
    if (parameter->expected.shape == ISA_SHAPE_LABEL)
        return operand->kind == OPERAND_NAME && symbol && symbol->kind == SYMBOL_LABEL &&
               !operand->selector;
    return operand->kind == OPERAND_NAME && symbol && symbol->kind == SYMBOL_REGISTER &&
           parameter->expected.registers >> symbol->type & 1 && !symbol->vector_length &&
           !operand->selector;
}

static bool operands_fit(const Matcher *matcher, const Instruction *instruction,
                         const Signature *signature)
{
    if (signature->count != instruction->operand_count)
        return signature->is_call;
    const Parameter *parameter = signature->parameters;
    LIST_EACH (const Operand, operand, instruction->operands) {
        if (!plainly_fits(operand, parameter) &&
            operand_fit(matcher->dialect, operand, parameter).kind)
            return false;
        parameter++;
    }
    return true;
}

static bool conditions_hold(const Matcher *matcher, const Instruction *instruction,
                            const Candidate *candidate, bool in_kernel)
{
    if (!candidate->can_refuse_plain_operands && has_plain_operands(instruction))
        return true;
    OperandIndex index;
    IsaContext context = matcher->context;
    context.binding = &candidate->match.binding;
    context.facts[ISA_FACT_IN_KERNEL] = in_kernel;
    operands_index(&index, &context, instruction, candidate->match.signature);
    VECTOR_EACH (const IsaRule *, rule, &candidate->rules)
        if (!(isa_expr((*rule)->test)->operands & index.uncertain) &&
            !isa_evaluate((*rule)->test, &context))
            return false;
    VECTOR_EACH (const IsaNeed *, need, &candidate->unmet_needs)
        if (!(isa_expr((*need)->condition)->operands & index.uncertain) &&
            isa_evaluate((*need)->condition, &context))
            return false;
    return true;
}

bool guard_fits(const Operand *guard)
{
    return !guard || !guard->symbol || guard->symbol->kind == SYMBOL_BROKEN ||
           (guard->symbol->type == SCALAR_PRED && guard->symbol->kind <= SYMBOL_SPECIAL);
}

static bool guard_is_usable(const Matcher *matcher, const Operand *guard)
{
    if (guard->symbol && guard->symbol->kind == SYMBOL_REGISTER)
        return guard->symbol->type == SCALAR_PRED;
    return guard_fits(guard) && !operand_availability(matcher->dialect, guard).kind;
}

const Match *matcher_find(Matcher *matcher, const Instruction *instruction, bool in_kernel)
{
    if (instruction->guard && !guard_is_usable(matcher, instruction->guard))
        return NULL;
    VECTOR_EACH (const Candidate, candidate, &spelling_of(matcher, instruction)->candidates) {
        bool is_settled = !candidate->rules.count && !candidate->unmet_needs.count;
        if (operands_fit(matcher, instruction, candidate->match.signature) &&
            (is_settled || conditions_hold(matcher, instruction, candidate, in_kernel)))
            return &candidate->match;
    }
    return NULL;
}

// Whatever an instruction does with memory, it only reads the registers of an address.
static void mark_items(Operand *operand, uint8_t access)
{
    if (operand->kind != OPERAND_VECTOR && operand->kind != OPERAND_LIST)
        access = OPERAND_READ;
    LIST_EACH (Operand, item, operand->items) {
        item->flags |= access;
        if (item->item_count)
            mark_items(item, access);
    }
}

static void mark_access(Instruction *instruction)
{
    const Signature *signature = instruction->match->signature;
    if (instruction->guard)
        instruction->guard->flags |= OPERAND_READ;
    const Parameter *parameter = signature->parameters;
    LIST_EACH (Operand, operand, signature->is_call ? NULL : instruction->operands) {
        operand->flags |= parameter->flags;
        if (operand->item_count)
            mark_items(operand, parameter->flags & (OPERAND_READ | OPERAND_WRITTEN));
        parameter++;
    }
}

INLINE_CALLEES Diagnostic *matcher_check(Matcher *matcher, Instruction *instruction, bool in_kernel)
{
    instruction->match = matcher_find(matcher, instruction, in_kernel);
    if (instruction->match) {
        mark_access(instruction);
        return NULL;
    }
    arena_reset(matcher->scratch);
    matcher->diagnosis = diagnose(matcher->scratch, matcher->dialect, instruction, in_kernel);
    if (!guard_fits(instruction->guard))
        return report_guard(matcher->diagnostics, matcher->diagnosis);
    return report_nearest_miss(matcher->diagnostics, matcher->diagnosis);
}

const Diagnosis *matcher_diagnosis(const Matcher *matcher)
{
    assert(matcher->diagnosis);
    return matcher->diagnosis;
}

const char *match_modifier(const Match *match, const char *slot)
{
    int index = isa_find_slot(match->form, slot);
    return index >= 0 && match->binding.words[index] ? isa_word_name(match->binding.words[index])
                                                     : NULL;
}

Space match_space(const Match *match)
{
    for (unsigned i = 0; i < match->form->slots.count; i++)
        if (isa_word(match->binding.words[i])->space)
            return isa_word(match->binding.words[i])->space;
    return SPACE_NONE;
}

const Operand *match_operand(const Instruction *instruction, const char *name)
{
    assert(instruction->match);
    const Signature *signature = instruction->match->signature;
    const Operand *operand = instruction->operands;
    for (uint32_t i = 0; i < signature->count && operand; i++, operand = operand->next)
        if (string_equals(isa_text(signature->parameters[i].operand->name), name))
            return operand;
    return NULL;
}

bool operand_is_event_label(const Instruction *instruction, const Operand *operand)
{
    const IsaOp *op = isa_longest_op(name_slice(instruction->opcode));
    if (!op || operand->next || operand == instruction->operands || operand == instruction->guard)
        return false;
    IsaRange operands = isa.signatures.items[isa_op_form(op, 0)->signatures.first];
    return operands.count && *operand->name->text != '%' &&
           string_equals(isa_text(isa.operands.items[operands.first + operands.count - 1].name),
                         "event_label");
}

Symbol *special_symbol_create(Arena *arena, const Name *name)
{
    const IsaSpecial *special = isa_find_special(name_slice(name));
    if (!special)
        return NULL;
    const IsaWord *type = isa_word(special->type);
    Symbol *symbol = ARENA_NEW(arena, Symbol);
    symbol->kind = SYMBOL_SPECIAL;
    symbol->type = scalar_of(type->kind, type->bits);
    symbol->space = SPACE_SREG;
    symbol->vector_length = special->vector_length;
    symbol->name = name;
    symbol->special = special;
    return symbol;
}
