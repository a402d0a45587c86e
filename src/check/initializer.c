// Checks a variable's initial value: its braces must follow the variable's dimensions, and each
// value must suit the type. It also records the functions in a table of them.
#include "check/initializer.h"

#include <inttypes.h>

#include "base/spelling.h"
#include "check/checker.h"

#define REPORT(checker, span, ...)                                                                 \
    diag_report((checker)->diagnostics, RULE_INVALID_INITIALIZER, span, __VA_ARGS__)

// One variable's initializer being walked. The walk stops at the first fault of shape or type.
typedef struct {
    Checker *checker;
    const Variable *variable;
    const char *name, *type;
    Callees callees;
} Walk;

enum { TEXTURE = 1, SAMPLER = 2, SURFACE = 4 };

static const struct {
    char name[26];
    uint8_t owners;
} FIELDS[] = {
    {"width", TEXTURE | SURFACE},
    {"height", TEXTURE | SURFACE},
    {"depth", TEXTURE | SURFACE},
    {"channel_data_type", TEXTURE | SURFACE},
    {"channel_order", TEXTURE | SURFACE},
    {"array_size", TEXTURE | SURFACE},
    {"normalized_coords", TEXTURE},
    {"num_mipmap_levels", TEXTURE},
    {"num_samples", TEXTURE},
    {"filter_mode", TEXTURE | SAMPLER},
    {"addr_mode_0", TEXTURE | SAMPLER},
    {"addr_mode_1", TEXTURE | SAMPLER},
    {"addr_mode_2", TEXTURE | SAMPLER},
    {"force_unnormalized_coords", SAMPLER},
    {"memory_layout", SURFACE},
};

static const char FIELD_VALUES[][16] = {"nearest",   "linear",        "wrap",           "mirror",
                                        "clamp_ogl", "clamp_to_edge", "clamp_to_border"};

uint64_t initializer_count(const Initializer *list)
{
    uint64_t count = 0;
    LIST_EACH (const Initializer, item, list->items)
        count += item->repeat;
    return count;
}

// Reports `word` unless it is one of `choices`.
static bool check_choice(Walk *walk, Identifier word, const Strings *choices, const char *role)
{
    Nearest nearest = {.written = name_slice(word.name)};
    VECTOR_EACH (const char *, choice, choices)
        nearest_offer(&nearest, *choice);
    if (nearest.best && !nearest.distance)
        return true;
    Diagnostic *diagnostic = REPORT(walk->checker, word.span, "%s is not %s of a .%s",
                                    word.name->text, role, walk->type);
    diag_note(diagnostic, "there are %s", string_join(walk->checker->tree, choices, "and"));
    feature_allow_unknown(walk->checker, diagnostic);
    if (nearest.best)
        fix_replace(diag_fix(diagnostic, FIX_UNSAFE, "write %s", nearest.best), word.span,
                    nearest.best);
    return false;
}

static bool check_field(Walk *walk, const Initializer *field)
{
    Arena *arena = walk->checker->tree;
    Scalar type = walk->variable->type;
    if (field->kind != INITIALIZER_FIELD) {
        REPORT(walk->checker, field->span, "a .%s takes named fields, as in {%s = 1}", walk->type,
               type == SCALAR_SAMPLERREF ? "force_unnormalized_coords" : "width");
        return false;
    }
    unsigned owner = type == SCALAR_TEXREF ? TEXTURE : type == SCALAR_SURFREF ? SURFACE : SAMPLER;
    Strings names = {0}, values = {0};
    for (size_t i = 0; i < COUNT_OF(FIELDS); i++)
        if (FIELDS[i].owners & owner)
            VECTOR_PUSH(arena, &names, FIELDS[i].name);
    for (size_t i = 0; i < COUNT_OF(FIELD_VALUES); i++)
        VECTOR_PUSH(arena, &values, FIELD_VALUES[i]);
    return check_choice(walk, field->name, &names, "a field") &&
           (field->items->kind != INITIALIZER_ADDRESS ||
            check_choice(walk, field->items->name, &values, "a mode"));
}

static bool check_opaque(Walk *walk, const Initializer *value)
{
    if (value->kind != INITIALIZER_LIST)
        return check_field(walk, value);
    LIST_EACH (const Initializer, field, value->items) {
        if (!check_field(walk, field))
            return false;
    }
    return true;
}

static bool check_function_address(Walk *walk, const Initializer *address, const Symbol *function)
{
    Checker *checker = walk->checker;
    Span span = address->name.span;
    program_take_address(checker, function->global, span);
    function->global->is_address_kept |= !checker->function;
    callees_add(checker, &walk->callees, function);
    if (address->is_generic || address->has_offset) {
        Diagnostic *diagnostic =
            REPORT(checker, address->span, "the address of the function %s takes no %s",
                   function->name->text, address->is_generic ? "generic()" : "offset");
        fix_replace(diag_fix(diagnostic, FIX_UNSAFE, "write the name alone"), address->span,
                    function->name->text);
        return false;
    }
    if (function->global->symbol.is_kernel)
        return feature_require(checker, span, "a kernel's address", 31, 35);
    return feature_require(checker, span, "a function's address", 21, 20);
}

static bool check_address(Walk *walk, const Initializer *address, bool is_masked)
{
    Checker *checker = walk->checker;
    const Variable *variable = walk->variable;
    Scalar type = variable->type;
    if (type != SCALAR_U32 && type != SCALAR_U64 && !(is_masked && type == SCALAR_U8)) {
        Diagnostic *diagnostic =
            REPORT(checker, address->span, "%s needs %s, but %s is .%s",
                   is_masked ? "a byte of an address" : "an address",
                   is_masked ? ".u8, .u32 or .u64" : ".u64 or .u32", walk->name, walk->type);
        Scalar meant = scalar_of(KIND_UNSIGNED, scalar_bits(type));
        if (meant == SCALAR_U32 || meant == SCALAR_U64 || (is_masked && meant == SCALAR_U8))
            fix_replace(diag_fix(diagnostic, FIX_UNSAFE, "declare it .%s", scalar_name(meant)),
                        variable->type_span,
                        string_format(checker->tree, ".%s", scalar_name(meant)));
        return false;
    }
    const Symbol *symbol = checker_resolve(checker, address->name);
    if (!symbol || symbol->kind == SYMBOL_BROKEN) {
        walk->callees.is_uncertain = true;
        return true;
    }
    if (symbol->kind == SYMBOL_FUNCTION)
        return check_function_address(walk, address, symbol);
    if (symbol->kind == SYMBOL_VARIABLE &&
        (symbol->space == SPACE_GLOBAL || symbol->space == SPACE_CONST))
        return address->is_generic ? feature_require(checker, address->span, "generic()", 31, 0)
                                   : feature_require(checker, address->span,
                                                     "an address as an initial value", 21, 0);
    Diagnostic *diagnostic =
        REPORT(checker, address->name.span,
               "an initializer can name a function or a .global or .const variable, but %s is %s",
               address->name.name->text, symbol_noun(checker->tree, symbol));
    if (symbol->kind == SYMBOL_VARIABLE)
        diag_help(diagnostic, "its address is known only at run time: take it with mov or cvta");
    return false;
}

static bool check_constant(Walk *walk, const Initializer *value)
{
    TypeKind kind = scalar_kind(walk->variable->type);
    bool is_integer = value->kind == INITIALIZER_INTEGER;
    if (kind == KIND_UNTYPED || is_integer != (kind == KIND_FLOAT))
        return true;
    Diagnostic *diagnostic =
        REPORT(walk->checker, value->span, "%s is .%s and needs %s, but this is %s", walk->name,
               walk->type, is_integer ? "a floating-point constant" : "an integer",
               is_integer ? "an integer" : "floating-point");
    if (is_integer && value->repeat == 1)
        fix_replace(diag_fix(diagnostic, FIX_UNSAFE, "write %" PRId64 ".0", value->integer),
                    value->span,
                    string_format(walk->checker->tree, "%" PRId64 ".0", value->integer));
    else if (is_integer)
        diag_help(diagnostic, "write each value with a decimal point, as in %" PRId64 ".0",
                  value->integer);
    return false;
}

static bool selects_one_byte(uint64_t mask)
{
    while (mask && !(mask & UINT8_MAX))
        mask >>= 8;
    return mask == UINT8_MAX;
}

static bool check_mask(Walk *walk, const Initializer *mask)
{
    Checker *checker = walk->checker;
    const Initializer *value = mask->items;
    if (!selects_one_byte((uint64_t)mask->integer)) {
        REPORT(checker, mask->span,
               "a mask selects one whole byte, as 0xFF00 does, but this is 0x%" PRIX64,
               (uint64_t)mask->integer);
        return false;
    }
    if (value->kind == INITIALIZER_ADDRESS)
        return feature_require(checker, mask->span, "a mask", 71, 0) &&
               check_address(walk, value, true);
    if (value->kind == INITIALIZER_INTEGER)
        return feature_require(checker, mask->span, "a mask on a constant", 72, 0) &&
               check_constant(walk, value);
    REPORT(checker, value->span,
           "a mask needs an address or an integer, but this is floating-point");
    return false;
}

// The halves of an .f16x2 stand in braces, where ptxas takes anything. An .f16 has no value.
static bool check_halves(Walk *walk, const Initializer *value)
{
    bool is_pair = walk->variable->type == SCALAR_F16X2;
    if (is_pair && value->kind == INITIALIZER_LIST)
        return true;
    diag_help(REPORT(walk->checker, value->span, "an .%s variable takes %s", walk->type,
                     is_pair ? "two floating-point constants in braces" : "no initializer"),
              "declare %s as .b%u and give its bits", walk->name,
              scalar_bits(walk->variable->type));
    return false;
}

static bool check_scalar(Walk *walk, const Initializer *value)
{
    Scalar type = walk->variable->type;
    if (scalar_kind(type) == KIND_OPAQUE)
        return check_opaque(walk, value);
    if (type == SCALAR_F16 || type == SCALAR_F16X2)
        return check_halves(walk, value);
    switch (value->kind) {
    case INITIALIZER_FIELD: // ptxas ignores the name
        return check_scalar(walk, value->items);
    case INITIALIZER_ADDRESS:
        return check_address(walk, value, false);
    case INITIALIZER_MASK:
        return check_mask(walk, value);
    case INITIALIZER_LIST:
        REPORT(walk->checker, value->span, "%s needs one .%s value here, without braces",
               walk->name, walk->type);
        return false;
    default:
        return check_constant(walk, value);
    }
}

static bool check_length(Walk *walk, const Initializer *list, uint32_t level)
{
    const Variable *variable = walk->variable;
    uint64_t count = initializer_count(list);
    if (level == variable->dimensions.count) {
        if (count == variable->vector_length)
            return true;
        REPORT(walk->checker, list->span, "a .v%u vector needs %u values, but this has %" PRIu64,
               variable->vector_length, variable->vector_length, count);
        return false;
    }
    Number length = variable->dimensions.items[level];
    if (length.value ? count <= length.value : count > 0)
        return true;
    if (!length.value) {
        REPORT(walk->checker, list->span, "%s takes its length from this list, which is empty",
               walk->name);
        return false;
    }
    Diagnostic *diagnostic =
        REPORT(walk->checker, length.span,
               "%s has room for %" PRIu64 " element%s here, but is given %" PRIu64, walk->name,
               length.value, plural(length.value), count);
    fix_replace(diag_fix(diagnostic, FIX_UNSAFE, "make the length %" PRIu64, count), length.span,
                string_format(walk->checker->tree, "%" PRIu64, count));
    return false;
}

// Each array dimension is a level of braces, and a vector is one more.
static bool check_level(Walk *walk, const Initializer *value, uint32_t level)
{
    const Variable *variable = walk->variable;
    if (level == variable->dimensions.count + (variable->vector_length > 0))
        return check_scalar(walk, value);
    if (value->kind != INITIALIZER_LIST) {
        REPORT(walk->checker, value->span, "%s needs a list in braces here, for %s", walk->name,
               level == variable->dimensions.count ? "a vector" : "an array dimension");
        return false;
    }
    if (!check_length(walk, value, level))
        return false;
    LIST_EACH (const Initializer, item, value->items) {
        if (!check_level(walk, item, level + 1))
            return false;
    }
    return true;
}

const Callees *initializer_check(Checker *checker, const Variable *variable)
{
    Walk walk = {checker, variable, variable->name.name->text, scalar_name(variable->type), {0}};
    Span span = variable->initializer->span;
    if (variable->space != SPACE_GLOBAL && variable->space != SPACE_CONST)
        diag_help(REPORT(checker, span,
                         "only .global and .const variables have initializers, but %s is in .%s",
                         walk.name, space_name(variable->space)),
                  "remove it, and set the value in the code with %s",
                  variable->space == SPACE_REG ? "mov" : "st");
    else if (variable->linkage == LINKAGE_EXTERN)
        diag_help(REPORT(checker, span,
                         "%s is .extern, so its value belongs to the module that defines it",
                         walk.name),
                  "remove the initializer, or define it here as .visible");
    else if (!check_level(&walk, variable->initializer, 0))
        walk.callees.is_uncertain = true;
    bool is_table =
        variable->dimensions.count == 1 && (walk.callees.first || walk.callees.is_uncertain);
    return is_table ? arena_copy(checker->arena, &walk.callees, sizeof walk.callees) : NULL;
}
