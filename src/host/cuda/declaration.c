// Reads declarations of variables, parameters and type names, and enters them in their scopes.
#include "host/cuda/arithmetic.h"
#include "host/cuda/expression.h"
#include "host/cuda/scan.h"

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

static void describe_variable(DeclarationContext context, const Specifiers *specifiers,
                              CDeclaration *variable)
{
    CUnit *unit = context.unit;
    CType type = variable->value.type;
    bool is_parameter = context.site == SITE_PARAMETER;
    CValue initial = {0};
    if (!is_parameter && (specifiers->is_const || specifiers->is_auto))
        initial = expression_evaluate(unit, context.scope, variable->initializer);
    if (specifiers->is_auto)
        type = type.indirection ? (CType){.indirection = 1} : initial.type;
    bool is_field = context.scope->is_class && !specifiers->is_constexpr;
    if (specifiers->is_const && !is_parameter && !is_field)
        variable->value = cvalue_convert(initial, type);
    else
        variable->value = (CValue){.type = type, .is_variable = !is_field};
    variable->value.is_rvalue = false;
    variable->is_shared = specifiers->is_shared;
    if (specifiers->is_in_device_memory)
        map_add(unit->arena, &unit->symbols, unit->tokens[variable->token].name->id);
    if (!context.function)
        return;
    variable->is_runtime = is_parameter
                               ? context.function->is_kernel
                               : is_runtime_expression(unit, context.scope, variable->initializer);
    VECTOR_PUSH(unit->arena, &context.function->variables, variable);
}

static bool may_follow_name(Site site, uint8_t word)
{
    if (word == '=' || word == '{')
        return true;
    return site != SITE_CONDITION && (word == WORD_END || word == ':' || word == '(');
}

// The name in `int (x)` or `int (*x)(int)`, whose parenthesis is at `open`; or 0.
static uint32_t find_wrapped_name(DeclarationContext context, const Specifiers *specifiers,
                                  uint32_t open)
{
    const CUnit *unit = context.unit;
    TokenRange wrapped = inside(unit, open);
    uint32_t name = read_indirection(unit, wrapped.start, wrapped.end, &(CType){0});
    if (name + 1 != wrapped.end || unit->tokens[name].word != WORD_IDENTIFIER)
        return 0;
    bool is_statement = context.site == SITE_STATEMENT;
    if (name == wrapped.start)
        return is_statement && specifiers->is_certainly_type ? name : 0;
    bool may_be_call = is_statement && !specifiers->is_certainly_type;
    return unit->tokens[wrapped.end + 1].word == '(' && !may_be_call ? name : 0;
}

// Returns false if `range` is no declarator.
static bool declare_one(DeclarationContext context, const Specifiers *specifiers, TokenRange range)
{
    CUnit *unit = context.unit;
    const CToken *tokens = unit->tokens;
    CType type = specifiers->type;
    uint32_t name = read_indirection(unit, range.start, range.end, &type);
    uint32_t at = name + 1;
    if (tokens[name].word == '[' && specifiers->is_auto) {
        for (; at < unit_partner(unit, name); at += 2)
            scope_declare(unit, context.scope, at, DECLARED_OPAQUE);
        return false;
    }
    uint32_t wrapped = tokens[name].word == '(' ? find_wrapped_name(context, specifiers, name) : 0;
    if (wrapped) {
        scope_declare(unit, context.scope, wrapped, DECLARED_OPAQUE);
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
    if (!may_follow_name(context.site, next) || (next == '(' && context.site == SITE_MEMBER))
        return false;

    // Arithmetic promotes a bit-field by its width, not by its type.
    if (next == ':' && context.site == SITE_MEMBER && type.size > sizeof(int32_t))
        type = (CType){0};
    CDeclaration *declaration = scope_declare(
        unit, context.scope, name, specifiers->is_typedef ? DECLARED_TYPE : DECLARED_VARIABLE);
    declaration->value.type = type;
    declaration->specifiers = specifiers->range;
    if (next == '=')
        declaration->initializer = (TokenRange){at + 1, range.end};
    else if (next == '(' || next == '{')
        declaration->initializer = inside(unit, at);
    if (!specifiers->is_typedef)
        describe_variable(context, specifiers, declaration);
    return true;
}

static void declare_each(DeclarationContext context, const Specifiers *specifiers, TokenRange range)
{
    while (range.start < range.end) {
        uint32_t comma = find_comma(context.unit, range.start, range.end);
        if (!declare_one(context, specifiers, (TokenRange){range.start, comma}))
            break;
        range.start = comma + 1;
    }
}

// `using namespace N` shows N's names in the nearest namespace that holds both, where they hide
// outer ones. Which names those are is not followed.
static void use_namespace(DeclarationContext context, uint32_t first)
{
    const CToken *name = &context.unit->tokens[first];
    const CDeclaration *named = unit_lookup(context.unit, context.scope, name->name, first);
    if (!named || named->kind != DECLARED_NAMESPACE)
        return;
    for (CScope *scope = (CScope *)context.scope; scope; scope = (CScope *)scope->parent)
        if (scope == named->scope ||
            (scope == named->value.type.members && name[1].word == WORD_SCOPE))
            scope->is_opaque = true;
}

static void declare_using(DeclarationContext context, TokenRange range)
{
    CUnit *unit = context.unit;
    const CToken *tokens = &unit->tokens[range.start];
    if (tokens[1].word == WORD_IDENTIFIER && tokens[2].word == '=') {
        CType type;
        bool is_type =
            read_type(unit, context.scope, (TokenRange){range.start + 3, range.end}, &type);
        scope_declare(unit, context.scope, range.start + 1, DECLARED_TYPE)->value.type =
            is_type ? type : (CType){0};
    } else if (tokens[1].word == WORD_NAMESPACE) {
        use_namespace(context, range.start + 2);
    } else if (!type_named(unit, unit->tokens[range.end - 1].name).kind) {
        scope_declare(unit, context.scope, range.end - 1, DECLARED_OPAQUE);
    }
}

void declare_all(DeclarationContext context, TokenRange range)
{
    if (range.start >= range.end)
        return;
    if (context.unit->tokens[range.start].word == WORD_USING) {
        declare_using(context, range);
        return;
    }
    Specifiers specifiers = read_specifiers(context.unit, context.scope, range);
    if (specifiers.has_type)
        declare_each(context, &specifiers, (TokenRange){specifiers.range.end, range.end});
}

void declare_with_type(DeclarationContext context, CType type, bool is_typedef,
                       TokenRange declarators)
{
    declare_each(context, &(Specifiers){.type = type, .is_typedef = is_typedef}, declarators);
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

void declare_parameters(DeclarationContext context, TokenRange parameters)
{
    context.site = SITE_PARAMETER;
    while (parameters.start < parameters.end) {
        uint32_t comma = find_comma(context.unit, parameters.start, parameters.end);
        declare_all(context, (TokenRange){parameters.start, comma});
        parameters.start = comma + 1;
    }
}
