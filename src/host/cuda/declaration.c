// Reads the declarations of variables and type names.
#include "host/cuda/arithmetic.h"
#include "host/cuda/expression.h"
#include "host/cuda/scan.h"

typedef struct {
    CType type;
    TokenRange range;
    bool has_type;
    bool is_certainly_type; // and not a name that might be a variable's
    bool is_auto, is_typedef, is_const, is_constexpr;
    bool is_shared, is_in_device_memory;
} Specifiers;

// The counts of the keywords that make up a type such as `unsigned long long`.
typedef struct {
    uint8_t of[WORD_VOID - WORD_BOOL + 1];
} Keywords;

static CType integer(unsigned size, bool is_unsigned)
{
    return (CType){.kind = CTYPE_INTEGER, .size = (uint8_t)size, .is_unsigned = is_unsigned};
}

static CType scalar_named(Slice name)
{
    static const struct {
        const char *name;
        CTypeKind kind;
        uint8_t size;
    } TYPES[] = {
        {"int8_t", CTYPE_INTEGER, 1},   {"int16_t", CTYPE_INTEGER, 2},
        {"int32_t", CTYPE_INTEGER, 4},  {"int64_t", CTYPE_INTEGER, 8},
        {"intptr_t", CTYPE_INTEGER, 8}, {"ptrdiff_t", CTYPE_INTEGER, 8},
        {"char", CTYPE_INTEGER, 1},     {"short", CTYPE_INTEGER, 2},
        {"int", CTYPE_INTEGER, 4},      {"long", CTYPE_INTEGER, 8},
        {"longlong", CTYPE_INTEGER, 8}, {"float", CTYPE_FLOAT, 4},
        {"double", CTYPE_FLOAT, 8},
    };
    if (slice_is(name, "size_t"))
        return integer(8, true);
    bool is_unsigned = slice_starts_with(name, "u");
    name = (Slice){name.bytes + is_unsigned, name.length - is_unsigned};
    for (size_t i = 0; i < COUNT_OF(TYPES); i++)
        if (name.length && name.bytes[0] == TYPES[i].name[0] && slice_is(name, TYPES[i].name))
            return (CType){
                .kind = TYPES[i].kind, .size = TYPES[i].size, .is_unsigned = is_unsigned};
    return (CType){0};
}

CType type_of_component(const Name *vector)
{
    bool is_vector = vector->stem && vector->length == vector->stem->length + 1 &&
                     vector->number >= 1 && vector->number <= 4;
    return is_vector ? scalar_named(name_slice(vector->stem)) : (CType){0};
}

static CType type_named(const Name *name)
{
    static const char *const RECORDS[] = {"__half",         "__half2",     "half",
                                          "half2",          "nv_bfloat16", "__nv_bfloat16",
                                          "__nv_bfloat162", "nv_bfloat162"};
    bool is_record = type_of_component(name).kind;
    for (size_t i = 0; i < COUNT_OF(RECORDS); i++)
        is_record |= name->text[0] == RECORDS[i][0] && string_equals(name->text, RECORDS[i]);
    return is_record ? (CType){.kind = CTYPE_RECORD, .record = name}
                     : scalar_named(name_slice(name));
}

static CType type_of_keywords(const Keywords *keywords)
{
#define HAS(word) keywords->of[(word)-WORD_BOOL]
    if (HAS(WORD_VOID) || (HAS(WORD_DOUBLE) && HAS(WORD_LONG)))
        return (CType){0};
    if (HAS(WORD_BOOL))
        return BOOL_TYPE;
    if (HAS(WORD_FLOAT) || HAS(WORD_DOUBLE))
        return (CType){.kind = CTYPE_FLOAT, .size = HAS(WORD_FLOAT) ? 4 : 8};
    unsigned size = HAS(WORD_INT128) ? 16 : HAS(WORD_LONG) ? 8 : HAS(WORD_SHORT) ? 2 : 4;
    return integer(HAS(WORD_CHAR) ? 1 : size, HAS(WORD_UNSIGNED));
#undef HAS
}

// Reads a name such as a::b<c>::d as a type. Returns its end, or 0 if it is a variable's.
static uint32_t read_type_name(const CUnit *unit, const CScope *scope, uint32_t at, uint32_t end,
                               Specifiers *specifiers)
{
    const CToken *tokens = unit->tokens;
    at += tokens[at].word == WORD_SCOPE;
    const CDeclaration *declaration = unit_lookup(unit, scope, tokens[at].name, at);
    if (declaration && declaration->kind == DECLARED_VARIABLE)
        return 0;
    bool may_be_standard = !declaration;
    for (;;) {
        uint32_t name = at++;
        if (at < end && tokens[at].word == '<') {
            if (!(at = skip_angles(unit, at, end)))
                return 0;
            declaration = NULL;
            may_be_standard = false;
        }
        if (at + 1 >= end || tokens[at].word != WORD_SCOPE) {
            bool is_declared = declaration && declaration->kind == DECLARED_TYPE;
            specifiers->type = is_declared       ? declaration->value.type
                               : may_be_standard ? type_named(tokens[name].name)
                                                 : (CType){0};
            specifiers->is_certainly_type = is_declared || specifiers->type.kind;
            return at;
        }
        at += tokens[at + 1].word == WORD_TEMPLATE ? 2 : 1;
        const CScope *members = declaration ? declaration->value.type.members : NULL;
        declaration = members ? scope_find(unit, members, tokens[at].name) : NULL;
        may_be_standard = string_equals(tokens[name].name->text, "std");
    }
}

// Returns false if the word is no such specifier.
static bool read_qualifier(Specifiers *specifiers, uint8_t word)
{
    specifiers->is_const |= word == WORD_CONST || word == WORD_CONSTEXPR;
    specifiers->is_constexpr |= word == WORD_CONSTEXPR;
    specifiers->is_typedef |= word == WORD_TYPEDEF;
    specifiers->is_shared |= word == WORD_SHARED;
    specifiers->is_in_device_memory |=
        word == WORD_SHARED || word == WORD_DEVICE || word == WORD_CONSTANT;
    return word == WORD_CONST || word == WORD_CONSTEXPR || word == WORD_TYPEDEF ||
           word == WORD_VOLATILE || word == WORD_STATIC || word == WORD_EXTERN ||
           word == WORD_INLINE || word == WORD_QUALIFIER || word == WORD_CLASS ||
           word == WORD_ENUM || (word >= WORD_CONSTANT && word <= WORD_SHARED);
}

// After a type, only a macro of a missing header can have led to a second one.
static bool begins_type(const CToken *token, const Specifiers *specifiers)
{
    if (token->word != WORD_IDENTIFIER)
        return token->word == WORD_SCOPE && !specifiers->has_type;
    return !specifiers->has_type || token[1].word == WORD_IDENTIFIER || token[1].word == '*' ||
           token[1].word == '&' || token[1].word == WORD_CONST;
}

static Specifiers read_specifiers(const CUnit *unit, const CScope *scope, TokenRange range)
{
    Specifiers specifiers = {0};
    Keywords keywords = {0};
    uint32_t at = range.start;
    while (at < range.end) {
        const CToken *token = &unit->tokens[at];
        if (token->word >= WORD_BOOL && token->word <= WORD_VOID) {
            keywords.of[token->word - WORD_BOOL] = 1;
            specifiers.type = type_of_keywords(&keywords);
            specifiers.has_type = specifiers.is_certainly_type = true;
            at++;
        } else if (token->word == WORD_AUTO) {
            specifiers.has_type = specifiers.is_auto = true;
            at++;
        } else if (token->word == WORD_ATTRIBUTE || token->word == WORD_DECLTYPE) {
            specifiers.has_type |= token->word == WORD_DECLTYPE;
            at = skip_token(unit, at + 1);
        } else if (read_qualifier(&specifiers, token->word) ||
                   (token->word == '[' && token[1].word == '[') ||
                   (token->word == WORD_STRING && at > range.start)) {
            at = skip_token(unit, at);
        } else if (begins_type(token, &specifiers)) {
            if (!(at = read_type_name(unit, scope, at, range.end, &specifiers)))
                return (Specifiers){0};
            specifiers.has_type = true;
        } else {
            break;
        }
    }
    specifiers.range = (TokenRange){range.start, at};
    return specifiers;
}

// Reads the stars and qualifiers before a name.
static uint32_t read_indirection(const CUnit *unit, uint32_t at, uint32_t end, CType *type)
{
    for (; at < end; at++) {
        const CToken *token = &unit->tokens[at];
        bool is_macro = token->word == WORD_IDENTIFIER && token[1].word == WORD_IDENTIFIER;
        if (token->word == '*')
            type->indirection += type->indirection < UINT8_MAX;
        else if (token->word != '&' && token->word != WORD_AND && token->word != WORD_CONST &&
                 token->word != WORD_VOLATILE && token->word != WORD_QUALIFIER &&
                 token->word != WORD_ELLIPSIS && !is_macro)
            break;
    }
    return at;
}

bool read_type(const CUnit *unit, const CScope *scope, TokenRange range, CType *type)
{
    Specifiers specifiers = read_specifiers(unit, scope, range);
    *type = specifiers.type;
    return specifiers.has_type &&
           read_indirection(unit, specifiers.range.end, range.end, type) == range.end &&
           (specifiers.is_certainly_type || specifiers.range.end < range.end);
}

bool is_runtime_expression(const CUnit *unit, const CScope *scope, TokenRange range)
{
    bool has_runtime_part = false;
    for (uint32_t at = range.start; at < range.end; at++) {
        const CToken *token = &unit->tokens[at];
        if (token->word == WORD_SIZEOF || token->word == WORD_DECLTYPE || token->word == '{')
            return false;
        bool is_member =
            at > range.start && (token[-1].word == '.' || token[-1].word == WORD_ARROW);
        const CDeclaration *declaration = token->word == WORD_IDENTIFIER && !is_member
                                              ? unit_lookup(unit, scope, token->name, at)
                                              : NULL;
        bool is_runtime =
            token->word == WORD_THREAD_INDEX || (declaration && declaration->is_runtime);
        bool is_logical = token->word == WORD_AND || token->word == WORD_OR || token->word == '?';
        bool is_constant_part = (token->word == WORD_IDENTIFIER && !is_member && !is_runtime) ||
                                token->word == WORD_TRUE || token->word == WORD_FALSE;
        // A constant can decide the whole only through a logical operator.
        if (is_logical) {
            if (!has_runtime_part)
                return false;
            has_runtime_part = false;
        } else if (is_constant_part && token[1].word == '(') {
            return false;
        }
        has_runtime_part |= is_runtime;
    }
    return has_runtime_part;
}

static void describe_variable(Declarer declarer, const Specifiers *specifiers,
                              CDeclaration *variable)
{
    CUnit *unit = declarer.unit;
    CType type = variable->value.type;
    bool is_parameter = declarer.site == SITE_PARAMETER;
    CValue initial = {0};
    if (!is_parameter && (specifiers->is_const || specifiers->is_auto))
        initial = expression_evaluate(unit, declarer.scope, variable->initializer);
    if (specifiers->is_auto)
        type = type.indirection ? (CType){.indirection = 1} : initial.type;
    bool is_field = declarer.scope->is_class && !specifiers->is_constexpr;
    if (specifiers->is_const && !is_parameter && !is_field)
        variable->value = cvalue_convert(initial, type);
    else
        variable->value = (CValue){.type = type, .is_variable = !is_field};
    variable->value.is_rvalue = false;
    variable->is_shared = specifiers->is_shared;
    if (specifiers->is_in_device_memory)
        map_add(unit->arena, &unit->symbols, unit->tokens[variable->token].name->id);
    if (!declarer.function)
        return;
    variable->is_runtime = is_parameter
                               ? declarer.function->is_kernel
                               : is_runtime_expression(unit, declarer.scope, variable->initializer);
    VECTOR_PUSH(unit->arena, &declarer.function->variables, variable);
}

static bool may_follow_name(Site site, uint8_t word)
{
    if (word == '=' || word == '{')
        return true;
    return site != SITE_CONDITION && (word == WORD_END || word == ':' || word == '(');
}

// The name in `int (x)` or `int (*x)(int)`, whose parenthesis is at `open`; or 0.
static uint32_t find_wrapped_name(Declarer declarer, const Specifiers *specifiers, uint32_t open)
{
    const CUnit *unit = declarer.unit;
    TokenRange wrapped = inside(unit, open);
    uint32_t name = read_indirection(unit, wrapped.start, wrapped.end, &(CType){0});
    if (name + 1 != wrapped.end || unit->tokens[name].word != WORD_IDENTIFIER)
        return 0;
    bool is_statement = declarer.site == SITE_STATEMENT;
    if (name == wrapped.start)
        return is_statement && specifiers->is_certainly_type ? name : 0;
    bool may_be_call = is_statement && !specifiers->is_certainly_type;
    return unit->tokens[wrapped.end + 1].word == '(' && !may_be_call ? name : 0;
}

// Returns false if `range` is no declarator.
static bool declare_one(Declarer declarer, const Specifiers *specifiers, TokenRange range)
{
    CUnit *unit = declarer.unit;
    const CToken *tokens = unit->tokens;
    CType type = specifiers->type;
    uint32_t name = read_indirection(unit, range.start, range.end, &type);
    uint32_t at = name + 1;
    if (tokens[name].word == '[' && specifiers->is_auto) {
        for (; at < unit_partner(unit, name); at += 2)
            scope_declare(unit, declarer.scope, at, DECLARED_OPAQUE);
        return false;
    }
    uint32_t wrapped = tokens[name].word == '(' ? find_wrapped_name(declarer, specifiers, name) : 0;
    if (wrapped) {
        scope_declare(unit, declarer.scope, wrapped, DECLARED_OPAQUE);
        return false;
    }
    // As in `int (&a)[4]`; without the brackets it may be a call.
    if (tokens[name].word == '(' && tokens[skip_token(unit, name)].word == '[') {
        at = skip_token(unit, name);
        uint32_t first = name + 1;
        name = read_indirection(unit, first, at, &type);
        if (name == first || name + 2 != at)
            return false;
    }
    if (name >= range.end || tokens[name].word != WORD_IDENTIFIER)
        return false;
    for (; at < range.end && tokens[at].word == '['; at = skip_token(unit, at))
        type.indirection += type.indirection < UINT8_MAX;
    // An attribute can make a vector of the type, or change its size.
    for (; at < range.end && tokens[at].word == WORD_ATTRIBUTE; at = skip_token(unit, at + 1))
        type = (CType){.indirection = type.indirection};
    uint8_t next = at < range.end ? tokens[at].word : WORD_END;
    if (!may_follow_name(declarer.site, next) || (next == '(' && declarer.site == SITE_MEMBER))
        return false;

    // Arithmetic promotes a bit-field by its width, not by its type.
    if (next == ':' && declarer.site == SITE_MEMBER && type.size > sizeof(int32_t))
        type = (CType){0};
    CDeclaration *declaration = scope_declare(
        unit, declarer.scope, name, specifiers->is_typedef ? DECLARED_TYPE : DECLARED_VARIABLE);
    declaration->value.type = type;
    declaration->specifiers = specifiers->range;
    if (next == '=')
        declaration->initializer = (TokenRange){at + 1, range.end};
    else if (next == '(' || next == '{')
        declaration->initializer = inside(unit, at);
    if (!specifiers->is_typedef)
        describe_variable(declarer, specifiers, declaration);
    return true;
}

static void declare_each(Declarer declarer, const Specifiers *specifiers, TokenRange range)
{
    while (range.start < range.end) {
        uint32_t comma = find_comma(declarer.unit, range.start, range.end);
        if (!declare_one(declarer, specifiers, (TokenRange){range.start, comma}))
            break;
        range.start = comma + 1;
    }
}

// `using namespace N` shows N's names in the nearest namespace that holds both, where they hide
// outer ones. Which names those are is not followed.
static void admit_namespace(Declarer declarer, uint32_t first)
{
    const CToken *name = &declarer.unit->tokens[first];
    const CDeclaration *named = unit_lookup(declarer.unit, declarer.scope, name->name, first);
    if (!named || named->kind != DECLARED_NAMESPACE)
        return;
    for (CScope *scope = (CScope *)declarer.scope; scope; scope = (CScope *)scope->parent)
        if (scope == named->scope ||
            (scope == named->value.type.members && name[1].word == WORD_SCOPE))
            scope->is_opaque = true;
}

static void declare_using(Declarer declarer, TokenRange range)
{
    CUnit *unit = declarer.unit;
    const CToken *tokens = &unit->tokens[range.start];
    if (tokens[1].word == WORD_IDENTIFIER && tokens[2].word == '=') {
        CType type;
        bool is_type =
            read_type(unit, declarer.scope, (TokenRange){range.start + 3, range.end}, &type);
        scope_declare(unit, declarer.scope, range.start + 1, DECLARED_TYPE)->value.type =
            is_type ? type : (CType){0};
    } else if (tokens[1].word == WORD_NAMESPACE) {
        admit_namespace(declarer, range.start + 2);
    } else if (!type_named(unit->tokens[range.end - 1].name).kind) {
        scope_declare(unit, declarer.scope, range.end - 1, DECLARED_OPAQUE);
    }
}

void declare_all(Declarer declarer, TokenRange range)
{
    if (range.start >= range.end)
        return;
    if (declarer.unit->tokens[range.start].word == WORD_USING) {
        declare_using(declarer, range);
        return;
    }
    Specifiers specifiers = read_specifiers(declarer.unit, declarer.scope, range);
    if (specifiers.has_type)
        declare_each(declarer, &specifiers, (TokenRange){specifiers.range.end, range.end});
}

void declare_with_type(Declarer declarer, CType type, bool is_typedef, TokenRange declarators)
{
    declare_each(declarer, &(Specifiers){.type = type, .is_typedef = is_typedef}, declarators);
}

void declare_enumerators(CUnit *unit, const CScope *scope, TokenRange list)
{
    for (uint32_t at = list.start; at < list.end; at = find_comma(unit, at, list.end) + 1)
        if (unit->tokens[at].word == WORD_IDENTIFIER)
            scope_declare(unit, scope, at, DECLARED_OPAQUE);
}

uint32_t declare_template_parameters(CUnit *unit, const CScope *scope, uint32_t open, uint32_t end)
{
    uint32_t after = skip_angles(unit, open, end);
    for (uint32_t at = open + 1; at + 1 < after; at = find_comma(unit, at, after - 1) + 1) {
        uint32_t name = at, comma = find_comma(unit, at, after - 1);
        while (name + 1 < comma && unit->tokens[name + 1].word != '=')
            name++;
        if (unit->tokens[name].word == WORD_IDENTIFIER)
            scope_declare(unit, scope, name, DECLARED_OPAQUE);
    }
    return after;
}

void declare_parameters(Declarer declarer, TokenRange parameters)
{
    declarer.site = SITE_PARAMETER;
    while (parameters.start < parameters.end) {
        uint32_t comma = find_comma(declarer.unit, parameters.start, parameters.end);
        declare_all(declarer, (TokenRange){parameters.start, comma});
        parameters.start = comma + 1;
    }
}
