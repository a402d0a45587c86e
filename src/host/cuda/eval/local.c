// Runs the statements that hold no others: declarations, which add names to the scope, and
// expressions.
#include "host/cuda/eval/evaluator.h"

// For the variable that has just been declared, whose initialiser gave the events from `first` on.
static void follow_lifetime(Parser *parser, const TypeSpecifiers *specifiers, const Type *type,
                            uint32_t first, uint32_t name)
{
    Instance *instance = parser->frame->instance;
    if (!type_is(type, TYPE_CLASS)) {
        for (uint32_t i = first; i < instance->events.count; i++)
            instance->events.items[i].result = parser->env->variable;
        return;
    }
    // A constructor may have effects, whether or not anything uses the object.
    variable_note_use(parser->evaluator, parser->frame, parser->env, parser->env->name);
    if (!specifiers->is_shared && !specifiers->is_static)
        call_destructor(parser, type, name);
}

static void declare_variable(Parser *parser, const TypeSpecifiers *specifiers, Term declared,
                             uint32_t name)
{
    Evaluator *evaluator = parser->evaluator;
    Frame *frame = parser->frame;
    const Type *type = declared.kind == TERM_TYPE ? declared.type : NULL;
    bool is_deduced = type_resolve_auto(evaluator, type, &(Term){0}) != type;
    uint32_t first_event = frame->instance ? frame->instance->events.count : 0;
    Variables *outer_sources = frame->sources;
    Variables *sources = frame->sources =
        frame->instance ? ARENA_NEW(evaluator->arena, Variables) : NULL;
    evaluator->open_queries += specifiers->is_constexpr;
    Term initial = {0};
    if (parser_accept(parser, '=')) {
        initial = parse_assignment(parser);
        if (term_is_braced_list(&initial) && type_is(type, TYPE_CLASS))
            initial = call_constructor(parser, type, initial.items, name);
    } else if (parser_peek(parser) == '(' || parser_peek(parser) == '{') {
        Terms arguments = parse_arguments(parser);
        if (specifiers->type.kind == TERM_TEMPLATE)
            type = deduce_class(evaluator, specifiers->type, &arguments);
        initial = (is_deduced || type_is_reference(type)) && arguments.count == 1
                      ? arguments.items[0]
                      : call_constructor(parser, type, &arguments, name);
    } else if (type_is(type, TYPE_CLASS) && !specifiers->is_shared) {
        initial.kind = TERM_VALUE;
        initial.fields = call_constructor(parser, type, &(Terms){0}, name).fields;
    }
    evaluator->open_queries -= specifiers->is_constexpr;
    frame->sources = outer_sources;
    // As in `Tensor t = make_tensor()`, a template's arguments are those of an object of it.
    if (specifiers->type.kind == TERM_TEMPLATE && type_is(initial.type, TYPE_CLASS) &&
        type_unqualified(initial.type)->decl == specifiers->type.decl)
        type = type_unqualified(initial.type);
    type = type_resolve_auto(evaluator, type, &initial);
    Term value = term_convert(evaluator, initial, type_unreferenced(type));
    bool type_is_volatile = type && type->kind == TYPE_VOLATILE;
    bool is_constant = specifiers->is_constexpr || (type_is_const(type) && !value.is_runtime);
    if (type_is_reference(type) && initial.address == CADDRESS_SHARED_OBJECT)
        value.address = initial.address, value.shared = initial.shared;
    Variable *aliased = type_is_reference(type) ? initial.variable : NULL;
    if (frame->instance)
        variable_forget(evaluator, aliased);
    else
        variable_escape(aliased);
    // Its value may be known though its type is not.
    if (!type && is_constant && initial.is_known && is_deduced)
        value = initial;
    if (!is_constant &&
        ((frame->instance && (frame->has_goto || !(value.is_known || value.may_fold))) ||
         specifiers->is_static || type_is_reference(type) || type_is_volatile))
        value = (Term){TERM_VALUE,
                       .is_runtime = value.is_runtime,
                       .type = value.type,
                       .address = value.address,
                       .shared = value.shared,
                       .fields = value.fields};
    if (specifiers->is_shared)
        value = (Term){TERM_VALUE, .is_runtime = true, .type = type,
                       .address = CADDRESS_SHARED_OBJECT, .shared = name};
    if (initial.kind == TERM_FUNCTIONS && is_deduced)
        value = initial;
    value.kind = value.kind == TERM_FUNCTIONS ? value.kind : TERM_VALUE;
    value.type = specifiers->is_constexpr ? type_derive(&evaluator->types, TYPE_CONST, value.type)
                                          : value.type;
    value.is_lvalue = true;
    value.is_reference = type_is_reference(type);
    parser->env =
        env_bind(evaluator->arena, parser->env, evaluator->tokens[name].name, value, false);
    parser->env->variable->is_constant = is_constant || value.address == CADDRESS_SHARED_OBJECT;
    if (frame->instance && !parser->env->variable->is_constant)
        parser->env->variable->whole = aliased;
    parser->env->variable->sources = sources;
    if (frame->instance)
        follow_lifetime(parser, specifiers, type, first_event, name);
}

// The type of a part of a tuple or an aggregate, or NULL.
static const Type *part_type(Evaluator *evaluator, const Type *whole, uint32_t index)
{
    const Names *names = evaluator->unit->names;
    Term std = lookup_name(evaluator, namespace_env(evaluator, evaluator->index.global),
                           names_find(names, slice_of("std")), 0);
    Term given[] = {term_integer(&evaluator->types, (CType){CTYPE_INTEGER, 4}, index),
                    term_of_type(whole)};
    Term element = template_apply(
        evaluator, lookup_member(evaluator, std, names_find(names, slice_of("tuple_element"))),
        &(Terms){arena_copy(evaluator->arena, given, sizeof given), COUNT_OF(given)});
    Term type = lookup_member(evaluator, element, names_find(names, slice_of("type")));
    const Class *class = class_of(evaluator, whole);
    if (type.kind == TERM_INVALID && class->decl && index < class->env->members->fields.count)
        type = lookup_member(evaluator, term_of_type(whole),
                             class->env->members->fields.items[index]->name);
    return type_unreferenced(type.type);
}

// For a structured binding that starts at `start`, or a name in parentheses.
static void bind_parts(Parser *parser, uint32_t start, Term declared)
{
    Evaluator *evaluator = parser->evaluator;
    if (parser_peek(parser) == '(')
        parser->at = skip_token(evaluator->unit, parser->at);
    uint32_t end = parser->at, count = 0;
    Term whole = parser_accept(parser, '=') ? parse_assignment(parser) : (Term){0};
    bool is_copy = type_is(declared.type, TYPE_AUTO) && evaluator->tokens[start].word == '[';
    for (uint32_t at = start; at < end; at++) {
        if (evaluator->tokens[at].word != WORD_IDENTIFIER)
            continue;
        const Type *type =
            is_copy
                ? part_type(evaluator, type_resolve_auto(evaluator, declared.type, &whole), count++)
                : NULL;
        parser->env = env_bind(evaluator->arena, parser->env, evaluator->tokens[at].name,
                               (Term){TERM_VALUE, .is_runtime = whole.is_runtime && !whole.fields,
                                      .is_lvalue = true, .type = type},
                               false);
        parser->env->variable->is_constant = false;
    }
}

// After an unknown name, only the shape tells a declaration from an expression.
static bool starts_declarator(const Parser *parser, const TypeSpecifiers *specifiers)
{
    const CToken *first = &parser->evaluator->tokens[parser->at], *token = first;
    while (token->word == '*' || token->word == '&' || token->word == WORD_AND ||
           token->word == WORD_CONST || token->word == WORD_VOLATILE ||
           token->word == WORD_QUALIFIER)
        token++;
    bool is_wrapped = token->word == '(' && token[1].word == WORD_IDENTIFIER &&
                      token[2].word == ')' && strchr("=;", token[3].word);
    if (specifiers->type.kind == TERM_TYPE)
        return is_wrapped || token->word == WORD_IDENTIFIER || token->word == '[' ||
               (token->word == '(' && (token[1].word == '*' || token[1].word == '&') &&
                token[3].word == ')' && strchr("[(=", token[4].word));
    return token->word == WORD_IDENTIFIER && (token == first || strchr("=;[:", token[1].word));
}

Term run_simple(Parser *parser, TokenRange range)
{
    Evaluator *evaluator = parser->evaluator;
    Parser inner = {evaluator, parser->env, parser->frame, range.start, range.end};
    TypeSpecifiers specifiers = parse_specifiers(&inner);
    if (!specifiers.has_type || !parser_peek(&inner) || !starts_declarator(&inner, &specifiers))
        return parse_range(parser, range);
    do {
        uint32_t name = 0, start = inner.at;
        Term type = parse_declarator(
            &inner, specifiers.type.kind == TERM_TYPE ? specifiers.type : (Term){0}, &name);
        if (name) {
            declare_variable(&inner, &specifiers, type, name);
            continue;
        }
        bind_parts(&inner, start, specifiers.type);
    } while (parser_accept(&inner, ','));
    if (parser_accept(&inner, ':'))
        parse_assignment(&inner);
    if (inner.has_failed || inner.at < inner.end) {
        frame_lose_track(parser->frame);
        variables_forget_changed(evaluator, inner.env, range);
    }
    parser->env = inner.env;
    return inner.env->variable ? inner.env->variable->value : (Term){0};
}

void declare_local(Parser *parser, TokenRange range)
{
    Evaluator *evaluator = parser->evaluator;
    Members *members = map_find(&evaluator->locals, range.start);
    if (!members) {
        members = MAP_OBTAIN(evaluator->arena, &evaluator->locals, range.start, Members);
        const Env *outer = parser->env;
        while (!outer->members || !outer->members->is_namespace)
            outer = outer->parent;
        members->parent = outer->members;
        index_local(&evaluator->index, members, (TokenRange){range.start, range.end + 1});
    }
    variables_forget_changed(evaluator, parser->env, range);
    parser->env = env_enter(evaluator->arena, parser->env, members, NULL);
}
