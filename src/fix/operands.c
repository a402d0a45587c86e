// Repairs how operands are written: brackets, braces, the bar, and the spelling of constants.
#include <inttypes.h>

#include "fix/search.h"

enum { MAX_FORMS = 4 };

static void surround(Search *search, Repair *repair, Span span, const char *brackets)
{
    repair_change(search, repair, span_at(span.start),
                  slice_copy(search->arena, (Slice){brackets, 1}));
    repair_change(search, repair, span_at(span.end), brackets + 1);
}

static const char *repair_kind(Search *search, Repair *repair, const Fault *fault)
{
    const Operand *operand = fault->operand;
    const Expectation *vector = expectation_find(fault->expected, ISA_SHAPE_VECTOR);
    bool is_name = operand->kind == OPERAND_NAME || operand->kind == OPERAND_OFFSET;
    if (is_name && (expectation_find(fault->expected, ISA_SHAPE_ADDRESS) ||
                    expectation_find(fault->expected, ISA_SHAPE_TUPLE))) {
        surround(search, repair, operand->span, "[]");
        return "put the address in brackets";
    }
    if (is_name && vector && vector->count == 1) {
        surround(search, repair, operand->span, "{}");
        return "put the register in braces";
    }
    bool is_wrapped = operand->kind == OPERAND_VECTOR || operand->kind == OPERAND_ADDRESS;
    // In arithmetic, [a] may mean a load, which dropping the brackets would not do.
    bool wants_address = expectation_find(fault->expected, ISA_SHAPE_VARIABLE) != NULL;
    if (!is_wrapped || operand->item_count != 1 ||
        (operand->kind == OPERAND_ADDRESS && !wants_address))
        return NULL;
    repair_change(search, repair, operand->span, operand_text(search, operand->items));
    return operand->kind == OPERAND_VECTOR ? "drop the braces"
                                           : "drop the brackets, to take the address";
}

size_t hexadecimal_digits(const Search *search, const Operand *constant)
{
    const char *text = operand_text(search, constant);
    if (!string_starts_with(text, "0x") && !string_starts_with(text, "0X"))
        return 0;
    const char *digits = text + strlen("0x");
    size_t count = strspn(digits, "0123456789abcdefABCDEF");
    return !digits[count] || string_equals(digits + count, "U") ? count : 0;
}

const char *float_literal(const Search *search, const Operand *constant)
{
    if (constant->flags & OPERAND_UNKNOWN)
        return NULL;
    if (constant->kind != OPERAND_INTEGER)
        return operand_text(search, constant);
    if (constant->flags & OPERAND_UNSIGNED)
        return string_format(search->arena, "%" PRIu64 ".0", (uint64_t)constant->integer);
    return string_format(search->arena, "%" PRId64 ".0", constant->integer);
}

// The bits of the .f64 that equals the .f32 with these.
static uint64_t widen_single(uint32_t pattern)
{
    float single = 0;
    memcpy(&single, &pattern, sizeof single);
    uint64_t wide = 0;
    memcpy(&wide, &(double){single}, sizeof wide);
    return wide;
}

static const char *as_float(const Search *search, const Operand *integer, unsigned bits)
{
    enum { DIGITS_OF_A_SINGLE = 8 };
    size_t digits = hexadecimal_digits(search, integer);
    if (!digits)
        return float_literal(search, integer);
    uint64_t pattern = (uint64_t)integer->integer;
    if (bits == 64 && digits == DIGITS_OF_A_SINGLE)
        pattern = widen_single((uint32_t)pattern);
    return string_format(search->arena, bits == 64 ? "0d%016" PRIX64 : "0f%08" PRIX64, pattern);
}

static const char *as_integer(const Search *search, const Operand *real)
{
    const double EXACT = 0x1p53;
    bool is_whole = real->kind == OPERAND_DOUBLE && real->real > -EXACT && real->real < EXACT &&
                    real->real == (double)(int64_t)real->real;
    return is_whole ? string_format(search->arena, "%" PRId64, (int64_t)real->real) : NULL;
}

static const char *repair_constant(Search *search, Repair *repair, const Fault *fault)
{
    const Operand *operand = fault->operand;
    const char *text = operand->kind == OPERAND_INTEGER
                           ? as_float(search, operand, isa_word(fault->expected->word)->bits)
                           : as_integer(search, operand);
    if (!text)
        return NULL;
    repair_change(search, repair, operand->span, text);
    return string_format(search->arena, "write %s as %s", operand_text(search, operand), text);
}

static const char *repair_pipe(Search *search, Repair *repair, const Fault *fault)
{
    const Operand *previous = search->instruction->operands;
    while (previous && previous->next != fault->operand)
        previous = previous->next;
    if (!previous)
        return NULL;
    bool has_bar = fault->operand->flags & OPERAND_PIPED;
    repair_change(search, repair, (Span){previous->span.end, fault->operand->span.start},
                  has_bar ? ", " : "|");
    return has_bar ? "separate the operands with a comma" : "join the two results with |";
}

static void repair_each_fault(Search *search, Variant opcode, const Miss *miss)
{
    Repair repair = {opcode, opcode.cost + COST_PUNCTUATION};
    for (const Fault *fault = miss->faults.items; fault < miss->faults.items + miss->faults.count;
         fault++) {
        const char *action = NULL;
        if (fault->kind == FAULT_KIND)
            action = repair_kind(search, &repair, fault);
        else if (fault->kind == FAULT_CONSTANT_TYPE)
            action = repair_constant(search, &repair, fault);
        else if (fault->kind == FAULT_PIPE)
            action = repair_pipe(search, &repair, fault);
        if (!action)
            return;
        repair.action = repair.action && !string_equals(repair.action, action)
                            ? string_format(search->arena, "%s, %s", repair.action, action)
                            : action;
    }
    if (repair.action)
        repair_propose(search, &repair);
}

// Vectors written as a plain run of operands.
static void repair_missing_braces(Search *search, Variant opcode, const Signature *signature)
{
    Repair repair = {opcode, opcode.cost + COST_PUNCTUATION, "put the vector's elements in braces"};
    const Operand *operand = search->instruction->operands;
    for (uint32_t i = 0; i < signature->count && operand; i++, operand = operand->next) {
        const Expectation *vector =
            expectation_find(&signature->parameters[i].expected, ISA_SHAPE_VECTOR);
        if (!vector || vector->count < 2 || operand->kind == OPERAND_VECTOR)
            continue;
        Span first = operand->span;
        for (uint32_t n = 1; n < vector->count && operand->next; n++)
            operand = operand->next;
        surround(search, &repair, span_join(first, operand->span), "{}");
    }
    if (repair.changes.count)
        repair_propose(search, &repair);
}

// Constants at the end are options of a related form. A surplus register is never dropped.
static void repair_surplus_constants(Search *search, Variant opcode, const Signature *signature)
{
    const Operand *kept = search->instruction->operands;
    if (!signature->count || signature->count >= search->instruction->operand_count)
        return;
    for (uint32_t i = 1; i < signature->count; i++)
        kept = kept->next;
    Span surplus = span_at(kept->span.end);
    LIST_EACH (const Operand, operand, kept->next) {
        if (!operand_is_constant(operand))
            return;
        surplus.end = operand->span.end;
    }
    uint32_t count = search->instruction->operand_count - signature->count;
    Repair repair = {opcode, opcode.cost + COST_REMOVE + count,
                     string_format(search->arena, "drop the surplus constant%s", plural(count))};
    repair_change(search, &repair, surplus, "");
    repair_propose(search, &repair);
}

// A store that is written like a load, or the reverse.
static void repair_reversal(Search *search, Variant opcode)
{
    const Operand *first = search->instruction->operands;
    const Operand *second = first ? first->next : NULL;
    if (opcode.cost || !second || second->flags & OPERAND_PIPED ||
        (first->kind == OPERAND_ADDRESS) == (second->kind == OPERAND_ADDRESS))
        return;
    Repair repair = {opcode, COST_PUNCTUATION, "swap the address and the value"};
    repair_change(search, &repair, first->span, operand_text(search, second));
    repair_change(search, &repair, second->span, operand_text(search, first));
    repair_propose(search, &repair);
}

void repair_operands(Search *search, Variant opcode, const Diagnosis *diagnosis)
{
    for (uint32_t i = 0; i < diagnosis->misses.count && i < MAX_FORMS; i++) {
        const Miss *miss = diagnosis->misses.items[i];
        uint32_t known = search->repairs.count;
        if (miss->modifier_cost || !miss->faults.count)
            return;
        if (miss->faults.items[0].kind != FAULT_OPERAND_COUNT) {
            repair_each_fault(search, opcode, miss);
            if (i == 0)
                repair_reversal(search, opcode);
        } else {
            VECTOR_EACH (const Signature, signature, &miss->signatures)
                if (search->repairs.count == known)
                    repair_missing_braces(search, opcode, signature);
            repair_surplus_constants(search, opcode, miss->signature);
        }
        if (search->repairs.count > known)
            return;
    }
}
