// Follows a call: makes the instance of the chosen function, has its body walked once, and works
// out the result. Conversions are here too, since one of a class is a call.
#include "host/cuda/arithmetic.h"
#include "host/cuda/eval/evaluator.h"

void variable_forget(const Term *term)
{
    if (term->variable)
        term->variable->value =
            (Term){TERM_VALUE, .is_lvalue = true, .type = term->variable->value.type,
                   .is_runtime = term->variable->value.is_runtime};
}

static bool is_only_read(const CToken *name)
{
    uint8_t before = name[-1].word, after = name[1].word;
    if (before == '&' || before == WORD_STEP || after == '=' || after == WORD_UPDATE ||
        after == WORD_STEP)
        return false;
    // Alone in a list, or in an initialiser, it may be bound to a reference.
    return !strchr("(,{=:?", before) || !strchr("),};:", after) ||
           (before == '(' && name[-2].word == WORD_IF);
}

void variables_forget_changed(const Evaluator *evaluator, const Env *env, TokenRange range)
{
    for (; env; env = env->parent) {
        Variable *variable = env->variable;
        for (uint32_t at = range.start;
             variable && !variable->is_constant && variable->value.is_known && at < range.end; at++)
            if (evaluator->tokens[at].name == env->name && !is_only_read(&evaluator->tokens[at]))
                variable_forget(&(Term){.variable = variable});
    }
}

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
    *env = template_env(evaluator, &decl->template_formals, *env, &callee->arguments);
    return has_body ? decl : NULL;
}

// A walk keeps only what is the same for many calls: a flag, and where any other value comes from.
static Term pass_argument(Evaluator *evaluator, const Callee *callee, uint32_t index,
                          const Terms *arguments, bool keeps_value)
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
    bool is_same_object = type_is_reference(declared) && given.address == CADDRESS_SHARED_OBJECT;
    Term term = keeps_value || type_is(type, TYPE_SCALAR) || type_is(type, TYPE_ENUM) ||
                        type_is(type, TYPE_POINTER)
                    ? term_convert(evaluator, given, type)
                    : (Term){0};
    bool is_flag = term.is_known && !callee->decl->is_kernel && !type_is_reference(declared) &&
                   (type_is(type, TYPE_ENUM) || type_unqualified(type)->scalar.kind == CTYPE_BOOL);
    if (!keeps_value)
        term = (Term){TERM_VALUE,
                      .is_runtime = given.is_runtime || callee->decl->is_kernel,
                      .is_known = is_flag,
                      .number = is_flag ? term.number : 0,
                      .address = is_same_object ? given.address : term.address,
                      .shared = given.shared};
    term.shared = term.address ? term.shared : 0;
    term.type = type;
    term.is_reference = type_is_reference(declared);
    term.is_lvalue = true;
    return term;
}

static const Env *bind_parameters(Evaluator *evaluator, const Decl *decl, const Env *env,
                                  const Terms *values, Term object)
{
    Arena *arena = evaluator->arena;
    uint32_t next = 0;
    if (object.kind)
        env = env_bind(arena, env, evaluator->this_name, object, false);
    VECTOR_EACH (const Formal, formal, &decl->formals) {
        uint32_t later = (uint32_t)(decl->formals.items + decl->formals.count - formal) - 1;
        uint32_t count = !formal->is_pack ? 1 : values->count - MIN(values->count, next + later);
        Term term = next < values->count ? values->items[next] : (Term){0};
        if (formal->is_pack)
            term =
                (Term){TERM_PACK, .items = arena_copy(arena, &(Terms){values->items + next, count},
                                                      sizeof(Terms))};
        env = env_bind(arena, env, formal->name, term, formal->is_pack);
        if (formal->name)
            env->variable->is_constant = formal->is_pack;
        next += count;
    }
    return env;
}

typedef struct {
    Decl *definition; // NULL if it has none
    const Env *env;
    uint64_t key;
} Activation;

static Activation activate(Evaluator *evaluator, const Callee *callee, const Terms *arguments,
                           const Term *object, bool keeps_values)
{
    Activation activation = {
        .key = key_with_number((uintptr_t)callee->decl, (uintptr_t)callee->outer)};
    activation.definition = find_definition(evaluator, callee, &activation.env);
    VECTOR_EACH (const Term, argument, &callee->arguments)
        activation.key = term_key(activation.key, argument);
    Terms values = {0};
    for (uint32_t i = 0; i < callee->parameters.count; i++) {
        Term value = pass_argument(evaluator, callee, i, arguments, keeps_values);
        VECTOR_PUSH(evaluator->arena, &values, value);
        activation.key =
            key_with_number(term_key(activation.key, &value),
                            (uint64_t)value.shared << 8 | value.address << 1 | value.is_runtime);
    }
    Term self = {0};
    if (callee->outer->type && callee->decl->home && !callee->decl->is_static) {
        const Type *class = callee->outer->type;
        if (evaluator->tokens[callee->decl->tail.start].word == WORD_CONST)
            class = type_derive(&evaluator->types, TYPE_CONST, class);
        self = term_of_value(type_derive(&evaluator->types, TYPE_POINTER, class));
        self.is_runtime = object && object->is_runtime && !keeps_values;
    }
    activation.key = key_with_number(activation.key, 2U * keeps_values + self.is_runtime);
    activation.env =
        bind_parameters(evaluator, activation.definition ? activation.definition : callee->decl,
                        activation.env, &values, self);
    return activation;
}

static Instance *walk(Evaluator *evaluator, const Callee *callee, const Activation *activation,
                      bool is_on_device)
{
    uint64_t key = key_with_number(activation->key, is_on_device);
    Instance *instance = map_find(&evaluator->instances, key);
    if (instance)
        return instance;
    instance = MAP_OBTAIN(evaluator->arena, &evaluator->instances, key, Instance);
    *instance =
        (Instance){activation->definition, callee->outer->type, callee->arguments, is_on_device};
    VECTOR_PUSH(evaluator->arena, &evaluator->walked, instance);
    Frame frame = {instance, YES};
    uint32_t refusals = evaluator->refusals;
    evaluator->run_body(evaluator, activation->env, &frame, activation->definition);
    instance->result = frame.has_result
                           ? frame.result
                           : term_of_value(type_intern(&evaluator->types, (Type){TYPE_VOID}));
    if (evaluator->refusals > refusals || (!frame.has_result && instance->is_incomplete))
        instance->result = (Term){0};
    return instance;
}

static Term execute(Evaluator *evaluator, const Callee *callee, const Terms *arguments)
{
    VECTOR_EACH (const Term, argument, arguments)
        if (!argument->is_known && !argument->items && !type_is(argument->type, TYPE_CLASS))
            return (Term){0};
    Activation activation = activate(evaluator, callee, arguments, NULL, true);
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
        frame->instance->may_not_return = true;
        frame->reach = MIN(frame->reach, MAYBE);
        frame->returns++;
    }
}

static Term result_of(Evaluator *evaluator, Term declared, Term returned)
{
    const Type *type = type_resolve_auto(evaluator, declared.type, &returned);
    Term result = term_convert(evaluator, returned, type_unreferenced(type));
    result.is_lvalue = type && type->kind == TYPE_REFERENCE;
    return result;
}

static Term invoke(Parser *parser, const Callee *callee, const Terms *arguments, const Term *object,
                   uint32_t token)
{
    Evaluator *evaluator = parser->evaluator;
    Instance *caller = parser->frame ? parser->frame->instance : NULL;
    Activation activation = activate(evaluator, callee, arguments, object, false);
    Term declared = function_result_type(
        evaluator, activation.definition ? activation.definition : callee->decl, activation.env);
    const Type *plain = type_unqualified(type_unreferenced(declared.type));
    Term returned = {0};
    if (!activation.definition) {
        // The library declares CUDA's own functions, and what they give depends on the thread.
        bool is_intrinsic = callee->decl->token >= evaluator->unit->library.start;
        if (!is_intrinsic && !token_is(&evaluator->tokens[callee->decl->tail.end - 1], "default"))
            frame_lose_track(parser->frame);
        returned = (Term){TERM_VALUE, .is_runtime = is_intrinsic && arguments->count &&
                                                    arguments->items->is_runtime};
        return result_of(evaluator, declared, returned);
    }
    if (callee->decl->is_constexpr && !parser->is_dead && !type_is(plain, TYPE_VOID) &&
        !type_is(plain, TYPE_CLASS))
        returned = execute(evaluator, callee, arguments);
    if (caller || (!returned.type && type_is(plain, TYPE_AUTO)) ||
        (!callee->decl->home && !returned.is_known)) {
        Instance *instance = walk(evaluator, callee, &activation,
                                  !caller || caller->is_on_device || callee->decl->is_kernel);
        if (caller)
            record_call(parser, instance, token);
        returned = returned.is_known ? returned : instance->result;
    }
    return result_of(evaluator, declared, returned);
}

// What the functions that nothing declares mean for the code around them.
static Term call_unknown(Parser *parser, const Name *name, const Terms *arguments)
{
    Frame *frame = parser->frame;
    Slice text = name ? name_slice(name) : slice_of("");
    bool is_intrinsic =
        slice_starts_with(text, "__") && !words_match("__pipeline* __mbarrier* __nv*", text);
    Term first = arguments->count ? arguments->items[0] : (Term){0};
    if (slice_is(text, "__cvta_generic_to_shared")) {
        bool is_shared = term_convert(parser->evaluator, first,
                                      type_decay(&parser->evaluator->types, first.type))
                             .address == CADDRESS_GENERIC;
        return (Term){TERM_VALUE, .is_runtime = true,
                      .address = is_shared ? CADDRESS_OFFSET : CADDRESS_UNKNOWN,
                      .shared = first.shared,
                      .type = type_scalar(&parser->evaluator->types,
                                          (CType){CTYPE_INTEGER, 8, .is_unsigned = true})};
    }
    if (slice_starts_with(text, "__is_")) {
        Answer holds = layout_test_trait(parser->evaluator, text, arguments);
        return holds == MAYBE ? (Term){0}
                              : term_integer(&parser->evaluator->types, BOOL_TYPE, holds == YES);
    }
    bool asserts = words_match("assert __builtin_assume", text);
    bool stops =
        words_match("__trap __builtin_unreachable __builtin_trap __assert* abort exit", text) ||
        (asserts && first.is_known && !first.number);
    if (stops && frame && frame->instance && frame->instance->is_on_device) {
        frame->reach = NO;
        frame->returns++;
        frame->instance->may_not_return = true;
    } else if (stops || !(is_intrinsic || asserts ||
                          words_match("printf min max abs fabs* fmin* fmax* fma* exp* log* sqrt* "
                                      "rsqrt* tanh* atomic*",
                                      text))) {
        frame_lose_track(frame);
    }
    Term result = {0};
    VECTOR_EACH (const Term, argument, arguments) {
        result.is_runtime |= (is_intrinsic || words_match("min max", text)) && argument->is_runtime;
        if (!is_intrinsic && !asserts && argument->variable)
            variable_forget(argument);
    }
    return result;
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
    // Outside code that runs, the question may be whether the call is valid at all.
    if (callee.decl && (parser->frame || callee.is_certain_fit || callee.decl->is_constexpr))
        result = invoke(parser, &callee, arguments, object, token);
    else
        result = call_unknown(parser,
                              functions.kind == TERM_FUNCTIONS &&
                                      functions.decl->token < evaluator->unit->library.start
                                  ? NULL
                                  : name,
                              arguments);
    for (uint32_t i = 0; callee.decl && i < arguments->count; i++) {
        const Type *type = callee.parameters.items[i].type;
        if (!type || (type_is_reference(type) && !type_is_const(type->base)))
            variable_forget(&arguments->items[i]);
    }
    evaluator_leave(evaluator);
    return result;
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
            if (arguments->items[i].variable)
                arguments->items[i].variable->has_escaped = true;
        if (type_is(type, TYPE_ARRAY) || arguments->count > 1)
            return term_convert(evaluator,
                                (Term){TERM_VALUE, .items = arena_copy(evaluator->arena, arguments,
                                                                       sizeof *arguments)},
                                type);
        Term zero = term_integer(&evaluator->types, (CType){CTYPE_INTEGER, 4}, 0);
        return term_convert(evaluator,
                            arguments->count     ? arguments->items[0]
                            : arguments->is_open ? (Term){0}
                                                 : zero,
                            type);
    }
    // A member may be a reference.
    VECTOR_EACH (const Term, argument, arguments)
        if (argument->variable && argument->is_known && parser->frame && parser->frame->instance)
            argument->variable->has_escaped = true;
    bool is_run = parser->frame && parser->frame->instance;
    if (!is_run && !arguments->count)
        return result;
    const Class *class = class_of(evaluator, type);
    if (is_run && (!class->decl || class->env->members->has_destructor))
        frame_lose_track(parser->frame);
    bool copies =
        arguments->count == 1 && type_unqualified(arguments->items->type) == type_unqualified(type);
    if (copies || !class->decl)
        return copies ? term_convert(evaluator, arguments->items[0], type) : result;
    if (!class->env->members->constructors)
        return term_convert(
            evaluator,
            (Term){TERM_VALUE, .items = arena_copy(evaluator->arena, arguments, sizeof *arguments)},
            type);
    // What a constructor makes of its arguments is not followed.
    result.is_runtime = false;
    if (is_run)
        call_function(
            parser,
            (Term){TERM_FUNCTIONS, .decl = class->env->members->constructors, .env = class->env},
            arguments, NULL, NULL, token);
    return result;
}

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
    if (parser->frame && functions.decl->is_kernel && !functions.decl->next)
        call_as_declared(parser, functions, functions.decl, NULL, token);
}

Instance *call_root(Evaluator *evaluator, Decl *function)
{
    const Env *env = namespace_env(evaluator, function->home);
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
    Callee callee = {function, env};
    index_formals(&evaluator->index, function);
    VECTOR_EACH (const Formal, formal, &function->formals) {
        Term type = evaluator->declared_type(evaluator, env, formal->tokens, (TokenRange){0}, NULL);
        if (type_is(type_unreferenced(type.type), TYPE_AUTO))
            return NULL;
        VECTOR_PUSH(evaluator->arena, &callee.parameters, type);
    }
    Activation activation = activate(evaluator, &callee, &(Terms){0}, NULL, false);
    return activation.definition
               ? walk(evaluator, &callee, &activation, function->is_kernel || function->is_device)
               : NULL;
}

// As std::integral_constant does, through its one conversion function.
static Term convert_object(Evaluator *evaluator, Term object)
{
    Term functions = lookup_conversions(evaluator, object.type);
    if (functions.kind != TERM_FUNCTIONS || functions.decl->next || functions.decl->is_template ||
        !functions.decl->is_constexpr)
        return (Term){0};
    Parser parser = {evaluator, functions.env};
    Term value = call_function(&parser, functions, &(Terms){0}, &object, NULL, 0);
    return value.is_known ? value : (Term){0};
}

Term term_convert(Evaluator *evaluator, Term value, const Type *type)
{
    if (value.kind != TERM_VALUE)
        return (Term){value.kind == TERM_INVALID ? TERM_INVALID : TERM_VALUE,
                      .is_runtime = value.is_runtime, .type = type};
    const Type *to = type_unqualified(type);
    Term result = {TERM_VALUE, .is_runtime = value.is_runtime, .type = type};
    if (!to)
        return result;
    bool is_number = to->kind == TYPE_SCALAR || to->kind == TYPE_ENUM;
    if (is_number && value.items && !value.type && !value.items->is_open && value.items->count <= 1)
        return term_convert(evaluator,
                            value.items->count ? value.items->items[0]
                                               : (Term){TERM_VALUE, .is_known = true},
                            type);
    if (is_number && type_is(value.type, TYPE_CLASS))
        value = convert_object(evaluator, value);
    if (is_number && value.is_known) {
        CValue converted =
            cvalue_convert((CValue){.is_known = true, .value = value.number}, to->scalar);
        result.is_known = converted.is_known;
        result.number = converted.value;
    }
    if (!is_number && (!value.type || type_unqualified(value.type) == to || to->kind == TYPE_ARRAY))
        result.items = value.items;
    if (to->kind == TYPE_POINTER || to->kind == TYPE_ARRAY)
        result.text = value.text;
    bool is_object = value.address == CADDRESS_SHARED_OBJECT;
    if ((to->kind == TYPE_POINTER || (to->scalar.kind == CTYPE_INTEGER && to->scalar.size >= 4)) &&
        (!is_object || type_is(value.type, TYPE_ARRAY))) {
        result.address = is_object ? CADDRESS_GENERIC : value.address;
        result.shared = value.shared;
    }
    return result;
}
