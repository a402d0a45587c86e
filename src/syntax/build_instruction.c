// Builds instructions and their operands.
#include "syntax/build.h"

OpcodeText build_opcode(Slice text, Span span)
{
    return (OpcodeText){.text = text, .span = span, .attached_length = (uint32_t)text.length};
}

OpcodeText build_modifier(Parser *parser, OpcodeText opcode, Slice modifier, Span span)
{
    size_t length = opcode.text.length + modifier.length;
    char *joined = (char *)opcode.text.bytes;
    if (length > opcode.capacity) {
        opcode.capacity = (uint32_t)MIN(2 * length, UINT32_MAX);
        joined = memcpy(arena_allocate(parser->tree, opcode.capacity), joined, opcode.text.length);
    }
    memcpy(joined + opcode.text.length, modifier.bytes, modifier.length);
    opcode.text = (Slice){joined, length};
    opcode.span.end = span.end;
    return opcode;
}

Node *build_instruction(Parser *parser, OpcodeText opcode, OperandList operands, Span span)
{
    Node *node = build_node(parser, NODE_INSTRUCTION, span);
    node->instruction = (Instruction){.span = span,
                                      .opcode = names_intern(parser->names, opcode.text),
                                      .opcode_span = opcode.span,
                                      .attached_length = opcode.attached_length,
                                      .operand_count = operands.count,
                                      .operands = operands.first};
    return node;
}

Node *build_guarded(Operand *guard, Node *instruction, Span span)
{
    instruction->span = instruction->instruction.span = span;
    instruction->instruction.guard = guard;
    return instruction;
}

Operand *build_name_operand(Parser *parser, Identifier name)
{
    Operand *operand = build_operand(parser, OPERAND_NAME, name.span);
    operand->name = name.name;
    return operand;
}

Operand *build_dotted_operand(Parser *parser, Slice text, Span span)
{
    Slice selector = text, name = slice_split(&selector, '.');
    if (memchr(selector.bytes, '.', selector.length))
        diag_report(&parser->faults, RULE_SYNTAX, span,
                    "an operand takes one selector, such as .x, but %.*s has more",
                    SLICE_ARGS(text));
    else if (slice_is(selector, "unified"))
        diag_report(&parser->faults, RULE_SYNTAX, span,
                    ".unified follows an address in brackets, as in [%.*s].unified",
                    SLICE_ARGS(name));
    Operand *operand = build_name_operand(parser, build_identifier(parser, name, span));
    operand->selector = names_intern(parser->names, selector);
    return operand;
}

Operand *build_selector(Parser *parser, Operand *operand, Slice selector, Span span)
{
    operand->selector = names_intern(parser->names, without_dot(selector));
    operand->span.end = span.end;
    return operand;
}

Operand *build_prefixed(Operand *operand, unsigned flag, Span span)
{
    operand->flags |= flag;
    operand->span = span;
    return operand;
}

Operand *build_immediate(Parser *parser, Constant value, Span span)
{
    Operand *operand = build_operand(parser, value.kind, span);
    if (value.kind == OPERAND_INTEGER)
        operand->integer = (int64_t)value.bits;
    else
        operand->real = value.real;
    operand->flags =
        (value.is_unsigned ? OPERAND_UNSIGNED : 0) | (value.is_unknown ? OPERAND_UNKNOWN : 0);
    return operand;
}

Operand *build_index(Parser *parser, Constant value, Span span)
{
    return build_immediate(parser, constant_require_integer(parser, value, span, "an address"),
                           span);
}

Operand *build_offset(Parser *parser, Operand *base, Constant offset, Span span)
{
    offset = constant_require_integer(parser, offset, span, "an offset");
    base->kind = OPERAND_OFFSET;
    base->flags |= offset.is_unknown ? OPERAND_UNKNOWN : 0;
    base->integer = (int64_t)offset.bits;
    base->span.end = span.end;
    return base;
}

Operand *build_element(Operand *array, Operand *index, Span span)
{
    array->kind = OPERAND_ELEMENT;
    array->items = index;
    array->item_count = 1;
    array->span = span;
    return array;
}

Operand *build_group(Parser *parser, OperandKind kind, OperandList items, Span span)
{
    Operand *group = build_operand(parser, kind, span);
    group->items = items.first;
    group->item_count = items.count;
    return group;
}

OperandList build_argument_list(Parser *parser, OperandList items, Span span)
{
    return operands_of(build_group(parser, OPERAND_LIST, items, span));
}

OperandList build_pair(Parser *parser, Operand *first, Operand *second)
{
    if (first->kind == OPERAND_SINK && second->kind == OPERAND_SINK)
        diag_report(&parser->faults, RULE_SYNTAX, span_join(first->span, second->span),
                    "'_' may discard one of the two results, but not both");
    second->flags |= OPERAND_PIPED;
    return operands_add(operands_of(first), second);
}

OperandList build_late_pair(Parser *parser, OperandList operands, OperandList pair)
{
    diag_report(&parser->faults, RULE_SYNTAX, span_join(pair.first->span, pair.last->span),
                "'|' joins two results, so only the first operand may have it, not operand %u",
                operands.count + 1);
    return operands_join(operands, pair);
}

OperandList build_late_sink(Parser *parser, OperandList operands, Operand *sink)
{
    diag_report(&parser->faults, RULE_SYNTAX, sink->span,
                "'_' discards a result, but this operand is an input and needs a value");
    return operands_add(operands, sink);
}
