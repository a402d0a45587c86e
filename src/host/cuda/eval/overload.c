// Chooses the function that a call names. The program is taken to compile, so a function is chosen
// if it is the only one that may fit, or if it certainly fits and certainly beats all that may.
#include "host/cuda/eval/evaluator.h"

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
    uint32_t tried;
} Resolution;

// False if a type is invalid. The types of a pack of unknown length are left unknown.
static bool list_parameters(Evaluator *evaluator, Callee *callee, const Env *env,
                            const Terms *arguments)
{
    callee->parameters =
        terms_create(evaluator->arena, MAX(arguments->count, callee->decl->formals.count));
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
    for (uint32_t i = 0; decl->tail.end > decl->tail.start + 1 && i < decl->formals.count &&
                         i < callee->parameters.count;
         i++)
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

// Most candidates fail at once, so the arguments move to the arena only after that.
static bool deduce_candidate(const Resolution *resolution, Candidate *candidate, const Env **env)
{
    enum { FEW_PARAMETERS = 6 };
    Evaluator *evaluator = resolution->evaluator;
    Callee *callee = &candidate->callee;
    uint32_t count = callee->decl->template_formals.count;
    Term slots[FEW_PARAMETERS] = {0};
    Deduction deduction = count > FEW_PARAMETERS ? deduction_create(evaluator->arena, callee->decl)
                                                 : (Deduction){evaluator->arena, callee->decl,
                                                               slots, (bool[FEW_PARAMETERS]){0}};
    if (resolution->given && !template_give(evaluator, &deduction, resolution->given))
        return false;
    candidate->fit = deduce_from_arguments(
        evaluator, &deduction, callee->decl,
        parameter_patterns(evaluator, callee->decl, callee->outer), resolution->arguments);
    if (!candidate->fit || !(candidate->fit = template_complete(
                                 evaluator, &deduction, callee->outer, candidate->fit, env)))
        return false;
    callee->arguments =
        (Terms){arena_copy(evaluator->arena, deduction.slots, count * sizeof(Term)), count};
    callee->scope = *env;
    return true;
}

static void try_candidate(Resolution *resolution, Decl *decl, const Env *outer, bool is_in_doubt)
{
    Evaluator *evaluator = resolution->evaluator;
    const Terms *arguments = resolution->arguments;
    index_formals(&evaluator->index, decl);
    evaluator_charge(evaluator, ++resolution->tried % 8 ? 0 : ITEMS_OF_A_STEP);
    bool is_specialisation = decl->is_template && range_is_empty(decl->header);
    if (is_specialisation || !function_takes(decl, arguments->count) ||
        (resolution->given && !decl->is_template))
        return;
    Candidate candidate = {{decl, outer}, YES, is_in_doubt};
    const Env *env = outer;
    if (decl->is_template && !deduce_candidate(resolution, &candidate, &env))
        return;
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
    bool has_fewer_packs = !function_has_pack(first->decl) && function_has_pack(second->decl) &&
                           second->decl->formals.count > count;
    return is_covered(evaluator, first, second, count) &&
           (has_fewer_packs || !is_covered(evaluator, second, first, count));
}

// Whether argument-dependent lookup leads from the term to that namespace, or to the friends of
// that class. The template arguments of a base do not count.
static Answer is_associated(Evaluator *evaluator, const Term *term, const Members *namespace,
                            bool is_base)
{
    const Type *type = term->type;
    while (type && type->kind >= TYPE_CONST && type->kind <= TYPE_RVALUE_REFERENCE)
        type = type->base;
    if (term->kind != TERM_PACK && (!type || !type->decl || type->is_pattern))
        return type || term->kind == TERM_TEMPLATE ? NO : MAYBE;
    const Env *env = type ? type->env : NULL;
    while (env && !(env->members && env->members->is_namespace))
        env = env->parent;
    const Env *own =
        type && type->decl->name == namespace->class_name ? class_of(evaluator, type)->env : NULL;
    if ((env && env->members == namespace) ||
        (own ? own->members == namespace : type && type->decl->name == namespace->class_name))
        return YES;
    if (!evaluator_enter(evaluator))
        return MAYBE;
    Answer answer = NO;
    const Terms *lists[] = {type ? &type->arguments : term->items,
                            &class_of(evaluator, type)->bases};
    for (size_t i = is_base; i < COUNT_OF(lists); i++) {
        VECTOR_EACH (const Term, part, lists[i]) {
            Answer each = answer == YES || part->kind == TERM_VALUE
                              ? NO
                              : is_associated(evaluator, part, namespace, i > 0);
            answer = MAX(answer, each);
        }
    }
    evaluator_leave(evaluator);
    return answer;
}

// Which instance of its class a friend belongs to is followed only if the arguments have just one.
static void try_friend(Resolution *resolution, Decl *decl)
{
    Evaluator *evaluator = resolution->evaluator;
    const Env *owner = NULL;
    bool is_certain = decl->has_body;
    VECTOR_EACH (const Term, argument, resolution->arguments) {
        const Class *class = class_of(evaluator, argument->type);
        for (int depth = 0; depth < DEEPEST_NESTING && class->env &&
                            class->env->members != decl->home && class->bases.count == 1;
             depth++)
            class = class_of(evaluator, class->bases.items->type);
        const Env *env = class->env;
        if (env && env->members == decl->home) {
            is_certain &= !owner || owner == env;
            owner = env;
        }
    }
    is_certain &= owner != NULL;
    try_candidate(resolution, decl,
                  is_certain ? owner : namespace_env(evaluator, evaluator->index.global),
                  !is_certain);
}

// Adds the functions that a using-declaration names. False if they are not known.
static bool try_used(Resolution *resolution, const Decl *declaration, const Env *env)
{
    Term used =
        declaration->kind == DECL_ALIAS
            ? resolution->evaluator->evaluate(resolution->evaluator, env, declaration->value)
            : (Term){0};
    LIST_EACH (Decl, decl, used.kind == TERM_FUNCTIONS ? used.decl : NULL) {
        if (decl->kind != DECL_FUNCTION)
            return false;
        try_candidate(resolution, decl, used.env, false);
    }
    return used.kind == TERM_FUNCTIONS;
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
        if (decl->is_superseded || (decl->home == found && is_before(evaluator, decl->token, use)))
            continue;
        if (decl->home != last) {
            associated = NO;
            VECTOR_EACH (const Term, argument, resolution->arguments) {
                Answer each = is_associated(evaluator, argument, decl->home, false);
                associated = MAX(associated, each);
            }
            last = decl->home;
        }
        bool is_shown = is_before(evaluator, decl->token, use) && lookup_shows(env, decl->home);
        bool is_hidden = found && found->parent && !lookup_shows(env, found);
        if (!decl->home->is_namespace && associated)
            try_friend(resolution, decl);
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
        if (same) {
            callee->decl = same == YES ? decl : NULL;
            callee->scope = NULL;
        }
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
        if (decl->kind != DECL_FUNCTION && (is_free || !try_used(&resolution, decl, functions.env)))
            return (Callee){0};
        if (decl->kind == DECL_FUNCTION &&
            (!is_free || !name || is_before(evaluator, decl->token, use)))
            try_candidate(&resolution, decl, functions.env, false);
    }
    if (name && is_free)
        try_others(&resolution, &functions, env, name, use);
    bool converts_first = arguments->count > 0;
    VECTOR_EACH (const Candidate, candidate, &resolution.candidates)
        converts_first = converts_first && candidate->ranks[0] == RANK_USER;
    VECTOR_EACH (Candidate, candidate, &resolution.candidates) {
        bool is_best =
            !candidate->is_in_doubt && (candidate->fit == YES || resolution.candidates.count == 1);
        VECTOR_EACH (const Candidate, other, &resolution.candidates)
            is_best = is_best && (other == candidate || beats(&resolution, candidate, other));
        if (!is_best)
            continue;
        Callee callee = candidate->callee;
        callee.converts_first = converts_first;
        callee.is_certain_fit =
            candidate->fit == YES && !memchr(candidate->ranks, RANK_UNKNOWN, arguments->count);
        if (callee.decl->is_template)
            find_specialisation(evaluator, &callee);
        return callee;
    }
    return (Callee){.is_invalid = !resolution.candidates.count, .converts_first = converts_first};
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
