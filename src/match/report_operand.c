// The messages for operands that are too many, too few or not what the form expects.
#include "match/reporter.h"

static const char *quote(const Reporter *reporter, const Operand *operand)
{
    return quote_operand(reporter->arena, reporter->diagnostics->source, operand);
}

static uint32_t comma_count(const Signature *signature)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < signature->count; i++)
        count += !(signature->parameters[i].flags & OPERAND_PIPED);
    return count;
}

// The numbers of operands that the forms with these modifiers take, a bit for each.
static uint64_t possible_counts(const Diagnosis *diagnosis)
{
    uint64_t counts = 0;
    VECTOR_EACH (Miss *, miss, &diagnosis->misses)
        if (!(*miss)->modifier_cost)
            VECTOR_EACH (const Signature, signature, &(*miss)->signatures)
                counts |= (uint64_t)1 << comma_count(signature);
    return counts;
}

Diagnostic *report_operand_count(const Reporter *reporter)
{
    const Instruction *instruction = reporter->instruction;
    uint64_t counts = possible_counts(reporter->diagnosis);
    Strings numbers = {0};
    uint32_t most = 0;
    for (uint32_t count = 0; count <= ISA_MAX_OPERANDS; count++)
        if (counts >> count & 1)
            VECTOR_PUSH(reporter->arena, &numbers,
                        string_format(reporter->arena, "%u", most = count));

    uint32_t found = 0;
    const Operand *piped = NULL;
    Span span = instruction->opcode_span;
    LIST_EACH (const Operand, operand, instruction->operands) {
        if (operand->flags & OPERAND_PIPED)
            piped = operand;
        else if (++found > most)
            span = found == most + 1 ? operand->span : span_join(span, operand->span);
    }
    const char *opcode = report_subject(reporter);
    Diagnostic *diagnostic = NULL;
    if (found > ISA_MAX_OPERANDS || !(counts >> found & 1))
        diagnostic = diag_report(reporter->diagnostics, RULE_OPERAND_COUNT, span,
                                 "%s takes %s operand%s, but has %u", opcode,
                                 string_join(reporter->arena, &numbers, "or"), plural(most), found);
    else if (piped)
        diagnostic = diag_report(reporter->diagnostics, RULE_OPERAND_COUNT, piped->span,
                                 "%s has no second result for |%s", opcode, quote(reporter, piped));
    else
        diagnostic =
            diag_report(reporter->diagnostics, RULE_OPERAND_COUNT, instruction->operands->span,
                        "%s needs a second result after |", opcode);
    if (reporter->miss->signature->count)
        diag_note(diagnostic, "the nearest form is %s %s", opcode,
                  describe_signature(reporter->arena, reporter->miss->signature));
    return diagnostic;
}

// "its destination", "operand 3" or "operand 5 (mask)".
static const char *describe_role(const Reporter *reporter, const Fault *fault)
{
    const Parameter *parameters = reporter->miss->signature->parameters;
    const Parameter *parameter = &parameters[fault->position];
    if (parameter->flags & OPERAND_PIPED)
        return "its second result";
    if (fault->position == 0 && parameter->flags & OPERAND_WRITTEN)
        return "its destination";
    uint32_t number = comma_count(&(Signature){fault->position + 1U, parameters});
    if (strlen(isa_text(parameter->operand->name)) == 1)
        return string_format(reporter->arena, "operand %u", number);
    return string_format(reporter->arena, "operand %u (%s)", number,
                         describe_name(reporter->arena, parameter->operand->name));
}

// The register that stands for the operand's type: itself, or the first in its braces.
static const Operand *typed_part(const Operand *operand)
{
    LIST_EACH (const Operand, item, operand->kind == OPERAND_VECTOR ? operand->items : NULL)
        if (item->name && item->symbol)
            return item;
    return operand;
}

static const char *describe_type(const Reporter *reporter, const Fault *fault)
{
    const Symbol *symbol = typed_part(fault->operand)->symbol;
    if (fault->kind == FAULT_WIDTH)
        return string_format(reporter->arena, "%u-bit", scalar_bits(symbol->type));
    return string_format(reporter->arena, ".%s", scalar_name(symbol->type));
}

static const char *describe_wanted_type(const Reporter *reporter, const Fault *fault)
{
    if (fault->kind == FAULT_WIDTH)
        return describe_register_widths(reporter->arena, fault->expected);
    if (!expectation_find(fault->expected, ISA_SHAPE_WIDE))
        return describe_register_types(reporter->arena, fault->expected);
    Expectation exact = {.word = expectation_find(fault->expected, ISA_SHAPE_WIDE)->word};
    return string_format(reporter->arena, "%s (or wider untyped)",
                         describe_register_types(reporter->arena, &exact));
}

// Operands that are wrong in the same way are one cause, so they share the message.
static bool is_alike(const Reporter *reporter, const Fault *fault)
{
    const Fault *first = reporter->fault;
    return fault->kind == first->kind &&
           string_equals(describe_type(reporter, fault), describe_type(reporter, first)) &&
           string_equals(describe_wanted_type(reporter, fault),
                         describe_wanted_type(reporter, first));
}

static Diagnostic *report_register(const Reporter *reporter)
{
    const Fault *first = reporter->fault;
    const Faults *faults = &reporter->miss->faults;
    Strings names = {0};
    Spans marks = {0};
    for (const Fault *fault = first; fault < faults->items + faults->count; fault++) {
        if (is_alike(reporter, fault)) {
            VECTOR_PUSH(reporter->arena, &names, quote(reporter, fault->operand));
            VECTOR_PUSH(reporter->arena, &marks, fault->operand->span);
        }
    }
    const char *wanted = describe_wanted_type(reporter, first);
    const char *need = string_format(reporter->arena, "%s registers here", wanted);
    bool is_single = names.count == 1 && first->operand->kind != OPERAND_VECTOR;
    if (names.count == 1)
        need = string_format(reporter->arena, "%s%s register%s for %s",
                             !is_single         ? ""
                             : wanted[0] == '8' ? "an "
                                                : "a ",
                             wanted, is_single ? "" : "s", describe_role(reporter, first));
    Diagnostic *diagnostic = diag_report(
        reporter->diagnostics, first->kind == FAULT_WIDTH ? RULE_OPERAND_WIDTH : RULE_OPERAND_TYPE,
        first->operand->span, "%s needs %s, but %s %s %s", report_subject(reporter), need,
        string_join(reporter->arena, &names, "and"), is_single ? "is" : "are",
        describe_type(reporter, first));
    for (uint32_t i = 1; i < marks.count; i++)
        diag_mark(diagnostic, marks.items[i]);
    return diagnostic;
}

// In a vector, a variable's type matters and its space does not.
static const char *describe_element(const Reporter *reporter, const Operand *element)
{
    if (element->symbol && element->symbol->kind == SYMBOL_VARIABLE)
        return string_format(reporter->arena, "a .%s variable", scalar_name(element->symbol->type));
    return describe_operand(reporter->arena, element);
}

static const char *describe_mixture(const Reporter *reporter, const Operand *vector)
{
    Strings sorts = {0};
    LIST_EACH (const Operand, item, vector->items) {
        const char *sort = describe_element(reporter, item);
        if (item->kind != OPERAND_SINK && (!sorts.count || !string_equals(sorts.items[0], sort)))
            VECTOR_PUSH(reporter->arena, &sorts, sort);
    }
    sorts.count = MIN(sorts.count, 2);
    return string_format(reporter->arena, "mixes %s", string_join(reporter->arena, &sorts, "with"));
}

static const char *describe_length(const Reporter *reporter, const Operand *vector)
{
    uint32_t length =
        vector->kind == OPERAND_VECTOR ? vector->item_count : vector->symbol->vector_length;
    const char *modifier = string_format(reporter->arena, "v%u", length);
    const Miss *miss = reporter->miss;
    int slot = isa_find_slot(miss->form, "vector");
    bool lacks_modifier =
        slot >= 0 && !miss->filling.binding.words[slot] && reporter->fault->expected->count == 1 &&
        isa_slot_takes(isa_slot(miss->form, (unsigned)slot), isa_find_word(slice_of(modifier)));
    return lacks_modifier ? string_format(reporter->arena, "has %u, which takes the modifier .%s",
                                          length, modifier)
                          : string_format(reporter->arena, "has %u", length);
}

// The two halves of "… needs WANTED for ROLE, but OPERAND FOUND".
typedef struct {
    RuleId rule;
    const char *wanted, *found;
} Mismatch;

static Mismatch describe_address_mismatch(const Reporter *reporter, const Fault *fault,
                                          const char *is)
{
    Arena *arena = reporter->arena;
    Space space = isa_word(fault->expected->word)->space;
    switch (fault->kind) {
    case FAULT_SPACE:
        return (Mismatch){RULE_ADDRESS_SPACE,
                          space ? string_format(arena, "a .%s address", space_name(space))
                                : "a generic address",
                          is};
    case FAULT_NARROW_ADDRESS:
        return (Mismatch){RULE_ADDRESS_WIDTH,
                          string_format(arena, "a 64-bit %s address", space_name(space)),
                          "is 32-bit"};
    case FAULT_ABSOLUTE_ADDRESS:
        return (Mismatch){RULE_OPERAND_KIND, "an address in a register or a variable",
                          "is a bare number, which only .local takes"};
    default:
        return (Mismatch){RULE_OPERAND_TYPE, "an address in an integer register or a variable", is};
    }
}

static Mismatch describe_mismatch(const Reporter *reporter, const Fault *fault)
{
    Arena *arena = reporter->arena;
    const Operand *operand = fault->operand;
    const char *wanted = describe_expectation(arena, fault->expected);
    const char *is = string_format(arena, "is %s", describe_operand(arena, operand));
    switch (fault->kind) {
    case FAULT_KIND:
        return (Mismatch){RULE_OPERAND_KIND, wanted, is};
    case FAULT_CONSTANT_TYPE:
        return (Mismatch){RULE_OPERAND_TYPE, wanted, is};
    case FAULT_PIPE:
        return operand->flags & OPERAND_PIPED
                   ? (Mismatch){RULE_OPERAND_COUNT, "a comma", "follows a |"}
                   : (Mismatch){RULE_OPERAND_COUNT, "a |", "follows a comma"};
    case FAULT_RANGE:
        return (Mismatch){RULE_OPERAND_VALUE,
                          describe_intervals(arena, fault->expected->kind->intervals),
                          quote(reporter, operand)};
    case FAULT_VECTOR_LENGTH:
        return (Mismatch){RULE_VECTOR_LENGTH, wanted, describe_length(reporter, operand)};
    case FAULT_MIXED_VECTOR:
        return (Mismatch){RULE_OPERAND_TYPE, "elements of one type",
                          operand->kind == OPERAND_VECTOR
                              ? describe_mixture(reporter, operand)
                              : string_format(arena, "is %s, unlike the others",
                                              describe_element(reporter, operand))};
    case FAULT_SELECTOR:
        if (*isa_text(fault->expected->kind->selectors))
            wanted = string_format(arena, "a selector like %s",
                                   isa_text(fault->expected->kind->selectors));
        else if (operand->symbol && operand->symbol->vector_length)
            wanted = "the component .x, .y, .z or .w";
        return (Mismatch){RULE_OPERAND_KIND, wanted,
                          string_format(arena, "has the selector .%s", operand->selector->text)};
    case FAULT_NEGATION:
        return (Mismatch){RULE_OPERAND_KIND, wanted, "is negated"};
    default:
        return describe_address_mismatch(reporter, fault, is);
    }
}

static void advise(const Reporter *reporter, Diagnostic *diagnostic)
{
    const Fault *fault = reporter->fault;
    const Symbol *symbol = typed_part(fault->operand)->symbol;
    bool is_written =
        reporter->miss->signature->parameters[fault->position].flags & OPERAND_WRITTEN;
    if (!symbol)
        return;
    if (!span_is_empty(symbol->span) && fault->kind != FAULT_VECTOR_LENGTH)
        diag_note_at(diagnostic, symbol->span, "%s is declared here as %s",
                     typed_part(fault->operand)->name->text,
                     describe_operand(reporter->arena, &(Operand){.kind = OPERAND_NAME,
                                                                  .symbol = (Symbol *)symbol}));
    if (fault->kind == FAULT_NARROW_ADDRESS)
        diag_help(diagnostic, "keep the address in a 64-bit register; only .shared, .local, .const "
                              "and .param addresses fit in 32 bits");
    else if (fault->kind == FAULT_SPACE)
        diag_help(diagnostic, "name the variable's own space, or convert its address with cvta");
    else if (fault->kind == FAULT_KIND && fault->operand->kind == OPERAND_ELEMENT &&
             expectation_find(fault->expected, ISA_SHAPE_ADDRESS))
        diag_help(diagnostic,
                  "write [%s+offset] with the offset in bytes, or compute the address "
                  "in a register",
                  fault->operand->name->text);
    else if (fault->kind == FAULT_KIND && symbol->kind == SYMBOL_SPECIAL)
        diag_help(diagnostic, is_written ? "special registers are read-only"
                                         : "copy a special register with mov first");
    else if (fault->kind == FAULT_KIND && symbol->kind == SYMBOL_VARIABLE &&
             fault->expected->registers)
        diag_help(diagnostic, is_written ? "compute into a register, and store that with st"
                                         : "load its value with ld, or take its address with mov");
    else if (fault->kind == FAULT_TYPE && symbol->type == SCALAR_PRED)
        diag_help(diagnostic, "a predicate becomes a number through selp, and a number a predicate "
                              "through setp");
    else if (fault->kind == FAULT_WIDTH && is_written &&
             scalar_bits(symbol->type) > isa_word(fault->expected->word)->bits)
        diag_help(diagnostic,
                  "to write part of a wider register, extend the value with cvt, insert "
                  "it with bfi, or pack it with mov and a vector");
}

Diagnostic *report_operand_fault(const Reporter *reporter)
{
    const Fault *fault = reporter->fault;
    Diagnostic *diagnostic = NULL;
    if (fault->kind == FAULT_WIDTH || fault->kind == FAULT_TYPE) {
        diagnostic = report_register(reporter);
    } else {
        Mismatch mismatch = describe_mismatch(reporter, fault);
        // "but has 17" reads better than "but 17 is not".
        const char *subject = fault->kind == FAULT_RANGE ? "has" : quote(reporter, fault->operand);
        diagnostic =
            diag_report(reporter->diagnostics, mismatch.rule, fault->operand->span,
                        "%s needs %s for %s, but %s %s", report_subject(reporter), mismatch.wanted,
                        describe_role(reporter, fault), subject, mismatch.found);
    }
    advise(reporter, diagnostic);
    return diagnostic;
}
