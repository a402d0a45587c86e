// Works out sizeof and alignof, for the plain layouts: no bit-field, virtual function or attribute
// other than an alignment. The traits that compilers have built in are here too.
#include "host/cuda/eval/evaluator.h"

static const int64_t LARGEST_SIZE = INT32_MAX;

static int64_t round_up(int64_t size, int64_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

// The largest that the tokens ask for, 1 if none, or 0 if an attribute is not understood.
static int64_t asked_alignment(Evaluator *evaluator, const Env *env, TokenRange range)
{
    int64_t alignment = 1;
    for (uint32_t at = range.start; at < range.end; at = skip_token(evaluator->unit, at)) {
        const CToken *token = &evaluator->tokens[at];
        if (token->word == '[' && token[1].word == '[')
            return 0;
        if (token->word != WORD_ATTRIBUTE)
            continue;
        Term asked = evaluator->evaluate(evaluator, env, inside(evaluator->unit, at + 1));
        if (!strstr(token->name->text, "align") || !asked.is_known || asked.number > LARGEST_SIZE)
            return 0;
        alignment = MAX(alignment, asked.number);
    }
    return alignment;
}

static bool add_part(Layout *layout, Layout part, bool is_union)
{
    if (!part.size || !part.alignment)
        return false;
    layout->size = is_union ? MAX(layout->size, part.size)
                            : round_up(layout->size, part.alignment) + part.size;
    layout->alignment = MAX(layout->alignment, part.alignment);
    return layout->size <= LARGEST_SIZE;
}

static Layout class_layout(Evaluator *evaluator, const Type *type)
{
    const Class *class = class_of(evaluator, type);
    if (!class->decl || class->env->members->has_unknown_layout || class->bases.is_open)
        return (Layout){0};
    const Members *members = class->env->members;
    // An attribute after the body, or #pragma pack, may change anything.
    if (evaluator->tokens[class->decl->body.end + 1].word == WORD_ATTRIBUTE ||
        (evaluator->unit->may_pack && !unit_is_library(evaluator->unit, class->decl->token)))
        return (Layout){0};
    Layout layout = {0, asked_alignment(evaluator, class->env, class->decl->specifiers)};
    // Fields may move into the padding of a base, so only one or the other is followed.
    if (!layout.alignment || class->bases.count + (members->fields.count > 0) > 1 ||
        find_word(evaluator->unit, class->decl->specifiers, WORD_IDENTIFIER) <
            class->decl->specifiers.end ||
        (class->bases.count &&
         !add_part(&layout, layout_of(evaluator, class->bases.items->type), false)))
        return (Layout){0};
    VECTOR_EACH (Decl *const, each, &members->parts) {
        Decl *field = *each;
        bool is_anonymous = field->kind == DECL_CLASS;
        Term declared =
            is_anonymous
                ? term_of_type(type_intern(&evaluator->types,
                                           (Type){TYPE_CLASS, .decl = field, .env = class->env}))
                : evaluator->declared_type(evaluator, class->env, field->specifiers,
                                           field->declarator, NULL);
        Layout part =
            type_is_reference(declared.type) ? (Layout){8, 8} : layout_of(evaluator, declared.type);
        int64_t asked = asked_alignment(
            evaluator, class->env, (TokenRange){field->specifiers.start, field->declarator.end});
        part.alignment = MAX(part.alignment, asked);
        if (field->owner || !asked || !add_part(&layout, part, class->decl->is_union))
            return (Layout){0};
    }
    return (Layout){round_up(MAX(layout.size, 1), layout.alignment), layout.alignment};
}

static Answer is_empty(Evaluator *evaluator, const Type *type)
{
    const Class *class = class_of(evaluator, type);
    if (!type_is(type, TYPE_CLASS))
        return type_is(type, TYPE_LAMBDA) ? MAYBE : NO;
    if (!class->decl || class->bases.is_open || class->env->members->has_unknown_layout ||
        !evaluator_enter(evaluator))
        return class->decl && class->env->members->fields.count ? NO : MAYBE;
    Answer answer = answer_of(!class->env->members->fields.count);
    VECTOR_EACH (const Term, base, &class->bases) {
        Answer each = is_empty(evaluator, base->type);
        answer = MIN(answer, each);
    }
    evaluator_leave(evaluator);
    return answer;
}

Answer layout_test_trait(Evaluator *evaluator, Slice name, const Terms *arguments)
{
    VECTOR_EACH (const Term, argument, arguments)
        if (argument->kind != TERM_TYPE)
            return MAYBE;
    const Type *first = arguments->count ? type_unqualified(arguments->items->type) : NULL;
    if (first && slice_is(name, "__is_empty"))
        return is_empty(evaluator, first);
    if (first && slice_is(name, "__is_enum"))
        return answer_of(first->kind == TYPE_ENUM);
    if (first && words_match("__is_signed __is_unsigned", name))
        return answer_of(first->kind == TYPE_SCALAR &&
                         first->scalar.is_unsigned == slice_is(name, "__is_unsigned"));
    if (arguments->count != 2 || !slice_is(name, "__is_base_of"))
        return MAYBE;
    const Type *second = type_unqualified(arguments->items[1].type);
    return first->kind == TYPE_CLASS && second->kind == TYPE_CLASS
               ? class_derives(evaluator, second, first)
               : NO;
}

bool class_is_plain(Evaluator *evaluator, const Type *type)
{
    const Class *class = class_of(evaluator, type);
    const Members *members = class->decl ? class->env->members : NULL;
    if (!members || !members->fields.count || members->has_unknown_layout ||
        members->has_anonymous_part || class->decl->is_union || class->bases.count ||
        class->bases.is_open)
        return false;
    VECTOR_EACH (Decl *const, field, &members->fields) {
        Term member = lookup_member(evaluator, term_of_type(type), (*field)->name);
        if (member.is_reference ||
            !(type_is(member.type, TYPE_SCALAR) || type_is(member.type, TYPE_ENUM)))
            return false;
    }
    return true;
}

const Type *class_inner_array(Evaluator *evaluator, const Type *type)
{
    const Class *class = class_of(evaluator, type);
    const Members *members = class->decl ? class->env->members : NULL;
    if (!members || members->fields.count != 1 || members->constructors ||
        !string_equals(class->decl->name->text, "array"))
        return NULL;
    const Type *field =
        lookup_member(evaluator, term_of_type(type), members->fields.items[0]->name).type;
    return type_is(field, TYPE_ARRAY) ? field : NULL;
}

const Terms *class_complete_items(Evaluator *evaluator, const Class *class, const Terms *given)
{
    Terms items = {0};
    uint32_t taken = 0;
    VECTOR_EACH (Decl *const, field, &class->env->members->fields) {
        uint32_t i = given->designators ? 0 : items.count;
        while (given->designators && i < given->count && given->designators[i] != (*field)->name)
            i++;
        taken += i < given->count;
        Term item = i < given->count ? given->items[i]
                                     : evaluator->evaluate(evaluator, class->env, (*field)->value);
        if (i >= given->count && range_is_empty((*field)->value) &&
            !class->env->members->constructors)
            item = term_integer(&evaluator->types, (CType){CTYPE_INTEGER, 4}, 0);
        VECTOR_PUSH(evaluator->arena, &items, item);
    }
    return taken == given->count && !given->is_open
               ? arena_copy(evaluator->arena, &items, sizeof items)
               : NULL;
}

Layout layout_of(Evaluator *evaluator, const Type *type)
{
    Layout layout = {0};
    type = type_unqualified(type_unreferenced(type));
    if (!type || !evaluator_enter(evaluator))
        return layout;
    if (type->kind == TYPE_SCALAR || type->kind == TYPE_ENUM) {
        layout = (Layout){type->scalar.size, type->scalar.size};
    } else if (type->kind == TYPE_POINTER) {
        layout = (Layout){8, 8};
    } else if (type->kind == TYPE_CLASS) {
        layout = class_layout(evaluator, type);
    } else if (type->kind == TYPE_ARRAY) {
        const Term *length = type->arguments.items;
        layout = layout_of(evaluator, type->base);
        layout.size *= length->is_known && length->number > 0 && length->number <= LARGEST_SIZE
                           ? length->number
                           : 0;
    }
    evaluator_leave(evaluator);
    return layout.size <= LARGEST_SIZE ? layout : (Layout){0};
}
