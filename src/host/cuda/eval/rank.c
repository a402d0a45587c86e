// Ranks the conversion from an argument to a parameter, for the choice among overloads.
#include "host/cuda/eval/evaluator.h"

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
        if (decl->is_explicit || !function_takes(decl, 1))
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

Rank rank_argument(Evaluator *evaluator, const Type *parameter, const Term *argument)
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

bool loses_to_built_in(Evaluator *evaluator, const Decl *decl, const Terms *arguments,
                       uint32_t index)
{
    if (evaluator->tokens[decl->token].flags & TOKEN_NAME || arguments->count != 2 || !decl->home ||
        !decl->home->is_namespace)
        return false;
    const Type *own = arguments->items[index].type, *other = arguments->items[1 - index].type;
    Term conversions = lookup_conversions(evaluator, other);
    return (type_is(own, TYPE_SCALAR) || type_is(own, TYPE_POINTER)) &&
           conversions.kind == TERM_FUNCTIONS && !conversions.decl->next &&
           !conversions.decl->is_explicit && !conversions.decl->is_template &&
           type_is(function_result_type(evaluator, conversions.decl, conversions.env).type,
                   TYPE_SCALAR);
}
