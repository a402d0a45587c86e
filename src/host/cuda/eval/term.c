// Makes types and terms, compares them, and deduces template arguments by matching patterns.
#include "host/cuda/eval/term.h"

#include <inttypes.h>

#include "host/cuda/arithmetic.h"

bool term_is_vague(const Term *term)
{
    for (uint32_t i = 0; term->kind == TERM_PACK && i < term->items->count; i++)
        if (term_is_vague(&term->items->items[i]))
            return true;
    return term->kind <= TERM_INVALID || (term->kind == TERM_VALUE && !term->is_known) ||
           (term->kind == TERM_TYPE && term->type->is_vague) || term->kind == TERM_FUNCTIONS;
}

bool term_is_pattern(const Term *term)
{
    for (uint32_t i = 0; term->kind == TERM_PACK && i < term->items->count; i++)
        if (term_is_pattern(&term->items->items[i]))
            return true;
    return term->kind == TERM_TYPE && term->type->is_pattern;
}

uint64_t term_key(uint64_t key, const Term *term)
{
    key = key_with_number(key, term->kind | term->is_known << 4 | term->is_expansion << 5);
    key = key_with_number(key, (uintptr_t)term->type ^ (uintptr_t)term->decl << 1);
    if (term->is_known || term->text.end)
        key = key_with_number(key, (uint64_t)term->number + term->text.end);
    for (uint32_t i = 0; term->items && i < term->items->count; i++)
        key = term_key(key, &term->items->items[i]);
    return key;
}

const Type *type_intern(Types *types, Type type)
{
    uint64_t key = key_with_number(type.kind | type.scalar.kind << 8 | type.scalar.size << 16 |
                                       type.scalar.is_unsigned << 24,
                                   (uint64_t)type.number);
    key = key_with_number(key, (uintptr_t)type.base ^ (uintptr_t)type.decl);
    key = key_with_number(key, (uintptr_t)type.env);
    VECTOR_EACH (const Term, argument, &type.arguments)
        key = term_key(key, argument);
    void **slot = map_slot(types->arena, &types->by_key, key);
    if (*slot)
        return *slot;
    bool has_base = type.kind >= TYPE_CONST && type.kind <= TYPE_RVALUE_REFERENCE;
    const Type *outer = has_base ? type.base : type.env ? type.env->type : NULL;
    type.is_vague = outer ? outer->is_vague : has_base;
    type.is_pattern = type.kind >= TYPE_PARAMETER || (outer && outer->is_pattern);
    VECTOR_EACH (const Term, argument, &type.arguments) {
        type.is_vague |= term_is_vague(argument);
        type.is_pattern |= term_is_pattern(argument);
    }
    return *slot = arena_copy(types->arena, &type, sizeof type);
}

const Type *type_scalar(Types *types, CType scalar)
{
    return type_is_arithmetic(scalar) ? type_intern(types, (Type){TYPE_SCALAR, scalar}) : NULL;
}

// A const lies outside a volatile, and both lie within an array.
const Type *type_derive(Types *types, TypeKind kind, const Type *base)
{
    bool qualifies = kind == TYPE_CONST || kind == TYPE_VOLATILE;
    if (qualifies && (!base || base->kind == kind || type_is_reference(base)))
        return base;
    if (qualifies && base->kind == TYPE_ARRAY) {
        Type array = *base;
        array.base = type_derive(types, kind, base->base);
        return type_intern(types, array);
    }
    if (kind == TYPE_VOLATILE && base->kind == TYPE_CONST)
        return type_derive(types, TYPE_CONST, type_derive(types, kind, base->base));
    if (type_is_reference(base) && kind != TYPE_POINTER)
        return kind == TYPE_REFERENCE ? type_derive(types, kind, base->base) : base;
    return type_intern(types, (Type){kind, .base = type_unreferenced(base)});
}

const Type *type_unqualified(const Type *type)
{
    while (type && (type->kind == TYPE_CONST || type->kind == TYPE_VOLATILE))
        type = type->base;
    return type;
}

const Type *type_unreferenced(const Type *type)
{
    return type_is_reference(type) ? type->base : type;
}

const Type *type_decay(Types *types, const Type *type)
{
    type = type_unqualified(type_unreferenced(type));
    return type_is(type, TYPE_ARRAY) ? type_derive(types, TYPE_POINTER, type->base) : type;
}

Terms terms_create(Arena *arena, uint32_t capacity)
{
    return (Terms){capacity ? ARENA_NEW_ARRAY(arena, Term, capacity) : NULL, 0, capacity};
}

Term term_integer(Types *types, CType scalar, int64_t number)
{
    return (Term){TERM_VALUE, .is_known = true, .type = type_scalar(types, scalar),
                  .number = number};
}

static const char *spell_scalar(Arena *arena, CType scalar)
{
    if (scalar.kind != CTYPE_INTEGER)
        return scalar.kind == CTYPE_BOOL ? "bool" : scalar.size == 4 ? "float" : "double";
    return string_format(arena, "%sint%d_t", scalar.is_unsigned ? "u" : "", 8 * scalar.size);
}

static const char *spell_type(const CUnit *unit, const Type *type)
{
    static const char *const SUFFIXES[] = {
        [TYPE_CONST] = " const", [TYPE_VOLATILE] = " volatile", [TYPE_POINTER] = " *",
        [TYPE_ARRAY] = "[]",     [TYPE_REFERENCE] = " &",       [TYPE_RVALUE_REFERENCE] = " &&"};
    if (!type || type->kind >= TYPE_AUTO)
        return "?";
    if (type->kind >= TYPE_CONST)
        return string_format(unit->arena, "%s%s", spell_type(unit, type->base),
                             SUFFIXES[type->kind]);
    if (type->kind == TYPE_ENUM || type->kind == TYPE_CLASS)
        return string_format(unit->arena, "%s%s", type->decl->name->text,
                             type->arguments.count ? "<...>" : "");
    return type->kind == TYPE_SCALAR ? spell_scalar(unit->arena, type->scalar)
           : type->kind == TYPE_VOID ? "void"
                                     : "lambda";
}

const char *term_spell(const CUnit *unit, const Term *term)
{
    if (term->kind == TERM_PACK) {
        Text text = {.arena = unit->arena};
        VECTOR_EACH (const Term, item, term->items)
            text_format(&text, "%s%s", text.length ? ", " : "", term_spell(unit, item));
        return text_string(&text);
    }
    if (term->kind == TERM_TYPE)
        return spell_type(unit, term->type);
    if (term->kind == TERM_TEMPLATE)
        return term->decl->name->text;
    if (term->is_known && term->type && term->type->scalar.kind == CTYPE_BOOL)
        return term->number ? "true" : "false";
    return term->is_known ? string_format(unit->arena, "%" PRId64, term->number) : "?";
}

Terms terms_flatten(Arena *arena, Terms terms)
{
    if (!terms.count || VECTOR_LAST(&terms)->kind != TERM_PACK)
        return terms;
    const Terms *pack = terms.items[--terms.count].items;
    VECTOR_UNSHARE(arena, &terms);
    VECTOR_EACH (const Term, item, pack)
        VECTOR_PUSH(arena, &terms, *item);
    return terms;
}

Deduction deduction_create(Arena *arena, Decl *decl)
{
    uint32_t count = decl->template_formals.count;
    return (Deduction){arena, decl, ARENA_NEW_ARRAY(arena, Term, count),
                       ARENA_NEW_ARRAY(arena, bool, count)};
}

static bool is_deduced_by(const Type *type, const Deduction *deduction)
{
    return deduction && type && type->kind == TYPE_PARAMETER && type->decl == deduction->decl;
}

static Answer deduce(Deduction *deduction, const Type *parameter, const Term *actual)
{
    Term *slot = &deduction->slots[parameter->number];
    if (parameter->number < deduction->given)
        return YES;
    Answer answer = deduction->is_set[parameter->number] ? term_match(slot, actual, NULL) : YES;
    if (!deduction->is_set[parameter->number] || slot->kind == TERM_UNKNOWN)
        *slot = *actual;
    slot->is_expansion = false;
    deduction->is_set[parameter->number] = true;
    return answer;
}

// Each pack that the pattern names gets one item for each of the actual ones.
static Answer match_expansion(const Term *pattern, const Terms *actuals, uint32_t first,
                              Deduction *deduction)
{
    if (!deduction || term_is_vague(pattern))
        return MAYBE;
    const Formals *formals = &deduction->decl->template_formals;
    Terms *packs = ARENA_NEW_ARRAY(deduction->arena, Terms, formals->count);
    Deduction each = deduction_create(deduction->arena, deduction->decl);
    each.is_lenient = deduction->is_lenient;
    Answer answer = YES;
    for (uint32_t at = first; at < actuals->count && answer; at++) {
        memset(each.is_set, 0, formals->count);
        Answer fits = term_match(pattern, &actuals->items[at], &each);
        answer = MIN(answer, fits);
        for (uint32_t i = 0; i < formals->count; i++)
            if (each.is_set[i] && formals->items[i].is_pack)
                VECTOR_PUSH(deduction->arena, &packs[i], each.slots[i]);
            else if (each.is_set[i])
                answer = MIN(answer, MAYBE);
    }
    for (uint32_t i = 0; i < formals->count; i++) {
        if (!packs[i].count &&
            !(is_deduced_by(pattern->type, deduction) && pattern->type->number == i))
            continue;
        Term pack = {packs[i].count == actuals->count - first ? TERM_PACK : TERM_UNKNOWN,
                     .items = &packs[i]};
        Answer agrees = deduce(deduction, &(Type){.number = i}, &pack);
        answer = MIN(answer, agrees);
    }
    return answer;
}

Answer terms_match(const Terms *patterns, const Terms *actuals, Deduction *deduction)
{
    Answer answer = YES;
    for (uint32_t i = 0; i < patterns->count && answer; i++) {
        const Term *pattern = &patterns->items[i];
        if (pattern->is_expansion && deduction) {
            Answer rest = match_expansion(pattern, actuals, i, deduction);
            return MIN(answer, rest);
        }
        if (i >= actuals->count || (actuals->items[i].is_expansion && !pattern->is_expansion))
            return NO;
        Answer fits = term_match(pattern, &actuals->items[i], deduction);
        answer = MIN(answer, fits);
    }
    return patterns->count == actuals->count ? answer : NO;
}

// With defaulted parameters in the actual template, compilers differ on whether a shorter list
// fits.
static Answer match_application(const Type *pattern, const Type *actual, Deduction *deduction)
{
    if (actual->kind != TYPE_CLASS || !actual->arguments.count)
        return actual->kind == TYPE_APPLICATION ? MAYBE : NO;
    if (!is_deduced_by(pattern->base, deduction))
        return MAYBE;
    Terms actuals = terms_flatten(deduction->arena, actual->arguments);
    // Whether the kinds of the two templates' parameters agree is followed for types alone.
    Answer answer = deduce(deduction, pattern->base,
                           &(Term){TERM_TEMPLATE, .decl = actual->decl, .env = actual->env});
    VECTOR_EACH (const Term, argument, &actuals)
        answer = argument->kind == TERM_TYPE ? answer : MIN(answer, MAYBE);
    Answer fits = terms_match(&pattern->arguments, &actuals, deduction);
    return !fits && pattern->arguments.count < actuals.count ? MAYBE : MIN(answer, fits);
}

// What a pattern leaves unknown is taken to fit. The caller compares it once all is deduced.
Answer type_match(const Type *pattern, const Type *actual, Deduction *deduction)
{
    if (is_deduced_by(pattern, deduction))
        return deduce(deduction, pattern,
                      &(Term){actual ? TERM_TYPE : TERM_UNKNOWN, .type = actual});
    if (!pattern || !actual)
        return deduction && !pattern ? YES : MAYBE;
    if (!pattern->is_vague && !actual->is_vague && !(deduction && pattern->is_pattern))
        return answer_of(pattern == actual);
    if (pattern->kind == TYPE_APPLICATION)
        return match_application(pattern, actual, deduction);
    bool qualifies = pattern->kind == TYPE_CONST || pattern->kind == TYPE_VOLATILE;
    if (pattern->kind != actual->kind && qualifies && actual->kind == TYPE_ARRAY)
        return MAYBE;
    if (pattern->kind != actual->kind && qualifies && deduction && deduction->is_lenient)
        return type_match(pattern->base, actual, deduction);
    if (pattern->kind != actual->kind || pattern->decl != actual->decl)
        return NO;
    if (pattern->kind == TYPE_POINTER || qualifies || type_is_reference(pattern))
        return type_match(pattern->base, actual->base, deduction);
    Answer rest = pattern->kind == TYPE_ARRAY ? type_match(pattern->base, actual->base, deduction)
                  : pattern->env == actual->env &&
                          !(actual->env && actual->env->type && actual->env->type->is_vague)
                      ? YES
                      : MAYBE;
    bool is_flat =
        deduction && pattern->arguments.count && VECTOR_LAST(&pattern->arguments)->is_expansion;
    Terms actuals =
        is_flat ? terms_flatten(deduction->arena, actual->arguments) : actual->arguments;
    Answer arguments = terms_match(&pattern->arguments, &actuals, deduction);
    return MIN(rest, arguments);
}

Answer term_match(const Term *pattern, const Term *actual, Deduction *deduction)
{
    if (pattern->kind == TERM_TYPE && is_deduced_by(pattern->type, deduction))
        return deduce(deduction, pattern->type, actual);
    if (pattern->kind <= TERM_INVALID || (pattern->kind == TERM_VALUE && !pattern->is_known))
        return deduction ? YES : MAYBE;
    if (actual->kind <= TERM_INVALID || (actual->kind == TERM_VALUE && !actual->is_known))
        return MAYBE;
    if (pattern->kind != actual->kind)
        return NO;
    switch (pattern->kind) {
    case TERM_TYPE:
        return type_match(pattern->type, actual->type, deduction);
    case TERM_VALUE:
        if (pattern->number != actual->number)
            return NO;
        // Under an `auto` parameter, 1 and true differ.
        return pattern->type == actual->type || deduction ? YES : MAYBE;
    case TERM_PACK:
        return terms_match(pattern->items, actual->items, deduction);
    case TERM_TEMPLATE:
        return answer_of(pattern->decl == actual->decl);
    default:
        return MAYBE;
    }
}

const Env *env_bind(Arena *arena, const Env *parent, const Name *name, Term term, bool is_pack)
{
    if (!name)
        return parent;
    Variable *variable =
        arena_copy(arena, &(Variable){term, .is_constant = true}, sizeof *variable);
    Env env = {parent, name, variable, is_pack, .has_packs = is_pack || parent->has_packs};
    return arena_copy(arena, &env, sizeof env);
}

const Env *env_enter(Arena *arena, const Env *parent, const Members *members, const Type *type)
{
    Env env = {parent, .members = members, .type = type, .has_packs = parent && parent->has_packs};
    return arena_copy(arena, &env, sizeof env);
}
