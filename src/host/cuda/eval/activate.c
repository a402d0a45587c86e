// Readies a call: finds the body of the chosen function, and binds its parameters.
#include "host/cuda/eval/evaluator.h"

// The one definition outside the class, with the class's arguments under its own names for them.
static Decl *find_outside_definition(Evaluator *evaluator, const Callee *callee, const Env **env)
{
    const Type *owner = callee->outer->type;
    Decl *found = NULL;
    bool has_others = false;
    for (Decl *decl = map_find(&evaluator->index.outside_members, callee->decl->name->id); decl;
         decl = decl->next_function) {
        if (decl->class_name != owner->decl->name || !decl->has_body)
            continue;
        // A member may be specialised for one instance of its class, or for its own arguments.
        if (decl->has_arguments ||
            (owner->decl->is_template && range_is_empty(decl->class_header)) ||
            (decl->is_template && range_is_empty(decl->header)))
            return NULL;
        if (index_signature(&evaluator->index, decl) ==
            index_signature(&evaluator->index, callee->decl)) {
            has_others |= found != NULL;
            found = decl;
        }
    }
    if (callee->decl->has_body)
        return callee->decl;
    if (!found || has_others || owner->definition->decl->has_arguments)
        return NULL;
    Formals formals = index_split_formals(&evaluator->index, found->class_header);
    *env = template_env(evaluator, &formals, *env, &owner->arguments);
    return found;
}

// Returns the declaration that has the body, or NULL. Sets `*env` to the scope of its parameters.
static Decl *find_definition(Evaluator *evaluator, const Callee *callee, const Env **env)
{
    Decl *decl = callee->decl->definition ? callee->decl->definition : callee->decl;
    *env = callee->outer;
    if (callee->outer->type && decl->home)
        decl = find_outside_definition(evaluator, callee, env);
    bool has_body = decl && decl->has_body && !decl->is_virtual;
    decl = decl ? decl : callee->decl;
    index_formals(&evaluator->index, decl);
    *env = decl == callee->decl && callee->scope
               ? callee->scope
               : template_env(evaluator, &decl->template_formals, *env, &callee->arguments);
    return has_body ? decl : NULL;
}

// A walk keeps only what is the same for many calls: a flag, a number that the body tests, a
// function, and where any other value comes from.
static Term pass_argument(Evaluator *evaluator, const Callee *callee, Decl *definition,
                          uint32_t index, const Terms *arguments, bool keeps_value)
{
    const Type *declared = callee->parameters.items[index].type;
    const Type *type = type_is_reference(declared)     ? declared->base
                       : type_is(declared, TYPE_ARRAY) ? type_decay(&evaluator->types, declared)
                                                       : declared;
    Term given = index < arguments->count ? arguments->items[index] : (Term){0};
    if (index >= arguments->count && index < callee->decl->formals.count)
        given = evaluator->evaluate(evaluator,
                                    template_env(evaluator, &callee->decl->template_formals,
                                                 callee->outer, &callee->arguments),
                                    callee->decl->formals.items[index].initial);
    if (given.kind == TERM_FUNCTIONS && !given.decl->next && !given.decl->is_kernel &&
        !given.env->type && !callee->decl->is_kernel)
        return given;
    bool is_same_object = type_is_reference(declared) && given.address == CADDRESS_SHARED_OBJECT;
    Term term = keeps_value || type_is(type, TYPE_SCALAR) || type_is(type, TYPE_ENUM) ||
                        type_is(type, TYPE_POINTER)
                    ? evaluator->convert(evaluator, given, type)
                    : (Term){0};
    bool is_flag = term.is_known && !callee->decl->is_kernel && !type_is_reference(declared) &&
                   (type_is(type, TYPE_ENUM) || type_unqualified(type)->scalar.kind == CTYPE_BOOL ||
                    (definition && index_tests_formal(&evaluator->index, definition, index)));
    if (!keeps_value)
        term = (Term){TERM_VALUE,
                      .is_runtime = given.is_runtime || callee->decl->is_kernel,
                      .is_known = is_flag,
                      .number = is_flag ? term.number : 0,
                      .address = is_same_object ? given.address : term.address,
                      .shared = given.shared,
                      .fields = type_is(type, TYPE_CLASS) ? given.fields : NULL};
    if (!keeps_value && type_is_reference(declared) && !type_is_const(type))
        term.variable = given.variable;
    term.shared = term.address ? term.shared : 0;
    term.type = type;
    term.is_reference = type_is_reference(declared);
    term.is_lvalue = true;
    return term;
}

static const Env *bind_parameter(Arena *arena, const Env *env, const Name *name, Term value)
{
    Variable *lent = value.variable;
    value.variable = NULL;
    env = env_bind(arena, env, name, value, false);
    if (name) {
        env->variable->is_constant = false;
        env->variable->whole = lent;
    }
    return env;
}

static const Env *bind_parameters(Evaluator *evaluator, const Decl *decl, const Env *env,
                                  const Terms *values, Term object)
{
    Arena *arena = evaluator->arena;
    uint32_t next = 0;
    if (object.kind)
        env = bind_parameter(arena, env, evaluator->this_name, object);
    VECTOR_EACH (const Formal, formal, &decl->formals) {
        uint32_t later = (uint32_t)(decl->formals.items + decl->formals.count - formal) - 1;
        uint32_t count = !formal->is_pack ? 1 : values->count - MIN(values->count, next + later);
        Term term = next < values->count ? values->items[next] : (Term){0};
        if (formal->is_pack)
            term =
                (Term){TERM_PACK, .items = arena_copy(arena, &(Terms){values->items + next, count},
                                                      sizeof(Terms))};
        env = formal->is_pack ? env_bind(arena, env, formal->name, term, true)
                              : bind_parameter(arena, env, formal->name, term);
        next += count;
    }
    return env;
}

// What `this` leads to. `object` may be NULL.
static Term pass_object(Evaluator *evaluator, const Callee *callee, const Term *object)
{
    Term self = term_of_value(callee->outer->type);
    self.is_lvalue = true;
    if (evaluator->tokens[callee->decl->tail.start].word == WORD_CONST)
        self.type = type_derive(&evaluator->types, TYPE_CONST, self.type);
    if (!object)
        return self;
    self.is_runtime = object->is_runtime;
    self.fields = object->fields;
    self.variable = type_is_const(self.type) ? NULL : object->variable;
    if (object->address == CADDRESS_SHARED_OBJECT)
        self.address = object->address, self.shared = object->shared;
    return self;
}

Activation call_activate(Evaluator *evaluator, const Callee *callee, const Terms *arguments,
                         const Term *object, bool keeps_values)
{
    Activation activation = {
        .key = key_with_number((uintptr_t)callee->decl, (uintptr_t)callee->outer)};
    activation.definition = find_definition(evaluator, callee, &activation.env);
    VECTOR_EACH (const Term, argument, &callee->arguments)
        activation.key = term_key(activation.key, argument);
    Terms values = terms_create(evaluator->arena, callee->parameters.count);
    for (uint32_t i = 0; i < callee->parameters.count; i++) {
        Term value =
            pass_argument(evaluator, callee, activation.definition, i, arguments, keeps_values);
        value = loan_add(evaluator->arena, &activation.loan, value);
        VECTOR_PUSH(evaluator->arena, &values, value);
        activation.key = term_key(activation.key, &value);
    }
    Term self = {0};
    if (callee->outer->type && callee->decl->home && !callee->decl->is_static)
        self = loan_add(evaluator->arena, &activation.loan,
                        pass_object(evaluator, callee, keeps_values ? NULL : object));
    if (self.kind && keeps_values && object &&
        type_unqualified(object->type) == callee->outer->type) {
        self.items = object->items;
        activation.key = term_key(activation.key, &self);
    }
    activation.key = key_with_number(activation.key + keeps_values, activation.loan.key);
    activation.env =
        bind_parameters(evaluator, activation.definition ? activation.definition : callee->decl,
                        activation.env, &values, self);
    return activation;
}
