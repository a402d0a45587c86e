// Converts a value to a type, as initialising or casting does.
#include "host/cuda/arithmetic.h"
#include "host/cuda/eval/evaluator.h"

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

// Gives the fields of an aggregate their items, as far as no braces can have been left out.
static Term fill_aggregate(Evaluator *evaluator, Term object, const Terms *items)
{
    const Class *class = class_of(evaluator, object.type);
    const Members *members = class->decl ? class->env->members : NULL;
    bool is_plain = class_is_plain(evaluator, object.type);
    if (is_plain && members->constructors)
        return call_constructor(&(Parser){evaluator, class->env}, object.type, items,
                                class->decl->token);
    if (is_plain)
        items = object.items = class_complete_items(evaluator, class, items);
    else if (items->designators || (members && members->constructors))
        items = object.items = NULL;
    if (!members || !items || members->has_unknown_layout || members->has_anonymous_part ||
        class->bases.count || items->is_open || !evaluator_enter(evaluator))
        return object;
    for (uint32_t i = 0; i < MIN(members->fields.count, items->count); i++) {
        Term member =
            lookup_member(evaluator, term_of_type(object.type), members->fields.items[i]->name);
        Term item = items->items[i];
        bool is_whole = term_is_braced_list(&item) ||
                        type_unqualified(item.type) == type_unqualified(member.type);
        if (!member.decl || !member.type ||
            (!is_whole && (type_is(member.type, TYPE_CLASS) || type_is(member.type, TYPE_ARRAY))))
            break;
        if (!member.is_reference)
            item = term_convert(evaluator, item, member.type);
        object = field_write(evaluator->arena, object, &member, &item);
    }
    evaluator_leave(evaluator);
    return object;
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
    if (value.may_fold && to->scalar.kind == CTYPE_BOOL)
        result.may_fold = true, result.number = value.number;
    if (is_number && value.is_known) {
        CValue converted =
            cvalue_convert((CValue){.is_known = true, .value = value.number}, to->scalar);
        result.is_known = converted.is_known;
        result.number = converted.value;
    }
    if (!is_number && (!value.type || type_unqualified(value.type) == to || to->kind == TYPE_ARRAY))
        result.items = value.items;
    if (to->kind == TYPE_CLASS && term_is_braced_list(&value))
        return fill_aggregate(evaluator, result, value.items);
    if (to->kind == TYPE_CLASS && value.fields)
        result.fields = value.fields;
    result.is_runtime &= result.fields == value.fields;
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
