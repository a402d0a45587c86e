// Applies C++'s operators to terms. On a class, an operator is a call.
#include "host/cuda/arithmetic.h"
#include "host/cuda/eval/evaluator.h"

enum { INT_SIZE = 4 };

static CValue cvalue_of(const Term *term)
{
    const Type *type = type_unqualified(term->type);
    bool is_number =
        term->kind == TERM_VALUE && type && (type->kind == TYPE_SCALAR || type->kind == TYPE_ENUM);
    return is_number ? (CValue){type->scalar, term->is_known, .value = term->number} : (CValue){0};
}

static Term term_of(Evaluator *evaluator, CValue value, const Term *left, const Term *right)
{
    Term term = {TERM_VALUE, .is_known = value.is_known,
                 .type = type_scalar(&evaluator->types, value.type), .number = value.value};
    // The second integer of a size outranks the first.
    const Term *operands[] = {left, right};
    for (size_t i = 0; i < COUNT_OF(operands); i++) {
        const Type *type = type_unqualified(operands[i]->type);
        if (term.type && type_is(type, TYPE_SCALAR) && type->number &&
            value.type.kind == CTYPE_INTEGER && value.type.size == type->scalar.size)
            term.type = type_intern(&evaluator->types, (Type){TYPE_SCALAR, value.type, 1});
    }
    return term;
}

static bool is_object(const Term *term)
{
    return term->kind == TERM_VALUE && type_is(term->type, TYPE_CLASS);
}

// Returns false if no function is known for it, so that a class may convert to a number instead.
static bool call_operator(Parser *parser, uint32_t token, Term *operands, uint32_t count,
                          Term *result)
{
    Evaluator *evaluator = parser->evaluator;
    const Name *name = evaluator->tokens[token].name;
    for (uint32_t i = 0; i < count; i++)
        if (operands[i].type && operands[i].type->is_pattern)
            return true;
    Terms all = {arena_copy(evaluator->arena, operands, count * sizeof *operands), count},
          rest = {all.items + 1, count - 1};
    Term member = is_object(operands) ? lookup_member(evaluator, term_of_type(operands->type), name)
                                      : (Term){TERM_INVALID};
    Callee own =
        member.kind == TERM_FUNCTIONS
            ? overload_resolve(evaluator, member, &rest, operands->type, parser->env, NULL, token)
            : (Callee){.is_invalid = member.kind != TERM_UNKNOWN};
    bool has_member = !own.is_invalid;
    bool may_be_free = !strchr("[=", evaluator->tokens[token].word);
    Term free = may_be_free ? lookup_name(evaluator, parser->env, name, token) : (Term){0};
    if (free.kind == TERM_FUNCTIONS && free.env->type)
        free = (Term){0};
    Callee other = may_be_free
                       ? overload_resolve(evaluator, free, &all, NULL, parser->env, name, token)
                       : (Callee){.is_invalid = true};
    bool has_free = !other.is_invalid && !(own.is_certain_fit && other.converts_first);
    if (has_member && has_free)
        *result = call_function(parser, (Term){0}, &all, NULL, NULL, token);
    else if (has_member)
        *result = call_function(parser, member, &rest, operands, NULL, token);
    else if (has_free)
        *result = call_function(parser, free, &all, NULL, name, token);
    return has_member || has_free;
}

static Term as_number(Evaluator *evaluator, Term term)
{
    Term conversion = is_object(&term) ? lookup_conversions(evaluator, term.type) : (Term){0};
    if (conversion.kind != TERM_FUNCTIONS)
        return is_object(&term) ? (Term){0} : term;
    return term_convert(
        evaluator, term,
        conversion.decl->next
            ? NULL
            : function_result_type(evaluator, conversion.decl, conversion.env).type);
}

static Term dereference(Evaluator *evaluator, Term pointer)
{
    pointer = term_convert(evaluator, pointer, type_decay(&evaluator->types, pointer.type));
    return (Term){TERM_VALUE,
                  .is_runtime = pointer.is_runtime,
                  .is_lvalue = true,
                  .shared = pointer.shared,
                  .address = pointer.address == CADDRESS_GENERIC ? CADDRESS_SHARED_OBJECT
                                                                 : CADDRESS_UNKNOWN,
                  .type = type_is(pointer.type, TYPE_POINTER) ? pointer.type->base : NULL};
}

Term operator_address(Evaluator *evaluator, Term operand)
{
    bool is_shared = operand.address == CADDRESS_SHARED_OBJECT;
    bool is_local = operand.variable && !operand.variable->whole;
    variable_escape(operand.variable);
    return (Term){
        TERM_VALUE, .is_runtime = is_shared || (operand.is_runtime && !operand.fields && !is_local),
        .address = is_shared ? CADDRESS_GENERIC : CADDRESS_UNKNOWN, .shared = operand.shared,
        .type = type_derive(&evaluator->types, TYPE_POINTER, operand.type)};
}

static bool may_convert_to_pointer(Evaluator *evaluator, const Type *class)
{
    Term functions = lookup_conversions(evaluator, class);
    LIST_EACH (const Decl, decl, functions.kind == TERM_FUNCTIONS ? functions.decl : NULL) {
        const Type *result =
            decl->is_template
                ? NULL
                : type_unreferenced(function_result_type(evaluator, decl, functions.env).type);
        if (!decl->is_explicit && !type_is(result, TYPE_SCALAR) && !type_is(result, TYPE_CLASS))
            return true;
    }
    return functions.kind == TERM_UNKNOWN;
}

Term operator_unary(Parser *parser, uint32_t token, Term operand)
{
    Evaluator *evaluator = parser->evaluator;
    uint8_t word = evaluator->tokens[token].word;
    Term result = {0};
    if (operand.kind != TERM_VALUE)
        return (Term){operand.kind == TERM_INVALID ? TERM_INVALID : TERM_UNKNOWN,
                      .is_runtime = operand.is_runtime};
    if (word == '&')
        return operator_address(evaluator, operand);
    if (is_object(&operand) && call_operator(parser, token, &operand, 1, &result))
        return result;
    if (is_object(&operand) && word == '*' && !may_convert_to_pointer(evaluator, operand.type))
        return (Term){parser->frame ? TERM_UNKNOWN : TERM_INVALID};
    if (word == '*' && type_is(operand.type, TYPE_SCALAR))
        return (Term){parser->frame ? TERM_UNKNOWN : TERM_INVALID};
    if (word == '*')
        return dereference(evaluator, operand);
    operand = as_number(evaluator, operand);
    CValue value = cvalue_of(&operand);
    result = term_of(evaluator, cvalue_unary(INT_SIZE, word, value), &operand, &operand);
    result.is_runtime = operand.is_runtime;
    if (operand.may_fold && word == '!')
        result.may_fold = true, result.number = !operand.number;
    return result;
}

// Whether the operand may be a constant that decides the result alone, as in x * 0, x % 1 or x < 0.
static bool may_decide(uint8_t word, const Term *operand, bool is_right)
{
    if (operand->is_runtime || word == '+' || word == '-' || word == '^')
        return false;
    if (!operand->is_known)
        return word == '*' || word == '&';
    if (operand->number)
        return operand->number < 0 || (word == '%' && is_right && operand->number == 1);
    if (word == WORD_EQUAL || word == WORD_NOT_EQUAL || word == '|')
        return false;
    if (word == '<' || word == WORD_GREATER_EQUAL || word == '>' || word == WORD_LESS_EQUAL)
        return is_right == (word == '<' || word == WORD_GREATER_EQUAL);
    return !is_right || word == '*' || word == '&';
}

static Term apply(Evaluator *evaluator, uint8_t word, Term left, Term right)
{
    Types *types = &evaluator->types;
    const Type *first = type_decay(types, left.type), *second = type_decay(types, right.type);
    Term result =
        term_of(evaluator, cvalue_apply(INT_SIZE, word, cvalue_of(&left), cvalue_of(&right)), &left,
                &right);
    bool moves = word == '+' || word == '-';
    if (moves && type_is(first, TYPE_POINTER) && !type_is(second, TYPE_POINTER) &&
        (second || word == '+'))
        result = term_convert(evaluator, left, first);
    else if (word == '+' && type_is(second, TYPE_POINTER))
        result = term_convert(evaluator, right, second);
    else if (word == '+' && left.address != CADDRESS_SHARED_OBJECT && !right.address)
        result.address = left.address, result.shared = left.shared;
    result.text = (TokenRange){0};
    result.items = NULL;
    result.is_runtime = (left.is_runtime || right.is_runtime) && !may_decide(word, &left, false) &&
                        !may_decide(word, &right, true);
    // It may know that an index is never negative, but not that it always is.
    if ((word == '<' || word == WORD_GREATER_EQUAL) && left.is_runtime && right.is_known &&
        !right.number) {
        result.may_fold = true;
        result.number = word == WORD_GREATER_EQUAL;
    }
    return result;
}

Term operator_binary(Parser *parser, uint32_t token, Term left, Term right)
{
    Evaluator *evaluator = parser->evaluator;
    Term result = {0};
    if (left.kind == TERM_INVALID || right.kind == TERM_INVALID)
        return (Term){TERM_INVALID};
    if ((is_object(&left) || is_object(&right)) &&
        call_operator(parser, token, (Term[]){left, right}, 2, &result))
        return result;
    left = as_number(evaluator, left);
    return apply(evaluator, evaluator->tokens[token].word, left, as_number(evaluator, right));
}

static Term store(Parser *parser, Term target, Term value)
{
    value = term_convert(parser->evaluator, value, target.type);
    bool executes = parser->frame && !parser->frame->instance;
    if (executes && target.variable && target.variable->item) {
        parser->frame->has_failed |=
            !variable_set_item(parser->evaluator->arena, target.variable, value);
        return value;
    }
    if (executes && (!target.variable || target.variable->whole))
        parser->frame->has_failed = true;
    if (target.address == CADDRESS_SHARED_OBJECT && parser_is_walking(parser) &&
        parser->frame->reach == YES)
        VECTOR_PUSH(parser->evaluator->arena, &parser->frame->instance->stores, target.shared);
    if (!target.variable || !parser->frame || parser->frame->has_failed)
        return target;
    value.is_lvalue = true;
    value.is_reference = target.is_reference;
    if (executes)
        target.variable->value = value;
    else
        variable_store(parser->evaluator, parser->frame, target.variable, value);
    value = variable_read(target.variable);
    value.variable = target.variable;
    return value;
}

Term operator_assign(Parser *parser, uint32_t token, Term left, Term right)
{
    static const uint8_t SHIFTS[UINT8_MAX + 1] = {
        ['<'] = WORD_SHIFT_LEFT, ['>'] = WORD_SHIFT_RIGHT};
    const CToken *sign = &parser->evaluator->tokens[token];
    Term result = {0};
    if (is_object(&left) && call_operator(parser, token, (Term[]){left, right}, 2, &result)) {
        variable_forget(parser->evaluator, left.variable);
        return result;
    }
    uint8_t word = (uint8_t)sign->name->text[0];
    if (sign->word == WORD_UPDATE)
        right = apply(parser->evaluator, SHIFTS[word] ? SHIFTS[word] : word, left,
                      as_number(parser->evaluator, right));
    return store(parser, left, right);
}

Term operator_step(Parser *parser, uint32_t token, Term operand, bool is_prefix)
{
    Evaluator *evaluator = parser->evaluator;
    Term one = term_integer(&evaluator->types, (CType){CTYPE_INTEGER, INT_SIZE}, 1), result = {0};
    if (is_object(&operand)) {
        call_operator(parser, token, (Term[]){operand, one}, is_prefix ? 1 : 2, &result);
        variable_forget(evaluator, operand.variable);
        return result;
    }
    result = store(parser, operand,
                   apply(evaluator, (uint8_t)evaluator->tokens[token].name->text[0], operand, one));
    return is_prefix ? result : term_convert(evaluator, operand, type_unqualified(operand.type));
}

// In an execution, an item of an aggregate can be assigned to.
static Variable *item_of(const Parser *parser, const Term *aggregate, uint32_t index)
{
    if (!aggregate->variable || !parser->frame || parser->frame->instance)
        return NULL;
    return arena_copy(parser->evaluator->arena,
                      &(Variable){.whole = aggregate->variable, .item = index + 1},
                      sizeof(Variable));
}

Term operator_subscript(Parser *parser, uint32_t token, Term array, Term index)
{
    Evaluator *evaluator = parser->evaluator;
    Term result = {0};
    const Type *inner = array.items ? class_inner_array(evaluator, array.type) : NULL;
    if (inner) {
        // Its braces may be doubled.
        bool is_doubled = array.items->count == 1 && term_is_braced_list(array.items->items) &&
                          !type_is(inner->base, TYPE_CLASS);
        array.variable = is_doubled ? NULL : array.variable;
        array.items = is_doubled ? array.items->items->items : array.items;
        array.type = inner;
    }
    if (is_object(&array))
        return call_operator(parser, token, (Term[]){array, index}, 2, &result) ? result
                                                                                : (Term){0};
    if (array.kind != TERM_VALUE)
        return (Term){.is_runtime = array.is_runtime};
    result = dereference(evaluator, array);
    if (!array.items || !index.is_known || index.number < 0 || index.number >= array.items->count ||
        array.items->is_open ||
        !(type_is(result.type, TYPE_SCALAR) || type_is(result.type, TYPE_ENUM) ||
          class_is_plain(evaluator, result.type)))
        return result;
    Term item = array.items->items[index.number];
    // Braces may have been left out, and an item is then only one field.
    for (uint32_t i = 0; type_is(result.type, TYPE_CLASS) && i <= index.number; i++)
        if (!array.items->items[i].items)
            return result;
    result = term_convert(evaluator, item, result.type);
    result.is_lvalue = true;
    result.variable = item_of(parser, &array, (uint32_t)index.number);
    return result;
}

Term operator_member(Parser *parser, Term object, Term member)
{
    Evaluator *evaluator = parser->evaluator;
    if (member.kind != TERM_VALUE || !member.decl)
        return member.kind ? member : (Term){.is_runtime = object.is_runtime && !object.fields};
    const Members *class = member.decl->home;
    Term field = field_read(&object, &member);
    // A constant aggregate of scalars has the values of its initialiser.
    for (uint32_t i = 0; object.items && !object.items->is_open &&
                         i < MIN(class->fields.count, object.items->count);
         i++) {
        const Class *whole = class_of(evaluator, object.type);
        const Type *type = type_unqualified(
            lookup_member(evaluator, term_of_type(object.type), class->fields.items[i]->name).type);
        if (!whole->decl || whole->bases.count || class->has_unknown_layout ||
            class->has_anonymous_part || whole->decl->is_union || !type || !type->scalar.kind)
            break;
        if (class->fields.items[i] == member.decl) {
            field = term_convert(evaluator, object.items->items[i], member.type);
            field.variable = item_of(parser, &object, i);
        }
    }
    field.decl = NULL;
    field.env = NULL;
    field.is_lvalue = object.is_lvalue || member.is_reference;
    if (member.is_reference)
        return field;
    if (object.variable && parser_is_walking(parser))
        field.variable = variable_part(evaluator->arena, object.variable, member);
    if (object.address == CADDRESS_SHARED_OBJECT)
        field.address = object.address, field.shared = object.shared;
    if (type_is_const(object.type))
        field.type = type_derive(&evaluator->types, TYPE_CONST, field.type);
    return field;
}
