// Reads the signature of a function, and deduces template arguments from those of a call.
#include "host/cuda/eval/evaluator.h"

bool is_c_ellipsis(const Formal *formal)
{
    return formal->is_pack && formal->tokens.end == formal->tokens.start + 1;
}

Term parameter_type(Evaluator *evaluator, const Env *env, const Formal *formal)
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

const Terms *parameter_patterns(Evaluator *evaluator, Decl *decl, const Env *outer)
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

Answer deduce_from_arguments(Evaluator *evaluator, Deduction *deduction, const Decl *function,
                             const Terms *patterns, const Terms *arguments)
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
        } else if (i < arguments->count && !term_is_braced_list(&arguments->items[i]) &&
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

bool function_has_pack(const Decl *function)
{
    return function->formals.count && VECTOR_LAST(&function->formals)->is_pack;
}

bool function_takes(const Decl *function, uint32_t count)
{
    uint32_t least = 0, most = function->formals.count;
    VECTOR_EACH (const Formal, formal, &function->formals) {
        least += range_is_empty(formal->initial) && !formal->is_pack;
        most = formal->is_pack ? UINT32_MAX : most;
    }
    return count >= least && count <= most;
}

const Type *deduce_class(Evaluator *evaluator, Term template, const Terms *arguments)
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
        if (constructor->kind == DECL_FUNCTION && !function_takes(constructor, arguments->count))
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
