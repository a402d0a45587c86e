// Checks vector operands. ptxas is more lenient about their elements than about other operands, in
// ways that the comments below record.
#include "match/fit_vector.h"

// ptxas takes a scalar variable for a register here, but its code generator fails on a .global one.
static bool passes_for_register(const Operand *element)
{
    const Symbol *symbol = element->symbol;
    return names_a(element, SYMBOL_VARIABLE) && element->kind == OPERAND_NAME &&
           symbol->space != SPACE_GLOBAL && !symbol->is_array && !symbol->vector_length &&
           scalar_kind(symbol->type) != KIND_OPAQUE;
}

// The type that an element gives its vector. A special register counts as untyped.
static Scalar element_type(const Operand *element)
{
    if (passes_for_register(element))
        return element->symbol->type;
    if (names_a(element, SYMBOL_SPECIAL) && !is_whole_vector(element))
        return scalar_of(KIND_UNTYPED, scalar_bits(element->symbol->type));
    return element->kind == OPERAND_NAME ? operand_register_type(element) : SCALAR_NONE;
}

// Inside a vector, ptxas sizes a predicate as 32 bits.
static unsigned element_bits(Scalar type)
{
    return type == SCALAR_PRED ? 32 : scalar_bits(type);
}

// The sort of value that an element holds, as a type. Neighbours must agree in it.
static Scalar element_sort(const Operand *element)
{
    if (operand_is_constant(element))
        return element->kind == OPERAND_INTEGER ? SCALAR_U32 : SCALAR_F32;
    Scalar type = element_type(element);
    if (scalar_kind(type) == KIND_UNTYPED)
        return SCALAR_NONE;
    if (holds_an_address(type))
        return SCALAR_U32;
    return scalar_kind(type) == KIND_FLOAT && type != SCALAR_F16X2 ? SCALAR_F32 : type;
}

static Fault fit_element_type(const Operand *at, Scalar type, const Expectation *vector)
{
    const Expectation *element = vector->items;
    // In a vector, integer registers pass for floats of their width.
    bool is_lenient = !(vector->kind->flags & ISA_FLAG_STRICT) && holds_an_address(type) &&
                      has_scalar(element->registers, scalar_of(KIND_FLOAT, scalar_bits(type)));
    return is_lenient ? FITS : fit_register_type(at, type, element);
}

// Blames an element of a wrong type, else the only one of its type, else the whole vector.
static Fault blame_element(const Operand *operand, const Expectation *vector)
{
    LIST_EACH (const Operand, element, operand->items) {
        Scalar type = element_type(element);
        if (type && !has_scalar(vector->items->registers, type))
            return fit_register_type(element, type, vector->items);
    }
    unsigned counts[SCALAR_COUNT] = {0};
    LIST_EACH (const Operand, element, operand->items)
        counts[element_type(element)]++;
    LIST_EACH (const Operand, element, operand->item_count > 2 ? operand->items : NULL)
        if (element_type(element) && counts[element_type(element)] == 1)
            return misfit(FAULT_MIXED_VECTOR, element, vector);
    return misfit(FAULT_MIXED_VECTOR, operand, vector);
}

// ptxas overlooks these, such as .b0 and .h10, on an element.
static bool is_video_selector(const Name *selector)
{
    char unit = selector->text[0];
    const char *lanes = selector->text + 1;
    return (unit == 'b' || unit == 'h') && !lanes[strspn(lanes, unit == 'b' ? "01234567" : "0123")];
}

static Fault fit_element_kinds(const Dialect *dialect, const Operand *operand,
                               const Expectation *element, bool is_written)
{
    LIST_EACH (const Operand, item, operand->items) {
        if (is_unresolved(item))
            continue;
        bool is_allowed = element_type(item) && element->registers;
        if (item->kind == OPERAND_SINK)
            is_allowed = expectation_find(element, ISA_SHAPE_SINK) != NULL;
        else if (operand_is_constant(item))
            is_allowed = !is_written && !expectation_find(element, ISA_SHAPE_REGISTER);
        if (!is_allowed || is_negated(item))
            return misfit(FAULT_KIND, item, element);
        if (item->selector && !selects_component(item) && !is_video_selector(item->selector))
            return misfit(FAULT_SELECTOR, item, element);
        Fault fault = names_a(item, SYMBOL_SPECIAL) ? operand_availability(dialect, item) : FITS;
        if (fault.kind)
            return fault;
    }
    return FITS;
}

// ptxas gives a brace list one type, untyped if its elements differ, and checks only that.
static Fault fit_elements(const Operand *operand, const Expectation *vector)
{
    Scalar common = SCALAR_NONE;
    Scalar previous_sort = SCALAR_NONE;
    bool is_mixed = false;
    LIST_EACH (const Operand, item, operand->items) {
        Scalar type = element_type(item);
        Scalar sort = element_sort(item);
        if ((type && common && element_bits(type) != element_bits(common)) ||
            (sort && previous_sort && sort != previous_sort))
            return blame_element(operand, vector);
        is_mixed |=
            (type && common && type != common) || is_unresolved(item) || operand_is_constant(item);
        common = common ? common : type;
        previous_sort = vector->kind->flags & ISA_FLAG_INDEXED ? SCALAR_NONE : sort;
    }
    if (!common)
        return FITS;
    Scalar type = is_mixed ? scalar_of(KIND_UNTYPED, element_bits(common)) : common;
    const Operand *at = operand->item_count == 1 ? operand->items : operand;
    return fit_element_type(at, type, vector);
}

static bool takes_length(const Expectation *vector, uint32_t length)
{
    if (vector->kind->argument)
        return length == vector->count;
    return length == 1 || length == 2 || length == 4;
}

static bool is_an_index(const Operand *element)
{
    Scalar sort = element_sort(element);
    return !sort || sort == SCALAR_U32;
}

static Fault fit_whole_vector(const Dialect *dialect, const Operand *operand,
                              const Expectation *expected, bool is_written)
{
    bool is_special = names_a(operand, SYMBOL_SPECIAL);
    if (is_special && (is_written || !expectation_find(expected->items, ISA_SHAPE_SPECIAL)))
        return misfit(FAULT_KIND, operand, expected);
    if (!takes_length(expected, operand->symbol->vector_length))
        return misfit(FAULT_VECTOR_LENGTH, operand, expected);
    if (is_negated(operand))
        return misfit(FAULT_NEGATION, operand, expected);
    if (expected->items->shape == ISA_SHAPE_ANYTHING)
        return FITS;
    Fault fault = fit_element_type(operand, operand->symbol->type, expected);
    return fault.kind ? fault : operand_availability(dialect, operand);
}

Fault fit_vector(const Dialect *dialect, const Operand *operand, const Expectation *expected,
                 bool is_written)
{
    if (is_whole_vector(operand) && !(expected->kind->flags & ISA_FLAG_BRACES))
        return fit_whole_vector(dialect, operand, expected, is_written);
    if (operand->kind != OPERAND_VECTOR)
        return misfit(FAULT_KIND, operand, expected);
    if (!takes_length(expected, operand->item_count))
        return misfit(FAULT_VECTOR_LENGTH, operand, expected);
    if (expectation_find(expected->items, ISA_SHAPE_ANYTHING))
        return FITS;
    Fault fault = fit_element_kinds(dialect, operand, expected->items, is_written);
    if (fault.kind)
        return fault;
    if (expected->kind->flags & ISA_FLAG_INDEXED && !is_an_index(operand->items))
        return misfit(operand_is_constant(operand->items) ? FAULT_CONSTANT_TYPE : FAULT_TYPE,
                      operand->items, expected->items);
    return fit_elements(operand, expected);
}

bool vector_lacks_type(const Operand *operand, const Expectation *expected)
{
    LIST_EACH (const Operand, item, operand->items)
        if (element_type(item))
            return false;
    return operand->kind == OPERAND_VECTOR &&
           !expectation_find(expected->items, ISA_SHAPE_ANYTHING);
}
