// Follows a call: makes the instance of the chosen function, has its body walked once, and works
// out the result. Constructing an object is a call too.
#include "host/cuda/eval/evaluator.h"

// With an unknown argument, the `if constexpr` that ends a recursion may never be decided.
static bool recurses_blindly(const Callee *callee, const Decl *definition)
{
    enum { DEEPEST_BLIND_RECURSION = 3 };
    return definition->open_walks >= DEEPEST_BLIND_RECURSION &&
           term_is_vague(&(Term){TERM_PACK, .items = &callee->arguments});
}

Instance *call_walk(Evaluator *evaluator, const Callee *callee, const Activation *activation,
                    const Type *result_type, bool is_on_device)
{
    uint64_t key = key_with_number(activation->key, is_on_device);
    Instance *instance = map_find(&evaluator->instances, key);
    if (instance)
        return instance;
    instance = MAP_OBTAIN(evaluator->arena, &evaluator->instances, key, Instance);
    *instance =
        (Instance){activation->definition, callee->outer->type, callee->arguments, is_on_device};
    instance->copies = activation->loan.copies;
    VECTOR_PUSH(evaluator->arena, &evaluator->walked, instance);
    if (recurses_blindly(callee, activation->definition)) {
        instance->is_incomplete = true;
        return instance;
    }
    Frame frame = {instance, YES, .result_type = result_type};
    uint32_t refusals = evaluator->refusals;
    // What a walk leaves in its copies must outlast the branch in which it was first called.
    uint32_t open_branches = evaluator->open_branches;
    evaluator->open_branches = 0;
    activation->definition->open_walks++;
    evaluator->run_body(evaluator, activation->env, &frame, activation->definition);
    activation->definition->open_walks--;
    evaluator->open_branches = open_branches;
    instance->may_not_return = frame.may_stop && MAX(frame.exit, frame.reach) != YES;
    instance->is_cut_short = evaluator->steps >= MOST_EVALUATION_STEPS;
    instance->result = frame.has_result
                           ? frame.result
                           : term_of_value(type_intern(&evaluator->types, (Type){TYPE_VOID}));
    if (evaluator->refusals > refusals || (!frame.has_result && instance->is_incomplete))
        instance->result = (Term){0};
    return instance;
}

static Term execute(Evaluator *evaluator, const Callee *callee, const Terms *arguments,
                    const Term *object)
{
    VECTOR_EACH (const Term, argument, arguments)
        if (!argument->is_known && !argument->items && !argument->text.end &&
            !type_is(argument->type, TYPE_CLASS))
            return (Term){0};
    Activation activation = call_activate(evaluator, callee, arguments, object, true);
    Term *result = map_find(&evaluator->terms, activation.key);
    if (result)
        return *result;
    result = MAP_OBTAIN(evaluator->arena, &evaluator->terms, activation.key, Term);
    Frame frame = {NULL, YES};
    evaluator->run_body(evaluator, activation.env, &frame, activation.definition);
    return *result = frame.has_failed ? (Term){0} : frame.result;
}

static void record_call(Parser *parser, Instance *callee, uint32_t token)
{
    Frame *frame = parser->frame;
    Event event = {token, callee, .is_certain = frame->reach == YES};
    VECTOR_PUSH(parser->evaluator->arena, &frame->instance->events, event);
    if (callee->may_not_return && frame->instance->is_on_device) {
        frame->may_stop = true;
        frame->reach = MIN(frame->reach, MAYBE);
        frame->returns++;
    }
}

static Term result_of(Evaluator *evaluator, Term declared, Term returned)
{
    const Type *type = type_resolve_auto(evaluator, declared.type, &returned);
    Term result = evaluator->convert(evaluator, returned, type_unreferenced(type));
    result.is_lvalue = type && type->kind == TYPE_REFERENCE;
    return result;
}

// A list in braces constructs a parameter of a class.
static Terms construct_arguments(Parser *parser, const Callee *callee, Terms arguments,
                                 uint32_t token)
{
    for (uint32_t i = 0; i < arguments.count && parser_is_walking(parser); i++) {
        const Type *type = type_unreferenced(callee->parameters.items[i].type);
        if (!term_is_braced_list(&arguments.items[i]) || !type_is(type, TYPE_CLASS))
            continue;
        VECTOR_UNSHARE(parser->evaluator->arena, &arguments);
        arguments.items[i] = call_constructor(parser, type, arguments.items[i].items, token);
    }
    return arguments;
}

// Whether a result of that type is worth an execution. Most classes' values are not followed.
static bool may_be_constant(Evaluator *evaluator, const Type *type, const Terms *arguments)
{
    if (!type_is(type, TYPE_CLASS))
        return !type_is(type, TYPE_VOID);
    return unit_is_library(evaluator->unit, type->decl->token) || class_is_plain(evaluator, type) ||
           (arguments->count && arguments->items->items && class_inner_array(evaluator, type));
}

// CuTe works out the types of local variables at great cost, and few statements depend on them.
// Past a limit they are left unknown, so that the steps last for the rest of the kernel.
static bool is_too_costly(Evaluator *evaluator, const Instance *caller, const Callee *callee,
                          const Type *result, const Terms *arguments)
{
    bool takes_object = false;
    VECTOR_EACH (const Term, argument, arguments)
        takes_object |= type_is(argument->type, TYPE_CLASS);
    return takes_object && evaluator->steps > MOST_STEPS_FOR_LOCAL_TYPES && caller &&
           !evaluator->open_queries && callee->decl->is_constexpr && callee->decl->is_template &&
           type_is(result, TYPE_AUTO);
}

static Term invoke(Parser *parser, const Callee *callee, const Terms *arguments, const Term *object,
                   uint32_t token)
{
    Evaluator *evaluator = parser->evaluator;
    Instance *caller = parser->frame ? parser->frame->instance : NULL;
    Terms constructed = construct_arguments(parser, callee, *arguments, token);
    Activation activation = call_activate(evaluator, callee, &constructed, object, false);
    Term declared = function_result_type(
        evaluator, activation.definition ? activation.definition : callee->decl, activation.env);
    const Type *plain = type_unqualified(type_unreferenced(declared.type));
    Term returned = {0};
    if (is_too_costly(evaluator, caller, callee, plain, arguments)) {
        evaluator->refusals++;
        return call_unknown(parser, NULL, arguments);
    }
    if (!activation.definition) {
        // The library declares CUDA's own functions, and what they give depends on the thread.
        bool is_intrinsic = unit_is_library(evaluator->unit, callee->decl->token);
        if (!is_intrinsic && !token_is(&evaluator->tokens[callee->decl->tail.end - 1], "default"))
            frame_lose_track(parser->frame);
        if (caller && parser->frame->reach == YES &&
            string_starts_with(callee->decl->name->text, "__cuda_ptx_") &&
            strstr(callee->decl->name->text, "_supported_"))
            caller->missing_call = token;
        returned = (Term){TERM_VALUE, .is_runtime = is_intrinsic && arguments->count &&
                                                    arguments->items->is_runtime};
        return result_of(evaluator, declared, returned);
    }
    if (callee->decl->is_constexpr && !parser->is_dead &&
        may_be_constant(evaluator, plain, arguments))
        returned = execute(evaluator, callee, arguments, object);
    bool is_constant =
        returned.is_known || returned.text.end || (returned.items && type_is(plain, TYPE_CLASS));
    if (caller || (!returned.type && type_is(plain, TYPE_AUTO)) ||
        (!callee->decl->home && !is_constant)) {
        Instance *instance = call_walk(evaluator, callee, &activation, plain,
                                       !caller || caller->is_on_device || callee->decl->is_kernel);
        if (caller) {
            record_call(parser, instance, token);
            loan_return(evaluator, parser->frame, &instance->copies, &activation.loan);
        }
        if (!is_constant)
            returned = loan_translate(evaluator->arena, &instance->copies, &activation.loan,
                                      instance->result);
        if (unit_is_library(evaluator->unit, callee->decl->token) && instance->events.count &&
            !instance->events.items->callee)
            returned = (Term){TERM_VALUE, .is_runtime = true};
    }
    return result_of(evaluator, declared, returned);
}

Term call_function(Parser *parser, Term functions, const Terms *arguments, const Term *object,
                   const Name *name, uint32_t token)
{
    Evaluator *evaluator = parser->evaluator;
    VECTOR_EACH (const Term, argument, arguments)
        if (argument->kind == TERM_INVALID || (argument->type && argument->type->is_pattern))
            return (Term){argument->kind == TERM_INVALID};
    if (functions.items && term_is_pattern(&(Term){TERM_PACK, .items = functions.items}))
        return (Term){0};
    if (!evaluator_enter(evaluator))
        return call_unknown(parser, NULL, arguments);
    Callee callee = overload_resolve(evaluator, functions, arguments, object ? object->type : NULL,
                                     parser->env, name, token);
    Term result = {0};
    evaluator->open_queries += !parser->frame;
    // Outside code that runs, the question may be whether the call is valid at all.
    if (callee.decl && (parser->frame || callee.is_certain_fit || callee.decl->is_constexpr))
        result = invoke(parser, &callee, arguments, object, token);
    else
        result = call_unknown(parser,
                              functions.kind == TERM_FUNCTIONS &&
                                      !unit_is_library(evaluator->unit, functions.decl->token)
                                  ? NULL
                                  : name,
                              arguments);
    for (uint32_t i = 0; callee.decl && i < arguments->count; i++) {
        const Type *type = callee.parameters.items[i].type;
        if (!type || (type_is_reference(type) && !type_is_const(type->base) &&
                      (!type_is(type->base, TYPE_CLASS) || arguments->items[i].items)))
            variable_forget(evaluator, arguments->items[i].variable);
    }
    evaluator->open_queries -= !parser->frame;
    if (!callee.decl && object)
        variable_forget(evaluator, object->variable);
    evaluator_leave(evaluator);
    return result;
}

// The values of the fields, if a constexpr constructor only lists them. Otherwise NULL.
static const Terms *construct_constant(Evaluator *evaluator, const Class *class,
                                       const Terms *arguments, uint32_t token)
{
    const CUnit *unit = evaluator->unit;
    Term constructors = {TERM_FUNCTIONS, .decl = class->env->members->constructors,
                         .env = class->env};
    Callee callee =
        class_is_plain(evaluator, class->env->type)
            ? overload_resolve(evaluator, constructors, arguments, NULL, class->env, NULL, token)
            : (Callee){0};
    if (!callee.decl || !callee.decl->is_constexpr || !callee.decl->has_body ||
        !range_is_empty(callee.decl->body))
        return NULL;
    const Env *env = call_activate(evaluator, &callee, arguments, NULL, true).env;
    TokenRange list = {find_word(unit, callee.decl->tail, ':') + 1, callee.decl->tail.end};
    Terms given = {.designators = ARENA_NEW_ARRAY(evaluator->arena, const Name *,
                                                  class->env->members->fields.count)};
    for (uint32_t at = list.start; at < list.end; at = skip_token(unit, at + 1) + 1) {
        if (given.count == class->env->members->fields.count || !unit->lengths[at + 1])
            return NULL;
        given.designators[given.count] = unit->tokens[at].name;
        Term value = evaluator->evaluate(evaluator, env, inside(unit, at + 1));
        VECTOR_PUSH(evaluator->arena, &given, value);
    }
    return class_complete_items(evaluator, class, &given);
}

Term call_constructor(Parser *parser, const Type *type, const Terms *arguments, uint32_t token)
{
    Evaluator *evaluator = parser->evaluator;
    Term result = term_of_value(type);
    VECTOR_EACH (const Term, argument, arguments)
        result.is_runtime |= argument->is_runtime && arguments->count == 1;
    if (!type_is(type, TYPE_CLASS)) {
        if (!type && arguments->count)
            frame_lose_track(parser->frame);
        for (uint32_t i = 0; !type && i < arguments->count; i++)
            variable_escape(arguments->items[i].variable);
        if (type_is(type, TYPE_ARRAY) || arguments->count > 1)
            return evaluator->convert(
                evaluator,
                (Term){TERM_VALUE,
                       .items = arena_copy(evaluator->arena, arguments, sizeof *arguments)},
                type);
        Term zero = term_integer(&evaluator->types, (CType){CTYPE_INTEGER, 4}, 0);
        return evaluator->convert(evaluator,
                                  arguments->count     ? arguments->items[0]
                                  : arguments->is_open ? (Term){0}
                                                       : zero,
                                  type);
    }
    // A member may be a reference.
    VECTOR_EACH (const Term, argument, arguments)
        if (argument->is_known && parser_is_walking(parser))
            variable_forget(evaluator, argument->variable);
    bool is_run = parser_is_walking(parser);
    if (!is_run && !arguments->count && !class_is_plain(evaluator, type))
        return result;
    const Class *class = class_of(evaluator, type);
    if (is_run && (!class->decl || class->env->members->destructor))
        frame_lose_track(parser->frame);
    bool copies =
        arguments->count == 1 && type_unqualified(arguments->items->type) == type_unqualified(type);
    if (copies || !class->decl)
        return copies ? evaluator->convert(evaluator, arguments->items[0], type) : result;
    if (!class->env->members->constructors)
        return evaluator->convert(
            evaluator,
            (Term){TERM_VALUE, .items = arena_copy(evaluator->arena, arguments, sizeof *arguments)},
            type);
    const Terms *items = construct_constant(evaluator, class, arguments, token);
    if (!is_run)
        return (Term){TERM_VALUE, .type = type, .items = items};
    Term object = term_of_value(type_unqualified(type));
    object.variable = arena_copy(evaluator->arena, &(Variable){object}, sizeof(Variable));
    call_function(
        parser,
        (Term){TERM_FUNCTIONS, .decl = class->env->members->constructors, .env = class->env},
        arguments, &object, NULL, token);
    result = evaluator->convert(evaluator, variable_read(object.variable), type);
    result.items = items;
    return result;
}

void call_destructor(Parser *parser, const Type *type, uint32_t token)
{
    const Class *class = class_of(parser->evaluator, type);
    if (class->decl && class->env->members->destructor)
        call_function(
            parser,
            (Term){TERM_FUNCTIONS, .decl = class->env->members->destructor, .env = class->env},
            &(Terms){0}, NULL, NULL, token);
}
