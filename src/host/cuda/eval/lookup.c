// Finds what a name means, and instantiates the classes, aliases and variables that it leads to.
// Each is evaluated at its first use and then remembered.
#include "host/cuda/eval/evaluator.h"

enum { DEEPEST_DIRECTIVES = 4 };

static Term term_of_decl(Evaluator *evaluator, Decl *decl, const Env *env);

// Returns the remembered term, or else NULL with `*slot` set to where it goes. Until then it is
// unknown, which ends any circle.
static const Term *recall(Evaluator *evaluator, uint64_t key, Term **slot)
{
    const Term *known = map_find(&evaluator->terms, key);
    if (!known)
        *slot = MAP_OBTAIN(evaluator->arena, &evaluator->terms, key, Term);
    return known;
}

static Terms evaluate_bases(Evaluator *evaluator, const Env *env, TokenRange list)
{
    Terms bases = list_evaluate(evaluator, env, list);
    VECTOR_EACH (Term, base, &bases) {
        *base = term_of_type(base->kind == TERM_TYPE ? type_unqualified(base->type) : NULL);
        bases.is_open |= !type_is(base->type, TYPE_CLASS);
    }
    return bases;
}

// Whether the tokens name a template parameter, or a member of a template around them.
static bool is_dependent(const Evaluator *evaluator, const Env *env, TokenRange range)
{
    for (; env; env = env->parent) {
        const Members *members = env->type && env->type->arguments.count ? env->members : NULL;
        for (uint32_t at = range.start; (env->name || members) && at < range.end; at++)
            if (members ? members_find(members, evaluator->tokens[at].name) != NULL
                        : evaluator->tokens[at].name == env->name)
                return true;
    }
    return false;
}

const Class *class_of(Evaluator *evaluator, const Type *type)
{
    static const Class UNKNOWN = {0};
    type = type_unqualified(type);
    if (!type || type->kind != TYPE_CLASS || type->is_pattern)
        return &UNKNOWN;
    if (type->definition)
        return type->definition;
    Class *class = ((Type *)type)->definition = ARENA_NEW(evaluator->arena, Class);
    bool is_nested = type->env->type;
    if ((is_nested && map_find(&evaluator->index.outside_classes, type->decl->name->id)) ||
        !evaluator_enter(evaluator))
        return class;
    const Env *env;
    Decl *decl = template_select(evaluator, type->decl, type->env, &type->arguments, &env);
    class->is_undefined =
        decl && !decl->has_body && type->arguments.count && type->decl->next && !type->is_vague;
    if (decl && decl->has_body) {
        class->bases = evaluate_bases(evaluator, env, decl->value);
        class->has_dependent_base = is_dependent(evaluator, env, decl->value);
        class->env = env_enter(evaluator->arena, env, index_members(&evaluator->index, decl), type);
        class->decl = decl;
    }
    evaluator_leave(evaluator);
    return class;
}

Answer class_derives(Evaluator *evaluator, const Type *type, const Type *base)
{
    Answer answer = type_match(base, type, NULL);
    const Class *class = class_of(evaluator, type);
    if (answer == YES || !class->decl || class->bases.is_open || !evaluator_enter(evaluator))
        return MAX(answer, MAYBE);
    VECTOR_EACH (const Term, each, &class->bases) {
        Answer inherited = class_derives(evaluator, each->type, base);
        answer = MAX(answer, inherited);
    }
    evaluator_leave(evaluator);
    return answer;
}

const Type *type_resolve_auto(Evaluator *evaluator, const Type *declared, const Term *initial)
{
    Types *types = &evaluator->types;
    const Type *inner = type_unreferenced(declared);
    const Type *given = initial->kind == TERM_VALUE ? initial->type : NULL;
    if (type_is(inner, TYPE_POINTER) && type_is(type_unqualified(inner)->base, TYPE_AUTO))
        return type_is_const(type_unqualified(inner)->base) ? type_derive(types, TYPE_POINTER, NULL)
                                                            : type_decay(types, given);
    if (!type_is(inner, TYPE_AUTO))
        return declared;
    given = type_is_reference(declared) ? given : type_decay(types, given);
    given = type_is_const(inner) ? type_derive(types, TYPE_CONST, given) : given;
    if (!type_is_reference(declared))
        return given;
    return type_derive(types, initial->is_lvalue ? TYPE_REFERENCE : declared->kind, given);
}

static Term variable_term(Evaluator *evaluator, Decl *decl, const Env *env)
{
    const Type *owner = decl->owner ? term_of_decl(evaluator, decl->owner, env).type : NULL;
    Term type = evaluator->declared_type(evaluator, env, decl->specifiers, decl->declarator, owner);
    if (decl->is_typedef)
        return type;
    bool is_field = !decl->is_static && !decl->home->is_namespace;
    bool is_constant = !is_field && (decl->is_constexpr || type_is_const(type.type));
    Term initial = is_constant ? evaluator->evaluate(evaluator, env, decl->value) : (Term){0};
    const Type *declared = type_unreferenced(type_resolve_auto(evaluator, type.type, &initial));
    Term term =
        is_constant ? evaluator->convert(evaluator, initial, declared) : term_of_value(declared);
    term.type = is_constant ? type_derive(&evaluator->types, TYPE_CONST, declared) : declared;
    term.is_lvalue = true;
    term.is_reference = is_field && type_is_reference(type.type);
    term.decl = is_field ? decl : NULL;
    term.env = is_field ? env : NULL;
    // The host may set it.
    term.is_runtime = !is_constant && declared && !type_is_const(declared) &&
                      (decl->is_device || find_word(evaluator->unit, decl->specifiers,
                                                    WORD_CONSTANT) < decl->specifiers.end);
    if (find_word(evaluator->unit, decl->specifiers, WORD_SHARED) < decl->specifiers.end)
        term = (Term){TERM_VALUE,
                      .is_runtime = true,
                      .is_lvalue = true,
                      .type = declared,
                      .address = CADDRESS_SHARED_OBJECT,
                      .shared = decl->token};
    return term;
}

static Term enumerator_term(Evaluator *evaluator, Decl *decl, const Env *env)
{
    // Within the list, the earlier enumerators are in sight.
    const Env *outer = env->members == decl->owner->members ? env->parent : env;
    const Type *type = term_of_decl(evaluator, decl->owner, outer).type;
    Term *slot = NULL;
    const Term *known = recall(evaluator, key_with_number(decl->token, (uintptr_t)outer), &slot);
    if (known)
        return *known;
    const Env *inner = env_enter(evaluator->arena, outer, decl->owner->members, NULL);
    Term term = {TERM_VALUE, .is_known = true};
    if (!range_is_empty(decl->value)) {
        const Type *wide = type_scalar(&evaluator->types, (CType){CTYPE_INTEGER, 8});
        term =
            evaluator->convert(evaluator, evaluator->evaluate(evaluator, inner, decl->value), wide);
    } else if (decl->previous) {
        term = term_of_decl(evaluator, decl->previous, inner);
        term.number += term.number < INT64_MAX;
    }
    // With no base given, a large value makes the enumeration wider than it is taken to be.
    bool fits = !range_is_empty(decl->owner->value) ||
                (term.number >= INT32_MIN && term.number <= INT32_MAX);
    return *slot = (Term){TERM_VALUE, .is_known = term.is_known && fits && type, .type = type,
                          .number = term.number};
}

static Term enum_term(Evaluator *evaluator, Decl *decl, const Env *env)
{
    CType scalar = {CTYPE_INTEGER, 4};
    if (!range_is_empty(decl->value)) {
        const Type *base = type_unqualified(evaluator->evaluate(evaluator, env, decl->value).type);
        if (!type_is(base, TYPE_SCALAR))
            return (Term){0};
        scalar = base->scalar;
    }
    return term_of_type(
        type_intern(&evaluator->types, (Type){TYPE_ENUM, scalar, .decl = decl, .env = env}));
}

static Term evaluate_decl(Evaluator *evaluator, Decl *decl, const Env *env)
{
    switch (decl->kind) {
    case DECL_ENUM:
        return enum_term(evaluator, decl, env);
    case DECL_ENUMERATOR:
        return enumerator_term(evaluator, decl, env);
    case DECL_VARIABLE:
        return variable_term(evaluator, decl, env);
    case DECL_CONCEPT: {
        Answer holds = term_truth(evaluator, evaluator->evaluate(evaluator, env, decl->value));
        Term term = term_integer(&evaluator->types, (CType){CTYPE_BOOL, 1, .is_unsigned = true},
                                 holds == YES);
        term.is_known = holds != MAYBE;
        return term;
    }
    default:
        return evaluator->evaluate(evaluator, env, decl->value);
    }
}

// Of the declarations of a name that is no template, the one that says the most.
static Decl *fullest(Decl *first)
{
    Decl *best = first;
    LIST_EACH (Decl, decl, first->next) {
        if (first->kind == DECL_ALIAS && decl->kind != DECL_ALIAS)
            return NULL;
        if (decl->kind == first->kind && !best->has_body && range_is_empty(best->value))
            best = decl;
        else if (first->kind == DECL_ALIAS && first->value.end == first->token + 1)
            return NULL; // several using-declarations, as of overloads
    }
    return best;
}

static Term term_of_decl(Evaluator *evaluator, Decl *decl, const Env *env)
{
    if (decl->kind == DECL_NAMESPACE)
        return (Term){TERM_NAMESPACE, .env = namespace_env(evaluator, decl->members)};
    if (decl->kind == DECL_FUNCTION ||
        (decl->kind == DECL_ALIAS && decl->next && decl->next->kind == DECL_FUNCTION))
        return (Term){TERM_FUNCTIONS, .decl = decl, .env = env};
    if (decl->is_template)
        return decl->has_arguments ? (Term){0} : (Term){TERM_TEMPLATE, .decl = decl, .env = env};
    if (decl->kind == DECL_CLASS)
        return term_of_type(
            type_intern(&evaluator->types, (Type){TYPE_CLASS, .decl = decl, .env = env}));
    Term *slot = NULL;
    const Term *known = recall(evaluator, key_with_number((uintptr_t)decl, (uintptr_t)env), &slot);
    if (known)
        return *known;
    if ((decl = fullest(decl)) && evaluator_enter(evaluator)) {
        *slot = evaluate_decl(evaluator, decl, env);
        evaluator_leave(evaluator);
    }
    // An alias that fails is an error of the program, and no longer a reason to try another.
    if (slot->kind == TERM_INVALID)
        *slot = (Term){0};
    return *slot;
}

static Term instantiate(Evaluator *evaluator, Term template, const Terms *given)
{
    Decl *decl = template.decl;
    Deduction deduction = deduction_create(evaluator->arena, decl);
    const Env *env;
    bool has_unknown = false;
    VECTOR_EACH (const Term, argument, given) {
        // A pattern's pack may stand for several parameters, which are then left as they were
        // given.
        uint32_t index = (uint32_t)(argument - given->items);
        if (argument->is_expansion && index < decl->template_formals.count &&
            !decl->template_formals.items[index].is_pack)
            return term_of_type(
                decl->kind != DECL_CLASS || argument != VECTOR_LAST(given)
                    ? NULL
                    : type_intern(&evaluator->types,
                                  (Type){TYPE_CLASS, .decl = decl, .env = template.env,
                                         .arguments = *given}));
        if (argument->kind == TERM_INVALID)
            return *argument;
        has_unknown |= term_is_vague(argument);
    }
    if (!template_give(evaluator, &deduction, given) ||
        !template_complete(evaluator, &deduction, template.env, YES, &env))
        return (Term){0};
    Terms arguments = {deduction.slots, decl->template_formals.count};
    if (decl->kind == DECL_CLASS)
        return term_of_type(
            type_intern(&evaluator->types, (Type){TYPE_CLASS, .decl = decl, .env = template.env,
                                                  .arguments = arguments}));
    VECTOR_EACH (const Term, argument, &arguments)
        if (decl->kind != DECL_ALIAS && term_is_pattern(argument))
            return (Term){0};
    if (decl->kind == DECL_VARIABLE &&
        !(decl = template_select(evaluator, decl, template.env, &arguments, &env)))
        return (Term){0};
    Term term = evaluate_decl(evaluator, decl, env);
    // As with void_t, whose whole point is whether its arguments are valid.
    return has_unknown && term.kind == TERM_TYPE && term.type->kind == TYPE_VOID ? (Term){0} : term;
}

Term template_apply(Evaluator *evaluator, Term template, const Terms *arguments)
{
    // Within a class, its own name is the template's too.
    if (template.kind == TERM_TYPE && template.type->kind == TYPE_CLASS &&
        template.type->decl->is_template)
        template = (Term){TERM_TEMPLATE, .decl = template.type->decl, .env = template.type->env};
    if (template.kind == TERM_TYPE && template.type->kind == TYPE_PARAMETER && !arguments->is_open)
        return term_of_type(
            type_intern(&evaluator->types,
                        (Type){TYPE_APPLICATION, .base = template.type, .arguments = *arguments}));
    if (template.kind != TERM_TEMPLATE || arguments->is_open)
        return (Term){template.kind == TERM_INVALID ? TERM_INVALID : TERM_UNKNOWN};
    index_formals(&evaluator->index, template.decl);
    const Formals *formals = &template.decl->template_formals;
    if (template.decl->kind == DECL_CONCEPT && arguments->count < formals->count &&
        range_is_empty(formals->items[arguments->count].initial) &&
        !formals->items[arguments->count].is_pack) {
        template.items = arena_copy(evaluator->arena, arguments, sizeof *arguments);
        return template; // the parameter that it constrains comes first
    }
    uint64_t key = key_with_number((uintptr_t) template.decl, ~(uintptr_t) template.env);
    VECTOR_EACH (const Term, argument, arguments)
        key = term_key(key, argument);
    Term *slot = NULL;
    const Term *known = recall(evaluator, key, &slot);
    if (known)
        return *known;
    if (evaluator_enter(evaluator)) {
        *slot = instantiate(evaluator, template, arguments);
        evaluator_leave(evaluator);
    }
    return *slot;
}

// The index may have missed a member of an odd shape, so only a name that is nowhere is missing.
static bool class_mentions(const Evaluator *evaluator, const Decl *decl, const Name *name)
{
    for (uint32_t at = decl->body.start; at < decl->body.end; at = skip_token(evaluator->unit, at))
        if (evaluator->tokens[at].name == name && evaluator->tokens[at - 1].word != WORD_SCOPE)
            return evaluator->tokens[at].word == WORD_IDENTIFIER;
    return false;
}

static Term find_in_class(Evaluator *evaluator, const Type *type, const Name *name);

static Term find_in_bases(Evaluator *evaluator, const Class *class, const Name *name)
{
    if (class->bases.is_open || !evaluator_enter(evaluator))
        return (Term){0};
    Term found = {TERM_INVALID};
    VECTOR_EACH (const Term, base, &class->bases) {
        Term term = find_in_class(evaluator, base->type, name);
        if (term.kind != TERM_INVALID && found.kind <= TERM_INVALID)
            found = term;
    }
    evaluator_leave(evaluator);
    return found;
}

static Term find_in_class(Evaluator *evaluator, const Type *type, const Name *name)
{
    const Class *class = class_of(evaluator, type);
    if (!class->decl)
        return (Term){class->is_undefined ? TERM_INVALID : TERM_UNKNOWN};
    Decl *decl = members_find(class->env->members, name);
    if (decl)
        return term_of_decl(evaluator, decl, class->env);
    if (name == class->decl->name)
        return term_of_type(type);
    Term term = find_in_bases(evaluator, class, name);
    return term.kind == TERM_INVALID && class_mentions(evaluator, class->decl, name) ? (Term){0}
                                                                                     : term;
}

// Finds the name in the namespaces that `members` uses. Sets `*is_ambiguous` if two have it.
static void find_in_used(const Evaluator *evaluator, const Members *members, const Name *name,
                         uint32_t use, Decl **found, bool *is_ambiguous, int depth)
{
    VECTOR_EACH (const UsingDirective, directive, &members->directives) {
        if (!is_before(evaluator, directive->token, use))
            continue;
        Decl *decl = index_find(&evaluator->index, directive->members, name);
        if (decl && is_before(evaluator, decl->token, use)) {
            // Another declaration of one of the library's types either hides it or means the same.
            if (*found && (*found)->kind != DECL_FUNCTION &&
                unit_is_library(evaluator->unit, (*found)->token))
                *found = NULL;
            *is_ambiguous |= *found && *found != decl &&
                             !unit_is_library(evaluator->unit, decl->token) &&
                             (decl->kind != DECL_FUNCTION || (*found)->kind != DECL_FUNCTION);
            *found = *found ? *found : decl;
        } else if (depth < DEEPEST_DIRECTIVES) {
            find_in_used(evaluator, directive->members, name, use, found, is_ambiguous, depth + 1);
        }
    }
}

static bool uses_namespace(const Members *members, const Members *namespace, int depth)
{
    VECTOR_EACH (const UsingDirective, directive, &members->directives)
        if (directive->members == namespace ||
            (depth < DEEPEST_DIRECTIVES &&
             uses_namespace(directive->members, namespace, depth + 1)))
            return true;
    return false;
}

bool lookup_shows(const Env *env, const Members *namespace)
{
    for (; env; env = env->parent)
        if (env->members && uses_namespace(env->members, namespace, 0))
            return true;
    return false;
}

static Term term_in_namespace(Evaluator *evaluator, Decl *decl)
{
    return decl ? term_of_decl(evaluator, decl, namespace_env(evaluator, decl->home)) : (Term){0};
}

Term lookup_member(Evaluator *evaluator, Term scope, const Name *name)
{
    if (scope.kind == TERM_NAMESPACE) {
        Decl *decl = index_find(&evaluator->index, scope.env->members, name);
        bool is_ambiguous = false;
        if (!decl)
            find_in_used(evaluator, scope.env->members, name, UINT32_MAX, &decl, &is_ambiguous, 0);
        return term_in_namespace(evaluator, is_ambiguous ? NULL : decl);
    }
    const Type *type = scope.kind == TERM_TYPE ? type_unqualified(scope.type) : NULL;
    if (!type || type->is_pattern || type->kind == TYPE_AUTO)
        return (Term){scope.kind == TERM_INVALID ? TERM_INVALID : TERM_UNKNOWN};
    if (type->kind == TYPE_ENUM) {
        Decl *decl = members_find(index_members(&evaluator->index, type->decl), name);
        return decl ? term_of_decl(evaluator, decl, type->env) : (Term){0};
    }
    if (type->kind == TYPE_LAMBDA)
        return name == type->decl->name
                   ? (Term){TERM_FUNCTIONS, .decl = type->decl, .env = type->env}
                   : (Term){0};
    return type->kind == TYPE_CLASS ? find_in_class(evaluator, type, name) : (Term){TERM_INVALID};
}

Term lookup_conversions(Evaluator *evaluator, const Type *type)
{
    return lookup_member(evaluator, term_of_type(type),
                         names_find(evaluator->unit->names, slice_of("operator")));
}

static Term term_of_variable(const Env *env)
{
    Term term = variable_read(env->variable);
    term.variable = env->variable->is_constant ? NULL : env->variable;
    return term;
}

// A template does not look into the bases that depend on it, though some compilers do so for a name
// that is nowhere else.
static Term find_inherited(Evaluator *evaluator, const Env *env, const Name *name, uint32_t use)
{
    const Class *class = env->type->definition;
    Term outer =
        class->has_dependent_base ? lookup_name(evaluator, env->parent, name, use) : (Term){0};
    if (outer.kind && class->bases.count <= 1)
        return outer;
    Term inherited = find_in_bases(evaluator, class, name);
    if (inherited.kind == TERM_INVALID)
        return outer.kind ? outer : lookup_name(evaluator, env->parent, name, use);
    return !outer.kind ? inherited : inherited.kind ? (Term){0} : outer;
}

// As in `using Shape = Shape<4>;`, where the second is the outer one.
static bool is_within_own_type(const Decl *decl, uint32_t use)
{
    TokenRange type = decl->kind == DECL_ALIAS ? decl->value : decl->specifiers;
    return (decl->kind == DECL_ALIAS || decl->is_typedef) && use >= type.start && use < type.end;
}

Term lookup_name(Evaluator *evaluator, const Env *env, const Name *name, uint32_t use)
{
    Decl *decl = NULL;
    const Env *scope = env;
    for (uint32_t count = 1; scope; scope = scope->parent, count++) {
        evaluator_charge(evaluator, count % ITEMS_OF_A_STEP ? 0 : ITEMS_OF_A_STEP);
        if (scope->name == name)
            return term_of_variable(scope);
        if (!scope->members)
            continue;
        decl = index_find(&evaluator->index, scope->members, name);
        if (decl && !is_within_own_type(decl, use) &&
            (!scope->members->is_namespace || is_before(evaluator, decl->token, use)))
            break;
        decl = NULL;
        if (scope->type && name == scope->type->decl->name)
            return term_of_type(scope->type);
        if (scope->type &&
            (scope->type->definition->bases.count || scope->type->definition->bases.is_open)) {
            Term term = find_inherited(evaluator, scope, name, use);
            if (term.kind)
                return term;
            break;
        }
    }
    if (scope && scope->parent && decl)
        return term_of_decl(evaluator, decl, scope);
    // What a using-directive shows is taken to be in the global namespace.
    bool is_ambiguous = false;
    for (; env && env != scope; env = env->parent)
        if (env->members)
            find_in_used(evaluator, env->members, name, use, &decl, &is_ambiguous, 0);
    if (env && !env->parent && !decl)
        find_in_used(evaluator, env->members, name, use, &decl, &is_ambiguous, 0);
    return term_in_namespace(evaluator, is_ambiguous ? NULL : decl);
}
