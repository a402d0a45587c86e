// Checks one operand against what a form expects, with one function for each shape of operand. The
// result is a Fault, from which messages and fixes are made.
#include "match/fit.h"

#include "base/os.h"
#include "match/fit_vector.h"

static Fault fit(const Dialect *dialect, const Operand *operand, const Expectation *expected,
                 bool is_written);

static bool selector_is_allowed(const Name *selector, const IsaKind *kind)
{
    enum { LONGEST_PATTERN = 63 };
    for (Slice rest = slice_of(isa_text(kind->selectors)); rest.length;) {
        Slice next = slice_split(&rest, ' ');
        char pattern[LONGEST_PATTERN + 1] = {0};
        memcpy(pattern, next.bytes, MIN(next.length, LONGEST_PATTERN));
        if (os_matches(pattern, selector->text))
            return true;
    }
    return false;
}

static Fault fit_constant(const Operand *operand, const Expectation *expected)
{
    unsigned sort = 1U << (operand->kind - OPERAND_INTEGER);
    if (expected->constants & sort)
        return FITS;
    return misfit(expected->constants ? FAULT_CONSTANT_TYPE : FAULT_KIND, operand, expected);
}

static bool is_special_integer(const Operand *operand)
{
    return names_a(operand, SYMBOL_SPECIAL) && holds_an_address(operand->symbol->type) &&
           !operand->symbol->vector_length;
}

// ptxas takes `name+4` for most inputs. It then compares the sort of type, but not the width.
static bool offset_fits(const Operand *operand, const Expectation *expected)
{
    const IsaWord *type = isa_word(expected->word);
    Scalar found = operand_register_type(operand);
    if (operand->symbol->vector_length || expected->kind->selectors)
        return false;
    if (type->kind == KIND_PREDICATE || found == SCALAR_PRED)
        return has_scalar(expected->registers, found);
    bool is_address = names_a(operand, SYMBOL_VARIABLE) && (type->is_modifier || type->bits == 32);
    if (!found)
        return (is_address || is_special_integer(operand)) &&
               type->constants & ISA_CONSTANT_INTEGER;
    if (has_scalar(expected->registers, found) || !type->is_modifier)
        return has_scalar(expected->registers, found);
    return type->kind == KIND_UNTYPED || scalar_kind(found) == KIND_UNTYPED ||
           (type->kind == KIND_FLOAT) == (scalar_kind(found) == KIND_FLOAT);
}

// ptxas takes a function's name, as its address, for a value of the instruction's own type.
static bool takes_function(const Expectation *expected)
{
    const IsaWord *type = isa_word(expected->word);
    bool is_own_type = type->kind == KIND_PREDICATE ? !type->is_modifier : type->is_modifier;
    return is_own_type && expected->shape != ISA_SHAPE_REGISTER;
}

static Fault fit_value(const Dialect *dialect, const Operand *operand, const Expectation *expected,
                       bool is_written)
{
    if (operand_is_constant(operand))
        return fit_constant(operand, expected);
    if (operand->kind == OPERAND_OFFSET && !is_written && offset_fits(operand, expected))
        return operand_availability(dialect, operand);
    if (operand->kind == OPERAND_NAME && names_a(operand, SYMBOL_FUNCTION) && !is_written &&
        !operand->selector && takes_function(expected))
        return is_negated(operand) ? misfit(FAULT_NEGATION, operand, expected) : FITS;
    Scalar type = operand_register_type(operand);
    if (!type || !expected->registers || operand->kind == OPERAND_OFFSET ||
        (operand->kind == OPERAND_ELEMENT && !operand->symbol->is_array))
        return misfit(FAULT_KIND, operand, expected);
    if (operand->selector && !selects_component(operand) &&
        (operand->symbol->vector_length || !selector_is_allowed(operand->selector, expected->kind)))
        return misfit(FAULT_SELECTOR, operand, expected);
    Fault fault = fit_register_type(operand, type, expected);
    if (fault.kind)
        return fault;
    bool can_negate = expected->kind->flags & ISA_FLAG_NEGATE && type != SCALAR_F16X2;
    if ((operand->flags & OPERAND_NEGATED && !can_negate) ||
        (operand->flags & OPERAND_INVERTED && (type != SCALAR_PRED || is_written)))
        return misfit(FAULT_NEGATION, operand, expected);
    return FITS;
}

static Fault fit_immediate(const Operand *operand, const Expectation *expected)
{
    if (operand->kind != OPERAND_INTEGER)
        return misfit(operand_is_constant(operand) ? FAULT_CONSTANT_TYPE : FAULT_KIND, operand,
                      expected);
    if (operand->flags & OPERAND_UNKNOWN ||
        isa_intervals_hold(expected->kind->intervals, operand->integer))
        return FITS;
    return misfit(FAULT_RANGE, operand, expected);
}

static Fault fit_special(const Dialect *dialect, const Operand *operand,
                         const Expectation *expected)
{
    if (!names_a(operand, SYMBOL_SPECIAL) || operand->kind == OPERAND_ELEMENT ||
        is_whole_vector(operand) || operand->flags & OPERAND_NEGATED)
        return misfit(FAULT_KIND, operand, expected);
    if (operand->selector && !selects_component(operand))
        return misfit(FAULT_SELECTOR, operand, expected);
    const IsaWord *wanted = isa_word(expected->word);
    Scalar type = operand->symbol->type;
    bool is_wide_enough =
        expected->kind->flags & ISA_FLAG_WIDER && scalar_bits(type) > wanted->bits;
    const IsaSpecial *special = operand->symbol->special;
    ScalarSet readers = 1U << type | special->also |
                        wide_mask_registers(special->type, dialect->gpu->lane_mask_width);
    if (!is_wide_enough && !(wanted->registers & readers))
        return misfit(scalar_bits(type) == wanted->bits ? FAULT_TYPE : FAULT_WIDTH, operand,
                      expected);
    if (operand->flags & OPERAND_INVERTED && type != SCALAR_PRED)
        return misfit(FAULT_NEGATION, operand, expected);
    return operand_availability(dialect, operand);
}

static Fault fit_index(const Dialect *dialect, const Operand *element, const Expectation *expected)
{
    const Operand *index = element->items;
    if (!element->symbol->is_array)
        return misfit(FAULT_KIND, element, expected);
    if (!index || index->kind == OPERAND_INTEGER || is_unresolved(index) ||
        holds_an_address(operand_register_type(index)))
        return FITS;
    if (is_special_integer(index))
        return operand_availability(dialect, index);
    return misfit(FAULT_ADDRESS_TYPE, index, expected);
}

static Fault fit_variable(const Dialect *dialect, const Operand *operand,
                          const Expectation *expected)
{
    if (!names_a(operand, SYMBOL_VARIABLE) || operand->selector || is_negated(operand))
        return misfit(FAULT_KIND, operand, expected);
    Space found = operand->symbol->space;
    Space wanted = isa_word(expected->word)->space;
    bool has_generic_address =
        found == SPACE_GLOBAL || found == SPACE_SHARED || found == SPACE_LOCAL;
    if (expected->kind->argument && (wanted ? found != wanted : !has_generic_address))
        return misfit(FAULT_SPACE, operand, expected);
    return operand->kind == OPERAND_ELEMENT ? fit_index(dialect, operand, expected) : FITS;
}

static Fault fit_base_register(const Dialect *dialect, const Operand *base,
                               const Expectation *expected)
{
    Scalar type = operand_register_type(base);
    if (!holds_an_address(type) || base->selector)
        return misfit(FAULT_ADDRESS_TYPE, base, expected);
    if (scalar_bits(type) != 32 || expected->kind->flags & ISA_FLAG_NARROW)
        return FITS;
    Space space = isa_word(expected->word)->space;
    bool is_long = expected->kind->argument && (space == SPACE_NONE || space == SPACE_GLOBAL);
    return is_long && dialect->address_size == 64 ? misfit(FAULT_NARROW_ADDRESS, base, expected)
                                                  : FITS;
}

static Fault fit_address(const Dialect *dialect, const Operand *operand,
                         const Expectation *expected)
{
    if (operand->kind == OPERAND_ELEMENT && expected->kind->flags & ISA_FLAG_ELEMENT)
        return fit_variable(dialect, operand, expected);
    if (operand->kind != OPERAND_ADDRESS || operand->item_count != 1)
        return misfit(FAULT_KIND, operand, expected);
    if (operand->selector && !selector_is_allowed(operand->selector, expected->kind))
        return misfit(FAULT_SELECTOR, operand, expected);
    const Operand *base = operand->items;
    if (names_a(base, SYMBOL_REGISTER))
        return fit_base_register(dialect, base, expected);
    if (is_unresolved(base))
        return FITS;
    if (base->kind == OPERAND_INTEGER) {
        bool is_local = !expected->kind->argument || isa_word(expected->word)->space == SPACE_LOCAL;
        return is_local ? FITS : misfit(FAULT_ABSOLUTE_ADDRESS, base, expected);
    }
    if (is_special_integer(base))
        return operand_availability(dialect, base);
    if (names_a(base, SYMBOL_VARIABLE) && scalar_kind(base->symbol->type) != KIND_OPAQUE)
        return fit_variable(dialect, base, expected);
    return misfit(FAULT_ADDRESS_TYPE, base, expected);
}

static Fault fit_constant_elements(const Dialect *dialect, const Operand *operand,
                                   const Expectation *vector)
{
    bool has_type = false;
    LIST_EACH (const Operand, item, operand->items) {
        Fault fault = item->kind == OPERAND_SINK ? FITS : fit(dialect, item, vector->items, false);
        if (fault.kind)
            return fault;
        has_type |= item->kind != OPERAND_SINK;
    }
    return has_type ? FITS : misfit(FAULT_KIND, operand, vector->items);
}

static Fault fit_tuple(const Dialect *dialect, const Operand *operand, const Expectation *expected)
{
    OperandKind brackets = expected->shape == ISA_SHAPE_TUPLE ? OPERAND_ADDRESS : OPERAND_VECTOR;
    if (operand->kind != brackets || operand->item_count != expected->item_count)
        return misfit(FAULT_KIND, operand, expected);
    const Expectation *part = expected->items;
    LIST_EACH (const Operand, item, operand->items) {
        Fault fault = fit(dialect, item, part++, false);
        if (fault.kind)
            return fault;
    }
    return FITS;
}

// The alternative that came nearest says the most.
static Fault fit_choice(const Dialect *dialect, const Operand *operand, const Expectation *expected,
                        bool is_written)
{
    Fault best = misfit(FAULT_KIND, operand, expected);
    for (uint32_t i = 0; i < expected->item_count; i++) {
        Fault fault = fit(dialect, operand, &expected->items[i], is_written);
        if (!fault.kind)
            return FITS;
        bool is_vague = best.kind == FAULT_KIND && best.operand == operand;
        bool says_more = fault.kind != FAULT_KIND || fault.operand != operand;
        if (says_more &&
            (is_vague || (best.kind == FAULT_VECTOR_LENGTH && fault.kind != best.kind)))
            best = fault;
        else if (fault.operand == operand &&
                 (fault.kind == FAULT_WIDTH || fault.kind == FAULT_TYPE))
            best = operand_register_type(operand)
                       ? fit_register_type(operand, operand_register_type(operand), expected)
                       : best;
    }
    return best;
}

static Fault fit_name(const Operand *operand, SymbolKind kind, const Expectation *expected)
{
    bool fits = operand->kind == OPERAND_NAME && names_a(operand, kind) && !operand->selector &&
                !is_negated(operand) &&
                (expected->shape != ISA_SHAPE_OPAQUE || operand->symbol->type == expected->count);
    return fits ? FITS : misfit(FAULT_KIND, operand, expected);
}

static Fault fit_shape(const Dialect *dialect, const Operand *operand, const Expectation *expected,
                       bool is_written)
{
    switch (expected->shape) {
    case ISA_SHAPE_CHOICE:
        return fit_choice(dialect, operand, expected, is_written);
    case ISA_SHAPE_VALUE:
    case ISA_SHAPE_REGISTER:
    case ISA_SHAPE_WIDE:
    case ISA_SHAPE_CONSTANT:
        return fit_value(dialect, operand, expected, is_written);
    case ISA_SHAPE_IMMEDIATE:
        return fit_immediate(operand, expected);
    case ISA_SHAPE_SPECIAL:
        return fit_special(dialect, operand, expected);
    case ISA_SHAPE_VARIABLE:
        return fit_variable(dialect, operand, expected);
    case ISA_SHAPE_FUNCTION:
        return fit_name(operand, SYMBOL_FUNCTION, expected);
    case ISA_SHAPE_LABEL:
        return fit_name(operand, SYMBOL_LABEL, expected);
    case ISA_SHAPE_TARGETS:
        return fit_name(operand, SYMBOL_BRANCH_TARGETS, expected);
    case ISA_SHAPE_OPAQUE:
        return fit_name(operand, SYMBOL_VARIABLE, expected);
    case ISA_SHAPE_SINK:
        return operand->kind == OPERAND_SINK ? FITS : misfit(FAULT_KIND, operand, expected);
    case ISA_SHAPE_ADDRESS:
        return fit_address(dialect, operand, expected);
    case ISA_SHAPE_VECTOR: {
        Fault fault = fit_vector(dialect, operand, expected, is_written);
        return fault.kind || !vector_lacks_type(operand, expected)
                   ? fault
                   : fit_constant_elements(dialect, operand, expected);
    }
    case ISA_SHAPE_TUPLE:
    case ISA_SHAPE_GROUP:
        return fit_tuple(dialect, operand, expected);
    default:
        return FITS;
    }
}

static Fault fit(const Dialect *dialect, const Operand *operand, const Expectation *expected,
                 bool is_written)
{
    if (is_unresolved(operand))
        return FITS;
    Fault fault = fit_shape(dialect, operand, expected, is_written);
    if (fault.kind && expected->quirk && !fit(dialect, operand, expected->quirk, is_written).kind)
        return FITS;
    return fault;
}

Fault operand_fit(const Dialect *dialect, const Operand *operand, const Parameter *parameter)
{
    if ((operand->flags ^ parameter->flags) & OPERAND_PIPED)
        return misfit(FAULT_PIPE, operand, &parameter->expected);
    return fit(dialect, operand, &parameter->expected, parameter->flags & OPERAND_WRITTEN);
}
