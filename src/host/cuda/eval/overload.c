// Chooses the function that a call names. The program is taken to compile, so a function is chosen
// if it is the only one that may fit, or if it certainly fits and certainly beats all that may.
#include "host/cuda/eval/evaluator.h"

// How well an argument suits a parameter, from the best on.
typedef enum {
    RANK_EXACT,
    RANK_QUALIFIED,
    RANK_PROMOTED,
    RANK_CONVERTED,
    RANK_USER, // a constructor or conversion function may do it
    RANK_ELLIPSIS,
    RANK_UNKNOWN,
    RANK_NONE,
} Rank;

typedef struct {
    Callee callee;
    Answer fit;
    bool is_in_doubt; // it may not be in sight
    uint8_t *ranks;
} Candidate;

typedef struct {
    Evaluator *evaluator;
    const Terms *given; // explicit template arguments, or NULL
    const Terms *arguments;
    const Type *object;
    VECTOR(Candidate) candidates;
} Resolution;

static bool is_c_ellipsis(const Formal *formal)
{
    return formal->is_pack && formal->tokens.end == formal->tokens.start + 1;
}

static Term parameter_type(Evaluator *evaluator, const Env *env, const Formal *formal)
{
    return evaluator->declared_type(evaluator, env, formal->tokens, (TokenRange){0}, NULL);
}

Term function_result_type(Evaluator *evaluator, const Decl *function, const Env *env)
{
    TokenRange range = function->specifiers;
    uint32_t arrow = find_word(evaluator->unit, function->tail, WORD_ARROW);
    if (arrow < function->tail.end)
        range = (TokenRange){
            arrow + 1,
            find_word(evaluator->unit, (TokenRange){arrow, function->tail.end}, WORD_SUFFIX)};
    else if (!function->home && range_is_empty(range))
        return term_of_type(type_intern(&evaluator->types, (Type){TYPE_AUTO}));
    return evaluator->declared_type(evaluator, env, range, (TokenRange){0}, NULL);
}

// The types of the parameters, with each template parameter standing for itself.
static const Terms *parameter_patterns(Evaluator *evaluator, Decl *decl, const Env *outer)
{
    uint64_t key = key_with_number((uintptr_t)decl, (uintptr_t)outer);
    Terms *patterns = map_find(&evaluator->patterns, key);
    if (patterns)
        return patterns;
    patterns = MAP_OBTAIN(evaluator->arena, &evaluator->patterns, key, Terms);
    patterns->is_open = true; // until it is complete, since a pattern may call the function itself
    const Env *env = template_pattern_env(evaluator, decl, outer);
    VECTOR_EACH (const Formal, formal, &decl->formals) {
        bool is_spread = formal->is_pack && pack_length(evaluator, env, formal->tokens) == 1;
        Term pattern = parameter_type(
            evaluator, is_spread ? pack_select(evaluator, env, formal->tokens, 0) : env, formal);
        pattern.is_expansion = formal->is_pack;
        VECTOR_PUSH(evaluator->arena, patterns, pattern);
    }
    patterns->is_open = false;
    return patterns;
}

// The pattern and the argument's type, as deduction compares them.
static const Type *adjust(Evaluator *evaluator, const Type **pattern, const Term *argument)
{
    const Type *actual = argument->kind == TERM_VALUE ? argument->type : NULL;
    bool forwards = (*pattern)->kind == TYPE_RVALUE_REFERENCE && (*pattern)->base &&
                    (*pattern)->base->kind == TYPE_PARAMETER;
    bool is_reference = type_is_reference(*pattern);
    *pattern = is_reference ? (*pattern)->base : type_unqualified(*pattern);
    if (forwards)
        return actual && argument->is_lvalue
                   ? type_derive(&evaluator->types, TYPE_REFERENCE, actual)
                   : actual;
    if (!is_reference)
        return type_decay(&evaluator->types, actual);
    if (*pattern && (*pattern)->kind != TYPE_PARAMETER) {
        *pattern = type_unqualified(*pattern);
        return type_unqualified(actual);
    }
    return actual;
}

static Answer deduce_from_class(Evaluator *evaluator, Deduction *deduction, const Type *pattern,
                                const Type *actual)
{
    if (!type_is(pattern, TYPE_CLASS) || !type_is(actual, TYPE_CLASS) ||
        pattern->decl == actual->decl)
        return type_match(pattern, actual, deduction);
    const Class *class = class_of(evaluator, actual);
    if (!class->decl || class->bases.is_open || class->bases.count > 1 ||
        !evaluator_enter(evaluator))
        return MAYBE;
    Answer answer = class->bases.count
                        ? deduce_from_class(evaluator, deduction, pattern, class->bases.items->type)
                        : NO;
    evaluator_leave(evaluator);
    return answer;
}

// Whether a parameter that was not given explicitly occurs in it.
static bool has_open_parameter(const Term *term, const Deduction *deduction)
{
    const Type *type = term->kind == TERM_TYPE ? term->type : NULL;
    const Terms *parts = type                      ? &type->arguments
                         : term->kind == TERM_PACK ? term->items
                                                   : &(Terms){0};
    if (type && type->kind == TYPE_PARAMETER)
        return type->number >= deduction->given;
    VECTOR_EACH (const Term, part, parts)
        if (has_open_parameter(part, deduction))
            return true;
    return type && type->base &&
           has_open_parameter(&(Term){TERM_TYPE, .type = type->base}, deduction);
}

// Nothing is deduced from one.
static bool is_braced_list(const Term *term)
{
    return term->kind == TERM_VALUE && term->items && !term->type;
}

// Whether the parameter in `range` names a template parameter where that can be deduced.
static bool may_deduce(const Evaluator *evaluator, const Decl *decl, TokenRange range)
{
    for (const CToken *token = &evaluator->tokens[range.start];
         token < &evaluator->tokens[range.end]; token++) {
        if (token->word == WORD_DECLTYPE || token_is(token, "typename"))
            return false;
        VECTOR_EACH (const Formal, formal, &decl->template_formals)
            if (formal->name == token->name)
                return true;
    }
    return false;
}

static Answer deduce_from_arguments(Evaluator *evaluator, Deduction *deduction,
                                    const Decl *function, const Terms *patterns,
                                    const Terms *arguments)
{
    Answer fit = patterns->is_open ? MAYBE : YES;
    deduction->is_lenient = true;
    for (uint32_t i = 0; i < patterns->count && fit; i++) {
        const Term *whole = &patterns->items[i];
        const Type *pattern = whole->type;
        bool is_understood = whole->kind == TERM_TYPE && !pattern->is_vague;
        Answer answer =
            is_understood || i >= arguments->count ||
                    !may_deduce(evaluator, deduction->decl, function->formals.items[i].tokens)
                ? YES
                : MAYBE;
        if (whole->kind == TERM_TYPE && whole->is_expansion &&
            has_open_parameter(whole, deduction)) {
            Terms rest = {0};
            adjust(evaluator, &pattern, &(Term){0});
            for (uint32_t j = i; j < arguments->count; j++)
                VECTOR_PUSH(evaluator->arena, &rest,
                            term_of_type(adjust(evaluator, &(const Type *){whole->type},
                                                &arguments->items[j])));
            Term expansion = term_of_type(pattern);
            expansion.is_expansion = true;
            answer = terms_match(&(Terms){&expansion, 1}, &rest, deduction);
        } else if (i < arguments->count && !is_braced_list(&arguments->items[i]) &&
                   has_open_parameter(whole, deduction)) {
            const Type *actual = adjust(evaluator, &pattern, &arguments->items[i]);
            answer = deduce_from_class(evaluator, deduction, pattern, actual);
            // A pointer to a derived class would do too.
            if (!answer && type_is(pattern, TYPE_POINTER) && type_is(pattern->base, TYPE_CLASS) &&
                type_is(actual, TYPE_POINTER))
                answer = deduce_from_class(evaluator, deduction, type_unqualified(pattern->base),
                                           type_unqualified(actual->base));
        }
        fit = MIN(fit, answer);
    }
    return fit;
}

static bool has_pack(const Decl *function)
{
    return function->formals.count && VECTOR_LAST(&function->formals)->is_pack;
}

static bool takes_count(const Decl *function, uint32_t count)
{
    uint32_t least = 0, most = function->formals.count;
    VECTOR_EACH (const Formal, formal, &function->formals) {
        least += range_is_empty(formal->initial) && !formal->is_pack;
        most = formal->is_pack ? UINT32_MAX : most;
    }
    return count >= least && count <= most;
}

const Type *overload_deduce_class(Evaluator *evaluator, Term template, const Terms *arguments)
{
    Decl *definition = NULL;
    LIST_EACH (Decl, decl, template.decl) {
        if (decl->kind != DECL_CLASS)
            return NULL; // a deduction guide
        definition = decl->has_body && !decl->has_arguments ? decl : definition;
    }
    const Type *first = arguments->count == 1 ? type_unqualified(arguments->items->type) : NULL;
    if (first && first->decl == template.decl)
        return first;
    if (!definition || arguments->is_open || (arguments->count == 1 && !first))
        return NULL;
    const Members *members = index_members(&evaluator->index, definition);
    const Env *env = template_pattern_env(evaluator, definition, template.env);
    const Type *found = NULL;
    LIST_EACH (Decl, constructor, members->constructors) {
        index_formals(&evaluator->index, constructor);
        if (constructor->kind == DECL_FUNCTION && !takes_count(constructor, arguments->count))
            continue;
        Deduction deduction = deduction_create(evaluator->arena, definition);
        Answer fit =
            constructor->is_template || constructor->kind != DECL_FUNCTION
                ? MAYBE
                : deduce_from_arguments(evaluator, &deduction, constructor,
                                        parameter_patterns(evaluator, constructor, env), arguments);
        uint32_t count = definition->template_formals.count;
        if (fit == MAYBE || (fit && (found || memchr(deduction.is_set, false, count) || !count)))
            return NULL;
        if (!fit)
            continue;
        Terms given = terms_flatten(evaluator->arena, (Terms){deduction.slots, count});
        given.is_open = VECTOR_LAST(&definition->template_formals)->is_pack &&
                        deduction.slots[count - 1].kind != TERM_PACK;
        found = template_apply(evaluator, template, &given).type;
    }
    return found;
}

// A conversion function gives a class only if it returns one.
static bool may_convert_from(Evaluator *evaluator, const Type *from, const Type *to)
{
    Term functions =
        from->kind == TYPE_CLASS ? lookup_conversions(evaluator, from) : (Term){TERM_INVALID};
    LIST_EACH (Decl, decl, functions.kind == TERM_FUNCTIONS ? functions.decl : NULL) {
        const Type *result =
            decl->is_template ? NULL : function_result_type(evaluator, decl, functions.env).type;
        if (!decl->is_explicit && (to->kind != TYPE_CLASS || !type_is(result, TYPE_SCALAR)))
            return true;
    }
    return from->kind == TYPE_LAMBDA || functions.kind == TERM_UNKNOWN;
}

// A class does not reach a constructor's scalar parameter, since that would be a second conversion.
static bool may_convert_to(Evaluator *evaluator, const Type *from, const Type *to)
{
    const Class *class = class_of(evaluator, to);
    LIST_EACH (Decl, decl, class->decl ? class->env->members->constructors : NULL) {
        index_formals(&evaluator->index, decl);
        if (decl->kind != DECL_FUNCTION)
            return true;
        if (decl->is_explicit || !takes_count(decl, 1))
            continue;
        const Type *taken =
            decl->is_template
                ? NULL
                : type_unqualified(type_unreferenced(
                      parameter_type(evaluator, class->env, decl->formals.items).type));
        if (!taken || (taken->kind == TYPE_CLASS
                           ? from->kind == TYPE_CLASS && class_derives(evaluator, from, taken)
                           : from->kind != TYPE_CLASS))
            return true;
    }
    return to->kind == TYPE_CLASS && !class->decl;
}

static Rank rank_pointers(Evaluator *evaluator, const Type *to, const Type *from)
{
    if (!to || !from)
        return RANK_UNKNOWN;
    if (type_is_const(from) && !type_is_const(to))
        return RANK_NONE;
    to = type_unqualified(to), from = type_unqualified(from);
    Answer same = type_match(to, from, NULL);
    if (same || to->kind == TYPE_POINTER || to->kind == TYPE_ARRAY)
        return same == YES ? RANK_QUALIFIED : RANK_UNKNOWN;
    Answer derives = from->kind == TYPE_CLASS ? class_derives(evaluator, from, to) : NO;
    return to->kind == TYPE_VOID || derives == YES ? RANK_CONVERTED
           : derives                               ? RANK_UNKNOWN
                                                   : RANK_NONE;
}

static Rank rank_values(Evaluator *evaluator, const Type *to, const Type *from,
                        const Term *argument)
{
    Answer same = type_match(to, from, NULL);
    if (same == YES || (same && to->kind != TYPE_POINTER))
        return same == YES ? RANK_EXACT : RANK_UNKNOWN;
    if (to->kind == TYPE_CLASS || from->kind == TYPE_CLASS || from->kind == TYPE_LAMBDA) {
        Answer derives = to->kind == from->kind ? class_derives(evaluator, from, to) : NO;
        if (derives)
            return derives == YES ? RANK_CONVERTED : RANK_UNKNOWN;
        return may_convert_from(evaluator, from, to) || may_convert_to(evaluator, from, to)
                   ? RANK_USER
                   : RANK_NONE;
    }
    if (to->kind == TYPE_POINTER && from->kind == TYPE_POINTER)
        return rank_pointers(evaluator, to->base, from->base);
    if (to->kind == TYPE_POINTER)
        return argument->is_known && !argument->number ? RANK_UNKNOWN : RANK_NONE;
    if (to->kind != TYPE_SCALAR || (from->kind == TYPE_ENUM && from->decl->is_scoped))
        return RANK_NONE;
    if (from->kind == TYPE_POINTER)
        return to->scalar.kind == CTYPE_BOOL ? RANK_CONVERTED : RANK_NONE;
    if (from->kind != TYPE_SCALAR)
        return RANK_UNKNOWN;
    bool is_int =
        to->scalar.kind == CTYPE_INTEGER && to->scalar.size == 4 && !to->scalar.is_unsigned;
    bool promotes = from->scalar.kind == CTYPE_FLOAT
                        ? to->scalar.kind == CTYPE_FLOAT && to->scalar.size == 8
                        : is_int && from->scalar.size < 4;
    return promotes ? RANK_PROMOTED : RANK_CONVERTED;
}

static Rank rank_argument(Evaluator *evaluator, const Type *parameter, const Term *argument)
{
    const Type *from = argument->kind == TERM_VALUE ? argument->type : NULL;
    const Type *to = type_unreferenced(parameter);
    if (!from || !to)
        return RANK_UNKNOWN;
    bool is_array = to->kind == TYPE_ARRAY && type_is_reference(parameter);
    Rank rank = is_array && from->kind != TYPE_ARRAY
                    ? RANK_NONE
                    : rank_values(evaluator, type_decay(&evaluator->types, to),
                                  type_decay(&evaluator->types, from), argument);
    if (is_array && rank < RANK_USER) {
        Answer same = terms_match(&to->arguments, &from->arguments, NULL);
        rank = same == YES && rank <= RANK_QUALIFIED ? RANK_EXACT : same ? RANK_UNKNOWN : RANK_NONE;
    }
    bool binds_directly = rank == RANK_EXACT || (type_is(to, TYPE_CLASS) && rank == RANK_CONVERTED);
    if (parameter->kind == TYPE_REFERENCE && !type_is_const(to) && rank < RANK_USER &&
        (!binds_directly || !argument->is_lvalue || type_is_const(from)))
        return RANK_NONE;
    return parameter->kind == TYPE_RVALUE_REFERENCE && binds_directly && argument->is_lvalue
               ? RANK_NONE
               : rank;
}

// False if a type is invalid. The types of a pack of unknown length are left unknown.
static bool list_parameters(Evaluator *evaluator, Callee *callee, const Env *env,
                            const Terms *arguments)
{
    VECTOR_EACH (const Formal, formal, &callee->decl->formals) {
        int length = formal->is_pack ? pack_length(evaluator, env, formal->tokens) : 1;
        uint32_t count = length >= 0
                             ? (uint32_t)length
                             : arguments->count - MIN(arguments->count, callee->parameters.count);
        for (uint32_t i = 0; i < count; i++) {
            const Env *own = formal->is_pack && length >= 0
                                 ? pack_select(evaluator, env, formal->tokens, i)
                                 : env;
            Term type = parameter_type(evaluator, own, formal);
            uint32_t index = callee->parameters.count;
            if (type.kind == TERM_INVALID || (formal->is_pack && index >= arguments->count))
                return false;
            const Term *argument = index < arguments->count ? &arguments->items[index] : &(Term){0};
            VECTOR_PUSH(evaluator->arena, &callee->parameters,
                        term_of_type(type_resolve_auto(evaluator, type.type, argument)));
        }
    }
    return callee->parameters.count >= arguments->count;
}

// What follows the parameters may rule a template out, and so may its result.
static Answer test_signature(Evaluator *evaluator, const Callee *callee, const Env *env)
{
    const Decl *decl = callee->decl;
    for (uint32_t i = 0; i < decl->formals.count && i < callee->parameters.count; i++)
        if (!decl->formals.items[i].is_pack)
            env = env_bind(evaluator->arena, env, decl->formals.items[i].name,
                           (Term){TERM_VALUE, .is_lvalue = true,
                                  .type = type_unreferenced(callee->parameters.items[i].type)},
                           false);
    Answer fit = YES;
    for (uint32_t at = decl->tail.start; at < decl->tail.end; at = skip_token(evaluator->unit, at))
        if (token_is(&evaluator->tokens[at], "requires"))
            fit = term_truth(evaluator, evaluator->evaluate(evaluator, env,
                                                            (TokenRange){at + 1, decl->tail.end}));
    if (!fit || !decl->is_template ||
        (callee->outer->type && decl->name == callee->outer->type->decl->name))
        return fit;
    Term result = function_result_type(evaluator, decl, env);
    return result.kind == TERM_INVALID ? NO : result.kind == TERM_TYPE ? fit : MAYBE;
}

// In n * Int<4>{}, an operator that would make an object of the number is no match for C++'s own.
static bool loses_to_built_in(Evaluator *evaluator, const Decl *decl, const Terms *arguments,
                              uint32_t index)
{
    if (evaluator->tokens[decl->token].flags & TOKEN_NAME || arguments->count != 2 || !decl->home ||
        !decl->home->is_namespace)
        return false;
    const Type *own = arguments->items[index].type, *other = arguments->items[1 - index].type;
    Term conversions = lookup_conversions(evaluator, other);
    return type_is(own, TYPE_SCALAR) && conversions.kind == TERM_FUNCTIONS &&
           !conversions.decl->next && !conversions.decl->is_explicit &&
           !conversions.decl->is_template &&
           type_is(function_result_type(evaluator, conversions.decl, conversions.env).type,
                   TYPE_SCALAR);
}

static void try_candidate(Resolution *resolution, Decl *decl, const Env *outer, bool is_in_doubt)
{
    Evaluator *evaluator = resolution->evaluator;
    const Terms *arguments = resolution->arguments;
    index_formals(&evaluator->index, decl);
    bool is_specialisation = decl->is_template && range_is_empty(decl->header);
    if (is_specialisation || !takes_count(decl, arguments->count) ||
        (resolution->given && !decl->is_template))
        return;
    Candidate candidate = {{decl, outer}, YES, is_in_doubt};
    const Env *env = outer;
    if (decl->is_template) {
        Deduction deduction = deduction_create(evaluator->arena, decl);
        if (resolution->given && !template_give(evaluator, &deduction, resolution->given))
            return;
        candidate.fit = deduce_from_arguments(
            evaluator, &deduction, decl, parameter_patterns(evaluator, decl, outer), arguments);
        if (!candidate.fit ||
            !(candidate.fit = template_complete(evaluator, &deduction, outer, candidate.fit, &env)))
            return;
        candidate.callee.arguments = (Terms){deduction.slots, decl->template_formals.count};
    }
    if (!list_parameters(evaluator, &candidate.callee, env, arguments))
        return;
    bool is_variadic = decl->formals.count && is_c_ellipsis(VECTOR_LAST(&decl->formals));
    candidate.ranks = arena_allocate(evaluator->arena, arguments->count);
    for (uint32_t i = 0; i < arguments->count; i++) {
        Rank rank = rank_argument(evaluator, candidate.callee.parameters.items[i].type,
                                  &arguments->items[i]);
        if (is_variadic && i + 1 >= decl->formals.count)
            rank = RANK_ELLIPSIS;
        if (rank == RANK_NONE ||
            (rank == RANK_USER && loses_to_built_in(evaluator, decl, arguments, i)))
            return;
        candidate.ranks[i] = (uint8_t)rank;
        candidate.fit = rank == RANK_USER ? MAYBE : candidate.fit;
    }
    Answer holds = test_signature(evaluator, &candidate.callee, env);
    candidate.fit = MIN(candidate.fit, holds);
    if (candidate.fit)
        VECTOR_PUSH(evaluator->arena, &resolution->candidates, candidate);
}

// Whether `general` takes the parameters of `special` as its arguments.
static bool is_covered(Evaluator *evaluator, const Callee *special, const Callee *general,
                       uint32_t count)
{
    const Terms *patterns = parameter_patterns(evaluator, general->decl, general->outer);
    const Terms *actuals = parameter_patterns(evaluator, special->decl, special->outer);
    Deduction deduction = deduction_create(evaluator->arena, general->decl);
    for (uint32_t i = 0; i < MIN(count, MIN(patterns->count, actuals->count)); i++) {
        if (patterns->items[i].is_expansion)
            return true;
        if (actuals->items[i].is_expansion ||
            !type_match(type_unqualified(type_unreferenced(patterns->items[i].type)),
                        type_unqualified(type_unreferenced(actuals->items[i].type)), &deduction))
            return false;
    }
    return true;
}

// Of two references to one type, the one that adds no const is better, and so is an rvalue's.
static int compare_bindings(const Type *a, const Type *b)
{
    if (!type_is_reference(a) || !type_is_reference(b) ||
        type_unqualified(a->base) != type_unqualified(b->base))
        return 0;
    return a->kind != b->kind ? (a->kind == TYPE_RVALUE_REFERENCE ? -1 : 1)
                              : type_is_const(a->base) - type_is_const(b->base);
}

static bool is_const_member(const Evaluator *evaluator, const Decl *decl)
{
    return evaluator->tokens[decl->tail.start].word == WORD_CONST;
}

static bool beats(const Resolution *resolution, const Candidate *a, const Candidate *b)
{
    Evaluator *evaluator = resolution->evaluator;
    const Callee *first = &a->callee, *second = &b->callee;
    bool is_better = false;
    for (uint32_t i = 0; i < resolution->arguments->count; i++) {
        const Type *own = first->parameters.items[i].type,
                   *other = second->parameters.items[i].type;
        if ((a->ranks[i] == RANK_UNKNOWN || b->ranks[i] == RANK_UNKNOWN) &&
            (own != other || !own || own->is_vague))
            return false;
        int order =
            a->ranks[i] != b->ranks[i] ? a->ranks[i] - b->ranks[i] : compare_bindings(own, other);
        // Two conversions of one rank may still differ, as to a nearer and a farther base.
        if (order > 0 || (!order && a->ranks[i] != RANK_EXACT && own != other &&
                          !(type_is(own, TYPE_SCALAR) && type_is(other, TYPE_SCALAR))))
            return false;
        is_better |= order < 0;
    }
    if (is_const_member(evaluator, first->decl) != is_const_member(evaluator, second->decl))
        return resolution->object &&
               is_const_member(evaluator, first->decl) == type_is_const(resolution->object);
    if (is_better || !first->decl->is_template || !second->decl->is_template)
        return is_better || (!first->decl->is_template && second->decl->is_template);
    uint32_t count = resolution->arguments->count;
    bool has_fewer_packs =
        !has_pack(first->decl) && has_pack(second->decl) && second->decl->formals.count > count;
    return is_covered(evaluator, first, second, count) &&
           (has_fewer_packs || !is_covered(evaluator, second, first, count));
}

// Whether argument-dependent lookup leads from the term to that namespace, or to the friends of
// that class.
static Answer is_associated(Evaluator *evaluator, const Term *term, const Members *namespace)
{
    const Type *type = term->type;
    while (type && type->kind >= TYPE_CONST && type->kind <= TYPE_RVALUE_REFERENCE)
        type = type->base;
    if (term->kind != TERM_PACK && (!type || !type->decl || type->is_pattern))
        return type || term->kind == TERM_TEMPLATE ? NO : MAYBE;
    const Env *env = type ? type->env : NULL;
    while (env && !(env->members && env->members->is_namespace))
        env = env->parent;
    if ((env && env->members == namespace) || (type && type->decl->name == namespace->class_name))
        return YES;
    if (!evaluator_enter(evaluator))
        return MAYBE;
    Answer answer = NO;
    const Terms *lists[] = {type ? &type->arguments : term->items,
                            &class_of(evaluator, type)->bases};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        VECTOR_EACH (const Term, part, lists[i]) {
            Answer each = answer == YES || part->kind == TERM_VALUE
                              ? NO
                              : is_associated(evaluator, part, namespace);
            answer = MAX(answer, each);
        }
    }
    evaluator_leave(evaluator);
    return answer;
}

// Adds those of other namespaces, which a using-directive or an argument may bring in.
static void try_others(Resolution *resolution, const Term *functions, const Env *env,
                       const Name *name, uint32_t use)
{
    Evaluator *evaluator = resolution->evaluator;
    const Members *found = functions->kind == TERM_FUNCTIONS ? functions->env->members : NULL;
    const Members *last = NULL;
    Answer associated = NO;
    for (Decl *decl = map_find(&evaluator->index.functions, name->id); decl;
         decl = decl->next_function) {
        if (decl->home == found && decl->token < use)
            continue;
        if (decl->home != last) {
            associated = NO;
            VECTOR_EACH (const Term, argument, resolution->arguments) {
                Answer each = is_associated(evaluator, argument, decl->home);
                associated = MAX(associated, each);
            }
            last = decl->home;
        }
        bool is_shown = decl->token < use && lookup_shows(env, decl->home);
        bool is_hidden = found && found->parent && !lookup_shows(env, found);
        // Which instance of its class a friend belongs to is not followed.
        if (!decl->home->is_namespace && associated)
            try_candidate(resolution, decl, namespace_env(evaluator, evaluator->index.global),
                          true);
        else if (associated || is_shown)
            try_candidate(resolution, decl, namespace_env(evaluator, decl->home),
                          associated != YES && (!is_shown || is_hidden));
    }
}

// An explicit specialisation takes the place of the template that was chosen.
static void find_specialisation(Evaluator *evaluator, Callee *callee)
{
    Decl *primary = callee->decl;
    LIST_EACH (Decl, decl, primary->home ? members_find(primary->home, primary->name) : NULL) {
        if (decl->kind != DECL_FUNCTION || !decl->is_template || !range_is_empty(decl->header))
            continue;
        index_formals(&evaluator->index, decl);
        Terms given = list_evaluate(evaluator, callee->outer, decl->arguments);
        Answer same = answer_of(decl->formals.count == callee->parameters.count &&
                                given.count <= callee->arguments.count);
        for (uint32_t i = 0; same && i < given.count; i++) {
            Answer each = term_match(&given.items[i], &callee->arguments.items[i], NULL);
            bool is_same_number =
                given.items[i].is_known && callee->arguments.items[i].is_known && each;
            same = MIN(same, is_same_number                                 ? YES
                             : callee->arguments.items[i].kind == TERM_PACK ? MAYBE
                                                                            : each);
        }
        for (uint32_t i = 0; same && i < decl->formals.count; i++) {
            Answer each = type_match(
                type_unqualified(
                    parameter_type(evaluator, callee->outer, &decl->formals.items[i]).type),
                type_unqualified(callee->parameters.items[i].type), NULL);
            same = MIN(same, each);
        }
        // It may belong to another template of the name, or to this one with other defaults.
        if (same == YES && given.count < callee->arguments.count && !decl->formals.count)
            same = MAYBE;
        if (same)
            callee->decl = same == YES ? decl : NULL;
        if (same == YES)
            return;
    }
}

static Callee resolve(Evaluator *evaluator, Term functions, const Terms *arguments,
                      const Type *object, const Env *env, const Name *name, uint32_t use)
{
    Resolution resolution = {evaluator, functions.items, arguments, object};
    if (arguments->is_open || (functions.items && functions.items->is_open))
        return (Callee){0};
    bool is_found = functions.kind == TERM_FUNCTIONS;
    bool is_free = !is_found || (functions.env->members && functions.env->members->is_namespace &&
                                 functions.decl->home);
    LIST_EACH (Decl, decl, is_found ? functions.decl : NULL) {
        if (decl->kind != DECL_FUNCTION)
            return (Callee){0}; // a using-declaration adds others
        if (!is_free || !name || decl->token < use)
            try_candidate(&resolution, decl, functions.env, false);
    }
    if (name && is_free)
        try_others(&resolution, &functions, env, name, use);
    VECTOR_EACH (Candidate, candidate, &resolution.candidates) {
        bool is_best =
            !candidate->is_in_doubt && (candidate->fit == YES || resolution.candidates.count == 1);
        VECTOR_EACH (const Candidate, other, &resolution.candidates)
            is_best = is_best && (other == candidate || beats(&resolution, candidate, other));
        if (!is_best)
            continue;
        Callee callee = candidate->callee;
        callee.is_certain_fit =
            candidate->fit == YES && !memchr(candidate->ranks, RANK_UNKNOWN, arguments->count);
        if (callee.decl->is_template)
            find_specialisation(evaluator, &callee);
        return callee;
    }
    return (Callee){.is_invalid = !resolution.candidates.count};
}

// A signature may call its own function, so a resolution that is under way finds nothing.
Callee overload_resolve(Evaluator *evaluator, Term functions, const Terms *arguments,
                        const Type *object, const Env *env, const Name *name, uint32_t use)
{
    uint64_t key = key_with_number(term_key(use, &functions), (uintptr_t)functions.env);
    key = key_with_number(key, (uintptr_t)object + 2U * arguments->is_open +
                                   (functions.items && functions.items->is_open));
    key = key_with_number(key, (uintptr_t)name);
    VECTOR_EACH (const Term, argument, arguments)
        key = key_with_number(key_with_number(key, (uintptr_t)argument->type),
                              4U * argument->kind + 2U * argument->is_lvalue +
                                  (argument->is_known && !argument->number));
    Callee *callee = map_find(&evaluator->callees, key);
    if (!callee) {
        callee = MAP_OBTAIN(evaluator->arena, &evaluator->callees, key, Callee);
        *callee = resolve(evaluator, functions, arguments, object, env, name, use);
    }
    return *callee;
}
