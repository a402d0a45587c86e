// Instantiates the functions that are compiled though no call leads to them.
#include "host/cuda/eval/evaluator.h"

// Calls it with arguments of the types that `decl` gives its parameters, or of unknown ones.
static void call_as_declared(Parser *parser, Term functions, Decl *decl, const Env *env,
                             uint32_t token)
{
    Evaluator *evaluator = parser->evaluator;
    Terms arguments = {0};
    index_formals(&evaluator->index, decl);
    VECTOR_EACH (const Formal, formal, &decl->formals) {
        const Type *type =
            env ? evaluator->declared_type(evaluator, env, formal->tokens, (TokenRange){0}, NULL)
                      .type
                : NULL;
        if (!formal->is_pack)
            VECTOR_PUSH(evaluator->arena, &arguments,
                        (Term){TERM_VALUE, .is_lvalue = true, .type = type_unreferenced(type)});
    }
    call_function(parser, functions, &arguments, NULL, NULL, token);
}

void call_mention(Parser *parser, Term functions, uint32_t token)
{
    Decl *lambda = type_is(functions.type, TYPE_LAMBDA) ? functions.type->decl : NULL;
    if (lambda) {
        const CUnit *unit = parser->evaluator->unit;
        bool is_generic = lambda->is_template ||
                          find_word(unit, lambda->parameters, WORD_AUTO) < lambda->parameters.end;
        if (parser_is_walking(parser) && !parser->frame->instance->is_on_device && !is_generic)
            call_as_declared(
                parser,
                lookup_member(parser->evaluator, term_of_type(functions.type), lambda->name),
                lambda, functions.type->env, token);
        return;
    }
    // A host function often has the name of the kernel template that it launches.
    Decl *named = NULL;
    LIST_EACH (Decl, decl, functions.decl) {
        if (functions.items && !decl->is_template)
            continue;
        if (named)
            return;
        named = decl;
    }
    if (parser->frame && named && named->is_kernel)
        call_as_declared(parser, functions, named, NULL, token);
}

// NULL if its class is not known.
static const Env *scope_of_root(Evaluator *evaluator, const Decl *function)
{
    const Decl *class = function->home->launcher;
    const Env *env = namespace_env(evaluator, class ? class->home : function->home);
    if (!class && range_is_empty(function->qualifier))
        return env;
    Term owner = class ? lookup_member(evaluator, (Term){TERM_NAMESPACE, .env = env}, class->name)
                       : evaluator->evaluate(evaluator, env, function->qualifier);
    return class_of(evaluator, owner.type)->env;
}

// What its template parameters and any `auto` stand for is unknown.
static Instance *walk_as_declared(Evaluator *evaluator, Decl *function, const Env *outer)
{
    Callee callee = {function, outer};
    index_formals(&evaluator->index, function);
    const Env *env = template_env(evaluator, &function->template_formals, outer, &(Terms){0});
    VECTOR_EACH (const Formal, formal, &function->formals) {
        Term type = evaluator->declared_type(evaluator, env, formal->tokens, (TokenRange){0}, NULL);
        VECTOR_PUSH(evaluator->arena, &callee.parameters,
                    type_is(type_unreferenced(type.type), TYPE_AUTO) ? (Term){0} : type);
    }
    Activation activation = call_activate(evaluator, &callee, &(Terms){0}, NULL, false);
    return activation.definition && !function_has_pack(function)
               ? call_walk(evaluator, &callee, &activation, NULL,
                           function->is_kernel || function->is_device)
               : NULL;
}

Instance *call_root(Evaluator *evaluator, Decl *function)
{
    const Env *env = scope_of_root(evaluator, function);
    if (!env)
        return NULL;
    if (function->is_instantiation) {
        Instance *instance = ARENA_NEW(evaluator->arena, Instance);
        Parser parser = {evaluator, env, &(Frame){instance, YES}};
        Term functions = lookup_name(evaluator, env, function->name, function->token);
        Terms given = list_evaluate(evaluator, env, function->arguments);
        functions.items = &given;
        if (functions.kind == TERM_FUNCTIONS)
            call_as_declared(&parser, functions, function, env, function->token);
        return instance;
    }
    return find_word(evaluator->unit, function->parameters, WORD_AUTO) < function->parameters.end
               ? NULL
               : walk_as_declared(evaluator, function, env);
}

// Of the class itself, and not of the specialisation that some arguments might choose.
static const Env *scope_of_class(Evaluator *evaluator, Decl *decl, const Env *outer)
{
    if (!decl->is_template)
        return class_of(evaluator, type_intern(&evaluator->types,
                                               (Type){TYPE_CLASS, .decl = decl, .env = outer}))
            ->env;
    index_formals(&evaluator->index, decl);
    Class *class = ARENA_NEW(evaluator->arena, Class);
    Type type = {TYPE_CLASS, .decl = decl, .env = outer, .is_vague = true, .definition = class};
    outer = template_env(evaluator, &decl->template_formals, outer, &(Terms){0});
    *class = (Class){decl,
                     env_enter(evaluator->arena, outer, index_members(&evaluator->index, decl),
                               arena_copy(evaluator->arena, &type, sizeof type)),
                     list_evaluate(evaluator, outer, decl->value), .has_dependent_base = true};
    VECTOR_EACH (Term, base, &class->bases)
        class->bases.is_open |= base->kind != TERM_TYPE || base->type->kind != TYPE_CLASS;
    return class->env;
}

Instance *call_definition_at(Evaluator *evaluator, uint32_t token)
{
    const Env *env = namespace_env(evaluator, evaluator->index.global);
    for (uint32_t i = 0; env && i < env->members->definitions.count;) {
        Decl *decl = env->members->definitions.items[i++];
        if (token < decl->token || token >= decl->body.end)
            continue;
        env = decl->home->is_namespace ? namespace_env(evaluator, decl->home) : env;
        if (decl->kind == DECL_FUNCTION)
            return walk_as_declared(evaluator, decl, env);
        const Env *inner = scope_of_class(evaluator, decl, env);
        env = inner && inner->type->definition->decl == decl ? inner : NULL;
        i = 0;
    }
    return NULL;
}
