// Compiles `args` lines.
#include "isagen/isagen.h"

typedef VECTOR(IsaKind) Kinds;

static const char *const SHAPES[ISA_SHAPE_COUNT] = {
    [ISA_SHAPE_REGISTER] = "reg",      [ISA_SHAPE_WIDE] = "wide",
    [ISA_SHAPE_IMMEDIATE] = "imm",     [ISA_SHAPE_CONSTANT] = "const",
    [ISA_SHAPE_SPECIAL] = "special",   [ISA_SHAPE_VARIABLE] = "variable",
    [ISA_SHAPE_FUNCTION] = "function", [ISA_SHAPE_LABEL] = "label",
    [ISA_SHAPE_TARGETS] = "targets",   [ISA_SHAPE_OPAQUE] = "opaque",
    [ISA_SHAPE_SINK] = "sink",         [ISA_SHAPE_ADDRESS] = "addr",
    [ISA_SHAPE_VECTOR] = "vec",        [ISA_SHAPE_TUPLE] = "tuple",
    [ISA_SHAPE_GROUP] = "group",       [ISA_SHAPE_CALL] = "call",
    [ISA_SHAPE_ANYTHING] = "anything",
};

// In the order of the ISA_FLAG bits.
static const char *const FLAGS[] = {"negate", "wider",   "narrow", "braces",
                                    "strict", "indexed", "quirk",  "element"};

static IsaKind kind_read(Cursor *cursor, Scope *scope);

static IsaRange kinds_emit(Kinds kinds)
{
    uint32_t first = isa.kinds.count;
    VECTOR_EACH (IsaKind, kind, &kinds)
        EMIT(kinds, *kind);
    return SINCE(kinds, first);
}

static IsaExprId from_modifiers(const Cursor *cursor, IsaExprId id)
{
    if (isa_expr(id)->is_per_statement)
        fail(cursor->line, "an operand cannot depend on other operands; use a rule");
    return id;
}

static IsaExprId as_word(const Cursor *cursor, IsaExprId id)
{
    if (!isa_expr(id)->is_word)
        fail(cursor->line, "expected a type or a space, found a number");
    return from_modifiers(cursor, id);
}

static IsaRange intervals_read(Cursor *cursor)
{
    uint32_t first = isa.intervals.count;
    while (!cursor_sees(cursor, ")")) {
        IsaInterval interval = {.low = cursor_take_number(cursor)};
        interval.high = cursor_accept(cursor, "..") ? cursor_take_number(cursor) : interval.low;
        interval.step = cursor_accept(cursor, "/") ? cursor_take_number(cursor) : 1;
        if (interval.high < interval.low || interval.step < 1)
            fail(cursor->line, "a range is empty");
        EMIT(intervals, interval);
    }
    return SINCE(intervals, first);
}

static Scalar opaque_type_read(Cursor *cursor)
{
    const char *name = cursor_take(cursor, TOKEN_WORD);
    Scalar type = scalar_find(slice_of(name));
    if (!type || scalar_kind(type) != KIND_OPAQUE)
        fail(cursor->line, "%s is no opaque type", name);
    return type;
}

// A part whose only kind has a `when` is present for just those modifiers.
static IsaKind part_read(Cursor *cursor, Scope *scope)
{
    IsaKind kind = kind_read(cursor, scope);
    bool is_conditional = kind.shape == ISA_SHAPE_CHOICE && kind.items.count == 1;
    return is_conditional ? isa.kinds.items[kind.items.first] : kind;
}

static void arguments_read(IsaKind *kind, Cursor *cursor, Scope *scope)
{
    Kinds items = {0};
    switch (kind->shape) {
    case ISA_SHAPE_IMMEDIATE:
        kind->intervals = intervals_read(cursor);
        break;
    case ISA_SHAPE_OPAQUE:
        kind->argument = number_emit(opaque_type_read(cursor));
        break;
    case ISA_SHAPE_VECTOR:
        VECTOR_PUSH(isagen_arena, &items, kind_read(cursor, scope));
        if (cursor_accept(cursor, ","))
            kind->argument = from_modifiers(cursor, expression_read(cursor, scope));
        break;
    case ISA_SHAPE_TUPLE:
    case ISA_SHAPE_GROUP:
        do
            VECTOR_PUSH(isagen_arena, &items, part_read(cursor, scope));
        while (cursor_accept(cursor, ","));
        break;
    default:
        if (!cursor_accept(cursor, "any"))
            kind->argument = as_word(cursor, expression_read(cursor, scope));
    }
    kind->items = kinds_emit(items);
}

static void flag_read(IsaKind *kind, Cursor *cursor)
{
    for (size_t bit = 0; bit < COUNT_OF(FLAGS); bit++) {
        if (cursor_accept(cursor, FLAGS[bit])) {
            kind->flags |= 1U << bit;
            return;
        }
    }
    cursor_expect(cursor, "select");
    cursor_expect(cursor, "(");
    Text patterns = {.arena = isagen_arena};
    while (!cursor_accept(cursor, ")"))
        text_format(&patterns, "%s%s", patterns.length ? " " : "",
                    cursor_take(cursor, TOKEN_STRING));
    kind->selectors = text_add(text_string(&patterns));
}

static bool stands_alone(IsaShape shape)
{
    return shape == ISA_SHAPE_FUNCTION || shape == ISA_SHAPE_LABEL || shape == ISA_SHAPE_TARGETS ||
           shape == ISA_SHAPE_SINK || shape == ISA_SHAPE_CALL || shape == ISA_SHAPE_ANYTHING;
}

static IsaKind shape_read(Cursor *cursor, Scope *scope)
{
    IsaKind kind = {.shape = ISA_SHAPE_VALUE};
    for (int shape = 0; shape < ISA_SHAPE_COUNT && kind.shape == ISA_SHAPE_VALUE; shape++)
        if (SHAPES[shape] && cursor_accept(cursor, SHAPES[shape]))
            kind.shape = (uint8_t)shape;
    if (kind.shape == ISA_SHAPE_VALUE) {
        kind.argument = as_word(cursor, term_read(cursor, scope));
    } else if (kind.shape == ISA_SHAPE_IMMEDIATE ? cursor_sees(cursor, "(")
                                                 : !stands_alone(kind.shape)) {
        cursor_expect(cursor, "(");
        arguments_read(&kind, cursor, scope);
        cursor_expect(cursor, ")");
    }
    return kind;
}

static IsaKind suffixes_read(Cursor *cursor, Scope *scope)
{
    IsaKind suffixes = {0};
    for (;;) {
        if (cursor_accept(cursor, "+")) {
            flag_read(&suffixes, cursor);
        } else if (cursor_accept(cursor, "when")) {
            cursor_expect(cursor, "(");
            suffixes.when = from_modifiers(cursor, condition_read(cursor, scope));
            cursor_expect(cursor, ")");
        } else {
            return suffixes;
        }
    }
}

// What follows parentheses applies to each alternative in them.
static void alternatives_read(Kinds *alternatives, Cursor *cursor, Scope *scope)
{
    do {
        uint32_t first = alternatives->count;
        if (cursor_accept(cursor, "(")) {
            alternatives_read(alternatives, cursor, scope);
            cursor_expect(cursor, ")");
        } else {
            VECTOR_PUSH(isagen_arena, alternatives, shape_read(cursor, scope));
        }
        IsaKind suffixes = suffixes_read(cursor, scope);
        for (uint32_t i = first; i < alternatives->count; i++) {
            IsaKind *kind = &alternatives->items[i];
            kind->flags |= suffixes.flags;
            kind->selectors = suffixes.selectors ? suffixes.selectors : kind->selectors;
            kind->when = conjunction_emit(kind->when, suffixes.when);
        }
    } while (cursor_accept(cursor, "or"));
}

static IsaKind kind_read(Cursor *cursor, Scope *scope)
{
    Kinds alternatives = {0};
    alternatives_read(&alternatives, cursor, scope);
    if (alternatives.count == 1 && !alternatives.items[0].when)
        return alternatives.items[0];
    return (IsaKind){.shape = ISA_SHAPE_CHOICE, .items = kinds_emit(alternatives)};
}

static IsaOperand operand_read(Cursor *cursor, Scope *scope)
{
    IsaOperand operand = {0};
    operand.is_read = !cursor_accept(cursor, "out");
    operand.is_written = !operand.is_read || cursor_accept(cursor, "inout");
    const char *name = cursor_take(cursor, TOKEN_WORD);
    cursor_expect(cursor, ":");
    operand.name = text_add(name);
    operand.id = (uint8_t)operand_id(scope, name);
    IsaKind kind = kind_read(cursor, scope);
    operand.kind = isa.kinds.count;
    EMIT(kinds, kind);
    operand.is_optional = cursor_accept(cursor, "?");
    operand.condition = from_modifiers(cursor, optional_condition_read(cursor, scope));
    return operand;
}

IsaRange operands_read(Cursor *cursor, Scope *scope)
{
    uint32_t first = isa.operands.count;
    for (bool is_piped = false; !cursor_at_end(cursor);) {
        IsaOperand operand = operand_read(cursor, scope);
        operand.is_piped = is_piped;
        EMIT(operands, operand);
        is_piped = cursor_accept(cursor, "|");
        if (!is_piped && !cursor_at_end(cursor))
            cursor_expect(cursor, ",");
    }
    return SINCE(operands, first);
}
