// Binds template arguments to parameters, spreads out packs, and chooses among specialisations.
//
// A specialisation's arguments are evaluated with each of its parameters standing for itself, which
// gives a pattern. Matching that deduces the parameters. Then the arguments are evaluated again
// with what was deduced, which settles enable_if and the other parts that deduce nothing.
#include "host/cuda/arithmetic.h"
#include "host/cuda/eval/evaluator.h"

enum { MOST_CANDIDATES = 16 };

const Env *namespace_env(Evaluator *evaluator, const Members *members)
{
    if (!members->env)
        ((Members *)members)->env = env_enter(
            evaluator->arena, members->parent ? namespace_env(evaluator, members->parent) : NULL,
            members, NULL);
    return members->env;
}

Answer term_truth(Evaluator *evaluator, Term term)
{
    if (term.kind == TERM_INVALID)
        return NO;
    term = evaluator->convert(evaluator, term, type_scalar(&evaluator->types, BOOL_TYPE));
    return term.is_known ? answer_of(term.number) : MAYBE;
}

// The pack that the token names, unless an inner ... or sizeof... takes care of it.
static const Env *find_pack(const Evaluator *evaluator, const Env *env, uint32_t at)
{
    const CToken *token = &evaluator->tokens[at];
    if (token->word != WORD_IDENTIFIER ||
        (token[-1].word == '(' && token[-2].word == WORD_ELLIPSIS))
        return NULL;
    for (; env && env->has_packs; env = env->parent)
        if (env->name == token->name)
            return env->is_pack ? env : NULL;
    return NULL;
}

// Whether the token is in an item that a ... of its own follows, as `a` is in f<B>(g(a)...).
static bool is_spread_within(const Evaluator *evaluator, TokenRange range, uint32_t at)
{
    bool is_in_item = true;
    for (at++; at < range.end;) {
        const CToken *token = &evaluator->tokens[at];
        if (token->word == WORD_ELLIPSIS && token[-1].word != WORD_SIZEOF &&
            token[1].word != WORD_IDENTIFIER && at + 1 < range.end && is_in_item)
            return true;
        if (strchr(",)}]>", token->word) || token->word == WORD_SHIFT_RIGHT)
            is_in_item = token->word != ',';
        at = token->word == '<' ? MAX(skip_angles(evaluator->unit, at, range.end), at + 1)
                                : skip_token(evaluator->unit, at);
    }
    return false;
}

int pack_length(const Evaluator *evaluator, const Env *env, TokenRange range)
{
    int length = -1;
    for (uint32_t at = range.start; at < range.end; at++) {
        const Env *pack = find_pack(evaluator, env, at);
        if (!pack || is_spread_within(evaluator, range, at))
            continue;
        const Term *items = &pack->variable->value;
        if (items->kind != TERM_PACK || (length >= 0 && length != (int)items->items->count))
            return -1;
        length = (int)items->items->count;
    }
    return length;
}

const Env *pack_select(Evaluator *evaluator, const Env *env, TokenRange range, uint32_t index)
{
    for (uint32_t at = range.start; at < range.end; at++) {
        const Env *pack = find_pack(evaluator, env, at);
        if (pack && !is_spread_within(evaluator, range, at))
            env = env_bind(evaluator->arena, env, pack->name,
                           pack->variable->value.items->items[index], false);
    }
    return env;
}

// Whether that item of the packs stands for many, as it may in a pattern.
static bool is_expansion(const Evaluator *evaluator, const Env *env, TokenRange range,
                         uint32_t index)
{
    for (uint32_t at = range.start; at < range.end; at++) {
        const Env *pack = find_pack(evaluator, env, at);
        const Term *term = pack ? &pack->variable->value : NULL;
        if (term && term->kind == TERM_PACK && index < term->items->count &&
            term->items->items[index].is_expansion)
            return true;
    }
    return false;
}

Terms list_evaluate(Evaluator *evaluator, const Env *env, TokenRange list)
{
    Terms terms = terms_create(evaluator->arena, count_items(evaluator->unit, list));
    for (uint32_t at = list.start, comma; at < list.end; at = comma + 1) {
        comma = find_comma(evaluator->unit, at, list.end);
        bool is_spread = evaluator->tokens[comma - 1].word == WORD_ELLIPSIS;
        TokenRange item = {at, comma - is_spread};
        int count = is_spread ? pack_length(evaluator, env, item) : 1;
        terms.is_open |= count < 0;
        for (int i = 0; i < count; i++) {
            Term term = evaluator->evaluate(
                evaluator, is_spread ? pack_select(evaluator, env, item, (uint32_t)i) : env, item);
            term.is_expansion = is_spread && is_expansion(evaluator, env, item, (uint32_t)i);
            VECTOR_PUSH(evaluator->arena, &terms, term);
        }
    }
    return terms;
}

static Term pack_of(Evaluator *evaluator, Term *items, uint32_t count)
{
    Terms pack = {items, count, count};
    return (Term){TERM_PACK, .items = arena_copy(evaluator->arena, &pack, sizeof pack)};
}

const Env *template_pattern_env(Evaluator *evaluator, Decl *decl, const Env *outer)
{
    index_formals(&evaluator->index, decl);
    for (uint32_t i = 0; i < decl->template_formals.count; i++) {
        const Formal *formal = &decl->template_formals.items[i];
        Term term = term_of_type(
            type_intern(&evaluator->types, (Type){TYPE_PARAMETER, .number = i, .decl = decl}));
        term.is_expansion = formal->is_pack;
        if (formal->is_pack)
            term = pack_of(evaluator, arena_copy(evaluator->arena, &term, sizeof term), 1);
        outer = env_bind(evaluator->arena, outer, formal->name, term, formal->is_pack);
    }
    return outer;
}

const Env *template_env(Evaluator *evaluator, const Formals *formals, const Env *outer,
                        const Terms *arguments)
{
    for (uint32_t i = 0; i < formals->count; i++)
        outer = env_bind(evaluator->arena, outer, formals->items[i].name,
                         i < arguments->count ? arguments->items[i] : (Term){0},
                         formals->items[i].is_pack);
    return outer;
}

bool template_give(Evaluator *evaluator, Deduction *deduction, const Terms *given)
{
    const Formals *formals = &deduction->decl->template_formals;
    for (uint32_t i = 0; i < given->count; i++) {
        if (i == formals->count)
            return false;
        deduction->is_set[deduction->given++] = true;
        if (formals->items[i].is_pack) {
            deduction->slots[i] = pack_of(evaluator, given->items + i, given->count - i);
            break;
        }
        deduction->slots[i] = given->items[i];
    }
    return true;
}

// What precedes the parameter's name: a type, a concept, or nothing for a plain type parameter.
static Term parameter_kind(Evaluator *evaluator, const Env *env, const Formal *formal,
                           bool *wants_type)
{
    const CToken *first = &evaluator->tokens[formal->tokens.start];
    TokenRange range = {formal->tokens.start,
                        formal->tokens.end - (formal->name != NULL) - formal->is_pack};
    *wants_type = first->word == WORD_TEMPLATE ||
                  (range.end == range.start + 1 &&
                   (first->word == WORD_CLASS || first->word == WORD_QUALIFIER));
    return *wants_type ? (Term){0} : evaluator->evaluate(evaluator, env, range);
}

static Answer test_concept(Evaluator *evaluator, Term concept, Term *argument)
{
    if (concept.decl->kind != DECL_CONCEPT || argument->kind != TERM_TYPE ||
        argument->type->is_pattern)
        return MAYBE;
    Terms arguments = {0};
    VECTOR_PUSH(evaluator->arena, &arguments, *argument);
    for (uint32_t i = 0; concept.items && i < concept.items->count; i++)
        VECTOR_PUSH(evaluator->arena, &arguments, concept.items->items[i]);
    index_formals(&evaluator->index, concept.decl);
    const Env *env =
        template_env(evaluator, &concept.decl->template_formals, concept.env, &arguments);
    return term_truth(evaluator, evaluator->evaluate(evaluator, env, concept.decl->value));
}

// Leaves of the argument only what counts in a template, so that equal ones have equal keys.
static Answer admit_argument(Evaluator *evaluator, Term kind, bool wants_type, Term *argument)
{
    if (argument->kind == TERM_PACK) {
        Terms items = *argument->items;
        VECTOR_UNSHARE(evaluator->arena, &items);
        *argument = pack_of(evaluator, items.items, items.count);
        Answer all = YES;
        VECTOR_EACH (Term, item, &items) {
            Answer each = admit_argument(evaluator, kind, wants_type, item);
            all = MIN(all, each);
        }
        return all;
    }
    if (argument->kind == TERM_INVALID || kind.kind == TERM_INVALID)
        return NO;
    if (kind.kind == TERM_TEMPLATE)
        return argument->kind == TERM_VALUE ? NO : test_concept(evaluator, kind, argument);
    if (argument->kind == TERM_VALUE) {
        Term value = type_is(kind.type, TYPE_AUTO) || !kind.type || kind.type->is_pattern
                         ? *argument
                         : evaluator->convert(evaluator, *argument, kind.type);
        *argument = (Term){TERM_VALUE,
                           .is_known = value.is_known,
                           .type = type_unqualified(value.type),
                           .number = value.is_known ? value.number : 0,
                           .text = value.text,
                           .items = type_is(value.type, TYPE_CLASS) ? value.items : NULL,
                           .is_expansion = argument->is_expansion};
        return wants_type ? NO : kind.type ? YES : MAYBE;
    }
    if (argument->kind == TERM_TYPE && kind.kind == TERM_TYPE && !argument->type->is_pattern)
        return NO;
    return wants_type || kind.type ? YES : MAYBE;
}

// Any declaration of the template may give the default.
static Term default_argument(Evaluator *evaluator, const Deduction *deduction, const Env *outer,
                             uint32_t index)
{
    LIST_EACH (Decl, decl, deduction->decl) {
        index_formals(&evaluator->index, decl);
        const Formals *formals = &decl->template_formals;
        if (!decl->has_arguments && index < formals->count &&
            !range_is_empty(formals->items[index].initial)) {
            const Env *env = template_env(evaluator, &(Formals){formals->items, index}, outer,
                                          &(Terms){deduction->slots, index});
            return evaluator->evaluate(evaluator, env, formals->items[index].initial);
        }
        if (deduction->decl->kind == DECL_FUNCTION || deduction->decl->has_arguments)
            break;
    }
    return (Term){TERM_INVALID};
}

static Answer test_requires_clause(Evaluator *evaluator, const Decl *decl, const Env *env)
{
    return range_is_empty(decl->constraint)
               ? YES
               : term_truth(evaluator, evaluator->evaluate(evaluator, env, decl->constraint));
}

Answer template_complete(Evaluator *evaluator, Deduction *deduction, const Env *outer, Answer fit,
                         const Env **env)
{
    const Formals *formals = &deduction->decl->template_formals;
    bool may_be_deduced = fit == MAYBE;
    *env = outer;
    for (uint32_t i = 0; i < formals->count && fit; i++) {
        const Formal *formal = &formals->items[i];
        Term *slot = &deduction->slots[i];
        bool is_named_default = !range_is_empty(formal->initial);
        if (!deduction->is_set[i] && (!may_be_deduced || (is_named_default && !formal->name))) {
            *slot = formal->is_pack ? pack_of(evaluator, NULL, 0)
                                    : default_argument(evaluator, deduction, outer, i);
            // An unknown default may be an enable_if that fails.
            fit = MIN(fit, slot->kind == TERM_UNKNOWN ? MAYBE : YES);
        }
        bool wants_type;
        Term kind = parameter_kind(evaluator, *env, formal, &wants_type);
        Answer admitted = admit_argument(evaluator, kind, wants_type, slot);
        fit = MIN(fit, admitted);
        *env = env_bind(evaluator->arena, *env, formal->name, *slot, formal->is_pack);
    }
    Answer holds = fit ? test_requires_clause(evaluator, deduction->decl, *env) : NO;
    return MIN(fit, holds);
}

// The specialisation's arguments as the primary template would take them.
static Term specialised_arguments(Evaluator *evaluator, Decl *primary, const Env *outer, Decl *decl,
                                  const Env *env)
{
    Terms given = list_evaluate(evaluator, env, decl->arguments);
    Deduction deduction = deduction_create(evaluator->arena, primary);
    if (given.is_open || !template_give(evaluator, &deduction, &given))
        return (Term){0};
    if (!template_complete(evaluator, &deduction, outer, YES, &env))
        return (Term){TERM_INVALID};
    return pack_of(evaluator, deduction.slots, primary->template_formals.count);
}

static const Env *home_env(Evaluator *evaluator, const Decl *decl, const Env *outer)
{
    return decl->home->is_namespace ? namespace_env(evaluator, decl->home) : outer;
}

static const Term *pattern_of(Evaluator *evaluator, Decl *primary, const Env *outer, Decl *decl)
{
    uint64_t key = key_with_number((uintptr_t)decl, (uintptr_t)outer);
    Term *pattern = map_find(&evaluator->patterns, key);
    if (!pattern) {
        pattern = MAP_OBTAIN(evaluator->arena, &evaluator->patterns, key, Term);
        const Env *env = template_pattern_env(evaluator, decl, home_env(evaluator, decl, outer));
        *pattern = specialised_arguments(evaluator, primary, outer, decl, env);
    }
    return pattern;
}

static Answer try_specialisation(Evaluator *evaluator, Decl *primary, const Env *outer, Decl *decl,
                                 const Terms *arguments, const Env **env)
{
    const Term *pattern = pattern_of(evaluator, primary, outer, decl);
    if (pattern->kind != TERM_PACK)
        return MAYBE;
    *env = home_env(evaluator, decl, outer);
    if (!decl->template_formals.count)
        return terms_match(pattern->items, arguments, NULL);
    Deduction deduction = deduction_create(evaluator->arena, decl);
    Answer fit = terms_match(pattern->items, arguments, &deduction);
    if (!fit)
        return NO;
    // A parameter that nothing deduces stands in a part of the pattern that was not understood.
    for (uint32_t i = 0; i < decl->template_formals.count; i++)
        fit = deduction.is_set[i] ? fit : MAYBE;
    if (!(fit = template_complete(evaluator, &deduction, *env, fit, env)))
        return NO;
    Term actual = specialised_arguments(evaluator, primary, outer, decl, *env);
    if (actual.kind != TERM_PACK)
        return actual.kind == TERM_INVALID ? NO : MAYBE;
    for (uint32_t i = 0; i < arguments->count && fit; i++) {
        // What is unknown in an argument would differ from the parameter that it was bound to.
        const Term *part = &pattern->items->items[i];
        Answer same =
            term_is_pattern(part) && !term_is_vague(part) && term_is_vague(&arguments->items[i])
                ? YES
                : term_match(&actual.items->items[i], &arguments->items[i], NULL);
        fit = MIN(fit, same);
    }
    return fit;
}

// Whether all that `special` takes is taken by `general`.
static bool is_covered(Evaluator *evaluator, Decl *primary, const Env *outer, Decl *special,
                       Decl *general)
{
    Deduction deduction = deduction_create(evaluator->arena, general);
    return terms_match(pattern_of(evaluator, primary, outer, general)->items,
                       pattern_of(evaluator, primary, outer, special)->items, &deduction) != NO;
}

Decl *template_select(Evaluator *evaluator, Decl *primary, const Env *outer, const Terms *arguments,
                      const Env **env)
{
    struct {
        Decl *decl;
        const Env *env;
        Answer fit;
    } found[MOST_CANDIDATES];
    uint32_t count = 0;
    Decl *general = primary;
    LIST_EACH (Decl, decl, primary) {
        bool is_defined =
            decl->has_body || (decl->kind == DECL_VARIABLE && !range_is_empty(decl->value));
        if (decl->kind != primary->kind || !is_defined)
            continue;
        if (!decl->has_arguments) {
            general = decl;
            continue;
        }
        if (count == MOST_CANDIDATES || !evaluator_enter(evaluator))
            return NULL;
        found[count].decl = decl;
        found[count].fit =
            try_specialisation(evaluator, primary, outer, decl, arguments, &found[count].env);
        evaluator_leave(evaluator);
        if (found[count].fit == YES && !decl->template_formals.count)
            return *env = found[count].env, decl;
        if (found[count].fit && pattern_of(evaluator, primary, outer, decl)->kind != TERM_PACK)
            return NULL;
        count += found[count].fit != NO;
    }
    for (uint32_t i = 0; i < count; i++) {
        bool is_best = found[i].fit == YES;
        for (uint32_t j = 0; j < count && is_best; j++)
            is_best =
                i == j || (is_covered(evaluator, primary, outer, found[i].decl, found[j].decl) &&
                           !is_covered(evaluator, primary, outer, found[j].decl, found[i].decl));
        if (is_best)
            return *env = found[i].env, found[i].decl;
    }
    index_formals(&evaluator->index, general);
    *env = template_env(evaluator, &general->template_formals, home_env(evaluator, general, outer),
                        arguments);
    return count ? NULL : general;
}
