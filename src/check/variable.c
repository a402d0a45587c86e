// Checks a declaration's alignment, type, state space, dimensions and attributes, and makes its
// Symbol.
#include "check/variable.h"

#include <inttypes.h>

#include "check/checker.h"
#include "check/initializer.h"
#include "check/linkage.h"

enum {
    LARGEST_VECTOR_BITS = 128,
    LARGEST_PARAMETER_ALIGNMENT = 128,
    FIRST_VERSION_WITH_PARAMETER_LISTS = 14,
    FIRST_VERSION_WITH_STRICT_ABI = 30,
};

#define REPORT(checker, span, ...)                                                                 \
    diag_report((checker)->diagnostics, RULE_INVALID_DECLARATION, span, __VA_ARGS__)

static uint64_t multiply_saturating(uint64_t a, uint64_t b)
{
    return b && a > UINT64_MAX / b ? UINT64_MAX : a * b;
}

static bool is_opaque(const Variable *variable)
{
    return scalar_kind(variable->type) == KIND_OPAQUE;
}

static uint64_t outer_length(const Variable *variable)
{
    uint64_t length = variable->dimensions.items[0].value;
    const Initializer *list = variable->initializer;
    if (length || !list)
        return length;
    return list->kind == INITIALIZER_LIST ? initializer_count(list) : 0;
}

Symbol variable_symbol(const Variable *variable)
{
    Symbol symbol = {
        .kind = SYMBOL_BROKEN, .name = variable->name.name, .span = variable->name.span};
    symbol.is_range = is_present(variable->range.span);
    symbol.range_count = (uint32_t)MIN(variable->range.value, UINT32_MAX);
    if (variable->is_broken)
        return symbol;
    symbol.kind = variable->space == SPACE_REG ? SYMBOL_REGISTER : SYMBOL_VARIABLE;
    symbol.type = variable->type;
    symbol.space = variable->space;
    symbol.vector_length = variable->vector_length;
    symbol.rank = variable->dimensions.count;
    symbol.is_array = symbol.rank > 0;

    uint64_t size =
        (uint64_t)MAX(scalar_bits(variable->type) / 8, 1) * MAX(symbol.vector_length, 1);
    symbol.alignment = MAX(variable->alignment.value, size);
    for (uint32_t i = 1; i < symbol.rank; i++)
        size = multiply_saturating(size, variable->dimensions.items[i].value);
    symbol.element_size = size;
    symbol.size = symbol.is_array ? multiply_saturating(size, outer_length(variable)) : size;
    return symbol;
}

static bool check_alignment(Checker *checker, Number alignment)
{
    uint64_t value = alignment.value;
    if (!is_present(alignment.span) || (value && !(value & (value - 1))))
        return true;
    uint64_t next = 1;
    while (next < value)
        next *= 2;
    Diagnostic *diagnostic =
        REPORT(checker, alignment.span, ".align needs a power of two, not %" PRIu64, value);
    const char *text = string_format(checker->tree, "%" PRIu64, next);
    fix_replace(diag_fix(diagnostic, FIX_UNSAFE, "align to %s bytes", text), alignment.span, text);
    return false;
}

static bool check_vector(Checker *checker, const Variable *variable)
{
    Span span = span_join(variable->vector_span, variable->type_span);
    unsigned bits = scalar_bits(variable->type) * variable->vector_length;
    if (!variable->vector_length)
        return true;
    if (variable->type == SCALAR_PRED || is_opaque(variable))
        REPORT(checker, span, "there are no vectors of .%s; declare the elements one by one",
               scalar_name(variable->type));
    else if (bits > LARGEST_VECTOR_BITS)
        REPORT(checker, span, "a vector holds at most %d bits, but .v%u .%s has %u",
               LARGEST_VECTOR_BITS, variable->vector_length, scalar_name(variable->type), bits);
    else
        return true;
    return false;
}

static bool check_opaque(Checker *checker, const Variable *variable, Place place)
{
    const char *type = scalar_name(variable->type);
    bool is_parameter = place == PLACE_KERNEL_PARAMETER;
    if (!feature_require(checker, variable->type_span, string_format(checker->tree, ".%s", type),
                         15, 0))
        return false;
    // ptxas does not look at the space of an array.
    bool is_global = variable->space == SPACE_GLOBAL || variable->dimensions.count;
    if (!is_parameter && (place != PLACE_MODULE || !is_global))
        REPORT(checker, variable->type_span,
               "a .%s must be a .global variable of the module or a parameter of a kernel", type);
    else if (variable->type == SCALAR_SAMPLERREF && !checker->dialect.independent_textures)
        diag_help(
            REPORT(checker, variable->type_span,
                   "a .samplerref needs texmode_independent, but the module has texmode_unified"),
            "add `, texmode_independent` to .target; each tex then needs a sampler");
    else
        return true;
    return false;
}

static bool check_type(Checker *checker, const Variable *variable, Place place)
{
    Span span = variable->type_span;
    if (is_opaque(variable))
        return check_opaque(checker, variable, place);
    if (variable->type == SCALAR_B128)
        return feature_require(checker, span, ".b128", 83, 70);
    if (variable->type == SCALAR_F16X2)
        return feature_require(checker, span, ".f16x2", 42, 53);
    if (variable->type == SCALAR_PRED && variable->space != SPACE_REG) {
        diag_help(REPORT(checker, span, "a predicate must be a .reg, but %s is in .%s",
                         variable->name.name->text, space_name(variable->space)),
                  "keep it as an integer, made with selp and tested with setp");
        return false;
    }
    return true;
}

static bool check_dimensions(Checker *checker, const Variable *variable, Place place)
{
    const char *name = variable->name.name->text;
    const Numbers *dimensions = &variable->dimensions;
    if (!dimensions->count)
        return true;
    if (variable->space == SPACE_REG) {
        diag_help(
            REPORT(checker, variable->name.span, "%s is a .reg, which cannot be an array", name),
            "%s<N> declares N registers, and a .local array can be indexed", name);
        return false;
    }
    for (uint32_t i = 1; i < dimensions->count; i++) {
        if (!dimensions->items[i].value) {
            REPORT(checker, variable->name.span,
                   "each dimension of %s after the first needs a length above 0", name);
            return false;
        }
    }
    if (dimensions->items[0].value || variable->initializer ||
        variable->linkage == LINKAGE_EXTERN || place > PLACE_BODY)
        return true;
    Diagnostic *diagnostic =
        REPORT(checker, variable->name.span,
               "%s needs a length above 0 or an initializer, or must be .extern", name);
    if (variable->space == SPACE_SHARED)
        diag_help(diagnostic,
                  "dynamic shared memory is an .extern .shared array outside functions");
    return false;
}

static bool check_attributes(Checker *checker, const Variable *variable)
{
    Span span = is_present(variable->managed) ? variable->managed : variable->unified;
    if (!is_present(span))
        return true;
    if (variable->space != SPACE_GLOBAL) {
        REPORT(checker, span, "this attribute is for .global variables, but %s is in .%s",
               variable->name.name->text, space_name(variable->space));
        return false;
    }
    if (is_present(variable->managed) && !feature_require(checker, span, ".managed", 40, 30))
        return false;
    return linkage_check_unified(checker, variable->unified);
}

static bool check_parameter_space(Checker *checker, const Variable *variable, Place place)
{
    const char *name = variable->name.name->text;
    if (variable->vector_length || variable->type == SCALAR_F16X2) {
        Symbol symbol = variable_symbol(variable);
        diag_help(REPORT(checker, variable->type_span, "a .param variable cannot be %s",
                         symbol_type_text(checker->tree, &symbol)),
                  "declare it as `.param .align %" PRIu64 " .b8 %s[%" PRIu64 "]`", symbol.alignment,
                  name, symbol.size);
    } else if (place == PLACE_MODULE) {
        REPORT(checker, variable->space_span,
               "%s is a .param variable, which must be in a signature or a function's body", name);
    } else if (place != PLACE_KERNEL_PARAMETER &&
               variable->alignment.value > LARGEST_PARAMETER_ALIGNMENT) {
        REPORT(checker, variable->alignment.span,
               "a function's parameter is aligned to at most %d bytes, not %" PRIu64,
               LARGEST_PARAMETER_ALIGNMENT, variable->alignment.value);
    } else if (place == PLACE_BODY) {
        return checker->dialect.version < FIRST_VERSION_WITH_PARAMETER_LISTS ||
               feature_require(checker, variable->space_span, "a .param variable in a body", 20,
                               20);
    } else {
        return true;
    }
    return false;
}

static bool check_space(Checker *checker, const Variable *variable, Place place)
{
    Space space = variable->space;
    const char *name = variable->name.name->text;
    if (space == SPACE_PARAM)
        return check_parameter_space(checker, variable, place);
    if (space == SPACE_TEX) {
        if (!feature_require_before(checker, variable->space_span, "the .tex space", 15,
                                    "declare it as `.global .texref`"))
            return false;
        if (place == PLACE_MODULE && (variable->type == SCALAR_U32 || variable->type == SCALAR_U64))
            return true;
        REPORT(checker, variable->space_span,
               "a .tex variable must be a .u32 or .u64 outside functions");
        return false;
    }
    if (place != PLACE_MODULE || (space != SPACE_REG && space != SPACE_LOCAL))
        return true;
    if (checker->dialect.version < FIRST_VERSION_WITH_STRICT_ABI) {
        program_disable_abi(checker, variable->space_span,
                            string_format(checker->arena, "%s is a .%s outside functions", name,
                                          space_name(space)));
        return true;
    }
    REPORT(checker, variable->space_span, "%s is a .%s, which must be declared inside a function",
           name, space_name(space));
    return false;
}

static bool check_linkage(Checker *checker, const Variable *variable)
{
    Span span = variable->linkage_span;
    if (variable->linkage == LINKAGE_NONE)
        return true;
    if (variable->linkage == LINKAGE_COMMON &&
        (variable->space != SPACE_GLOBAL || is_opaque(variable))) {
        REPORT(checker, span, ".common is only for data in .global, but %s is .%s .%s",
               variable->name.name->text, space_name(variable->space), scalar_name(variable->type));
        return false;
    }
    return linkage_require(checker, variable->linkage, span);
}

bool variable_check(Checker *checker, const Variable *variable, Place place)
{
    if (variable->is_broken || !check_alignment(checker, variable->alignment) ||
        !check_alignment(checker, variable->pointer_alignment))
        return false;
    return place == PLACE_CALL_PROTOTYPE ||
           (check_linkage(checker, variable) && check_vector(checker, variable) &&
            check_type(checker, variable, place) && check_space(checker, variable, place) &&
            check_dimensions(checker, variable, place) && check_attributes(checker, variable));
}

static bool has_static_storage(const Symbol *symbol)
{
    return symbol->space == SPACE_GLOBAL || symbol->space == SPACE_CONST ||
           symbol->space == SPACE_SHARED;
}

static void declare_local(Checker *checker, const Variable *variable, Symbol *symbol)
{
    symbol->variable = variable;
    // Before parameter lists, a kernel declared its parameters in its body.
    symbol->is_formal = symbol->space == SPACE_PARAM &&
                        checker->dialect.version < FIRST_VERSION_WITH_PARAMETER_LISTS;
    if (checker_declare(checker, symbol) && symbol->kind != SYMBOL_BROKEN &&
        has_static_storage(symbol))
        symbol->global = program_add_local(checker, symbol);
}

void variables_check(Checker *checker, const Variable *variables)
{
    Place place = checker->function ? PLACE_BODY : PLACE_MODULE;
    uint32_t count = 0;
    LIST_EACH (const Variable, variable, variables)
        count++;
    Symbol *symbols = ARENA_NEW_ARRAY(checker->tree, Symbol, count);

    // No name of a statement is in scope in its initializers, and only its first fault is reported.
    Symbol *symbol = symbols;
    bool is_sound = true;
    LIST_EACH (const Variable, variable, variables) {
        *symbol = variable_symbol(variable);
        is_sound = is_sound && variable_check(checker, variable, place);
        if (!is_sound)
            symbol->kind = SYMBOL_BROKEN;
        else if (variable->initializer)
            symbol->callees = initializer_check(checker, variable);
        symbol++;
    }
    symbol = symbols;
    LIST_EACH (const Variable, variable, variables) {
        if (symbol->name && place == PLACE_BODY)
            declare_local(checker, variable, symbol);
        else if (symbol->name)
            linkage_declare_variable(checker, variable, symbol);
        symbol++;
    }
}
