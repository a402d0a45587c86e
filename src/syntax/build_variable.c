// Builds declarations of variables, and their initialisers.
#include "syntax/build.h"

Variable *build_variable(Parser *parser)
{
    return ARENA_NEW(parser->tree, Variable);
}

Variable *build_alignment(Variable *variable, Number alignment)
{
    variable->alignment = alignment;
    return variable;
}

Variable *build_attributes(Variable *variable, Attributes attributes)
{
    if (span_is_empty(variable->managed))
        variable->managed = attributes.managed;
    if (span_is_empty(variable->unified))
        variable->unified = attributes.unified;
    return variable;
}

Variable *build_space(Variable *variable, Slice space, Span span)
{
    variable->space = space_find(without_dot(space));
    variable->space_span = span;
    return variable;
}

Variable *build_bank(Parser *parser, Variable *variable, Slice space, Span span, Span end)
{
    if (build_space(variable, space, span)->space == SPACE_CONST)
        build_feature(parser, SYNTAX_CONSTANT_BANK, span_join(span, end));
    else
        diag_report(&parser->faults, RULE_SYNTAX, span_join(span, end),
                    "the size of an array follows its name, not its state space");
    return variable;
}

Variable *build_type(Variable *variable, Slice type, Span span)
{
    variable->type = scalar_find(without_dot(type));
    variable->type_span = span;
    return variable;
}

Variable *build_vector_type(Variable *variable, Slice vector, Span vector_span, Slice type,
                            Span span)
{
    variable->vector_length = (uint8_t)(vector.bytes[vector.length - 1] - '0');
    variable->vector_span = vector_span;
    return build_type(variable, type, span);
}

Variable *build_range(Parser *parser, Identifier name, Number count)
{
    Variable *variable = build_declarator(parser, name, (Numbers){0}, NULL);
    variable->range = count;
    return variable;
}

Numbers build_open_dimension(Parser *parser, Numbers dimensions, Span open, Span close)
{
    if (dimensions.count)
        diag_report(&parser->faults, RULE_SYNTAX, span_join(open, close),
                    "this dimension needs a size; only the first may be left open");
    return build_numbers(parser, dimensions, (Number){0, span_at(open.end)});
}

static Initializer *keep(Parser *parser, const Initializer *initializer)
{
    Initializer *kept = parser->free_initializers;
    if (kept)
        parser->free_initializers = kept->next;
    else
        kept = arena_allocate(parser->tree, sizeof *kept);
    *kept = *initializer;
    return kept;
}

Variable *build_declarator(Parser *parser, Identifier name, Numbers dimensions,
                           const Initializer *initializer)
{
    Variable *variable = build_variable(parser);
    variable->name = name;
    variable->dimensions = dimensions;
    variable->initializer = initializer ? keep(parser, initializer) : NULL;
    return variable;
}

VariableList build_variable_list(VariableList list, Variable *variable)
{
    if (list.last)
        list.last->next = variable;
    return (VariableList){list.first ? list.first : variable, variable};
}

Node *build_variables(Parser *parser, Linkage linkage, Span linkage_span, const Variable *type,
                      VariableList declarators, Span span)
{
    LIST_EACH (Variable, variable, declarators.first) {
        memcpy(variable, type, offsetof(Variable, name));
        variable->span = span;
        variable->linkage = linkage;
        variable->linkage_span = linkage_span;
    }
    Node *node = build_node(parser, NODE_VARIABLES, span);
    node->variables = declarators.first;
    return node;
}

// Initialisers

Initializer build_initial_value(Constant value, Span span)
{
    Initializer initializer = {.kind = INITIALIZER_INTEGER, .repeat = 1, .span = span};
    if (value.kind == OPERAND_INTEGER)
        initializer.integer = (int64_t)value.bits;
    else
        initializer.kind = value.kind == OPERAND_SINGLE ? INITIALIZER_SINGLE : INITIALIZER_DOUBLE;
    return initializer;
}

Initializer build_initial_address(Identifier name)
{
    return (Initializer){.kind = INITIALIZER_ADDRESS, .repeat = 1, .span = name.span, .name = name};
}

Initializer build_initial_offset(Parser *parser, Initializer address, Constant offset, Span span)
{
    address.integer = (int64_t)constant_require_integer(parser, offset, span, "an offset").bits;
    address.has_offset = true;
    address.span.end = span.end;
    return address;
}

Initializer build_generic(Parser *parser, Identifier function, Identifier name, Span span)
{
    if (!string_equals(function.name->text, "generic"))
        diag_help(diag_report(&parser->faults, RULE_SYNTAX, function.span,
                              "only generic() can be applied to an address, not %s()",
                              function.name->text),
                  "the name alone gives the address within its own state space");
    Initializer address = build_initial_address(name);
    address.is_generic = true;
    address.span = span;
    return address;
}

Initializer build_mask(Parser *parser, Number mask, Initializer item, Span span)
{
    return (Initializer){.kind = INITIALIZER_MASK,
                         .repeat = 1,
                         .span = span,
                         .integer = (int64_t)mask.value,
                         .items = keep(parser, &item)};
}

Initializer build_masked_value(Parser *parser, Number mask, Constant value, Span value_span,
                               Span span)
{
    value = constant_require_integer(parser, value, value_span, "a mask");
    return build_mask(parser, mask, build_initial_value(value, value_span), span);
}

Initializer build_initial_list(InitializerList items, Span span)
{
    return (Initializer){.kind = INITIALIZER_LIST, .repeat = 1, .span = span, .items = items.first};
}

// Whether they differ at most in the values of constants and offsets.
static bool are_alike(const Initializer *a, const Initializer *b)
{
    if (a->kind != b->kind || a->kind == INITIALIZER_FIELD || a->name.name != b->name.name ||
        a->is_generic != b->is_generic || a->has_offset != b->has_offset ||
        (a->kind == INITIALIZER_MASK && a->integer != b->integer))
        return false;
    for (a = a->items, b = b->items; a && b; a = a->next, b = b->next)
        if (a->repeat != b->repeat || !are_alike(a, b))
            return false;
    return a == b;
}

static void free_items(Parser *parser, const Initializer *initializer)
{
    for (Initializer *item = initializer->items, *next; item; item = next) {
        next = item->next;
        free_items(parser, item);
        item->next = parser->free_initializers;
        parser->free_initializers = item;
    }
}

InitializerList build_initializers(Parser *parser, InitializerList list, const Initializer *item)
{
    if (list.last && are_alike(list.last, item)) {
        list.last->repeat++;
        free_items(parser, item);
        return list;
    }
    Initializer *kept = keep(parser, item);
    if (list.last)
        list.last->next = kept;
    return (InitializerList){list.first ? list.first : kept, kept};
}

InitializerList build_field(Parser *parser, InitializerList list, Identifier name, Initializer item)
{
    Initializer field = {.kind = INITIALIZER_FIELD,
                         .repeat = 1,
                         .span = span_join(name.span, item.span),
                         .name = name,
                         .items = keep(parser, &item)};
    return build_initializers(parser, list, &field);
}
