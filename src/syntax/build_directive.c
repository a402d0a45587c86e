// Builds names, numbers, and the directives that are neither variables nor functions.
#include "syntax/build.h"

// Each label of a range costs memory, and each needs a definition of at least this many bytes.
enum { SHORTEST_LABEL = sizeof "L0:" - 1, SPARE_LABELS = 1 << 16 };

void build_unit(Parser *parser, Node *unit, Span span)
{
    parser->attempt.unit = unit;
    parser->attempt.end = unit ? unit->span.end : span.end;
}

Identifier build_identifier(Parser *parser, Slice text, Span span)
{
    return (Identifier){names_intern(parser->names, text), span};
}

Identifiers build_names(Parser *parser, Identifiers names, Identifier name)
{
    VECTOR_PUSH(parser->tree, &names, name);
    return names;
}

Number build_number(Parser *parser, Slice text, Span span)
{
    return (Number){constant_of_integer(parser, text, span).bits, span};
}

Number build_small_number(Parser *parser, Number number)
{
    if (number.value <= UINT32_MAX)
        return number;
    diag_report(&parser->faults, RULE_CONSTANT_EXPRESSION, number.span,
                "this number needs more than the 32 bits that it may have here");
    return (Number){1, number.span};
}

Numbers build_numbers(Parser *parser, Numbers numbers, Number number)
{
    VECTOR_PUSH(parser->tree, &numbers, number);
    return numbers;
}

Node *build_named(Parser *parser, NodeKind kind, Identifier name, Span span)
{
    return build_targets(parser, kind, name, (Identifiers){0}, span);
}

Node *build_list(Parser *parser, NodeKind kind, Identifiers names, Span span)
{
    return build_targets(parser, kind, (Identifier){0}, names, span);
}

Node *build_targets(Parser *parser, NodeKind kind, Identifier name, Identifiers names, Span span)
{
    Node *node = build_node(parser, kind, span);
    node->name = name;
    node->names = names;
    return node;
}

Identifiers build_label_range(Parser *parser, Identifiers names, Identifier stem, Number count)
{
    uint64_t most = SPARE_LABELS + parser->scanner.source->size / SHORTEST_LABEL;
    if (count.value > most - parser->ranged_labels) {
        diag_report(&parser->faults, RULE_SYNTAX, count.span,
                    "the ranges of labels name more than a file of this size can define");
        return names;
    }
    parser->ranged_labels += count.value;
    for (unsigned i = 0; i < count.value; i++) {
        const char *label = string_format(parser->tree, "%s%u", stem.name->text, i);
        names = build_names(parser, names, build_identifier(parser, slice_of(label), stem.span));
    }
    return names;
}

Node *build_feature(Parser *parser, SyntaxFeature feature, Span span)
{
    parser->attempt.features[feature] = span;
    return NULL;
}

static uint32_t read_decimal(Slice digits)
{
    uint64_t value = 0;
    for (size_t i = 0; i < digits.length; i++)
        value = MIN(value * 10 + (uint64_t)(digits.bytes[i] - '0'), UINT16_MAX);
    return (uint32_t)value;
}

Node *build_dwarf_line(Parser *parser, Span span)
{
    if (parser->place == TOKEN_IN_MODULE)
        return build_feature(parser, SYNTAX_DWARF_LINE, span);
    diag_report(&parser->faults, RULE_SYNTAX, span, "@@DWARF belongs outside functions");
    return NULL;
}

Node *build_annotation(Parser *parser, Slice keyword, Span span)
{
    if (parser->place != TOKEN_IN_MODULE)
        diag_report(&parser->faults, RULE_SYNTAX, span, "%.*s belongs outside functions",
                    SLICE_ARGS(keyword));
    return NULL;
}

Node *build_version(Parser *parser, Slice text, Span span)
{
    while (*text.bytes < '0' || *text.bytes > '9')
        text.bytes++, text.length--;
    Node *node = build_node(parser, NODE_VERSION, span);
    node->version.span =
        (Span){span.end - MIN((uint32_t)text.length, span.end - span.start), span.end};
    node->version.major = read_decimal(slice_split(&text, '.'));
    node->version.minor = read_decimal(text);
    return node;
}

Node *build_address_size(Parser *parser, Number size, Span span)
{
    Node *node = build_node(parser, NODE_ADDRESS_SIZE, span);
    node->number = size;
    return node;
}

Node *build_alias(Parser *parser, Identifier alias, Identifier original, Span span)
{
    Identifiers names = build_names(parser, (Identifiers){0}, alias);
    return build_list(parser, NODE_ALIAS, build_names(parser, names, original), span);
}

// Debug information

Node *build_file(Parser *parser, Number index, Identifier path, Numbers details, Span span)
{
    Node *node = build_node(parser, NODE_FILE, span);
    node->file = ARENA_NEW(parser->tree, FileDirective);
    *node->file = (FileDirective){index, path, details};
    return node;
}

SourceMark build_mark(Number file, Number line, Number column)
{
    return (SourceMark){
        .point = {(uint32_t)file.value, (uint32_t)line.value, (uint32_t)column.value},
        .point_span = span_join(file.span, column.span)};
}

void build_inlining(SourceMark *mark, Identifier function, const SourceMark *caller)
{
    mark->function_name = function;
    mark->caller = caller->point;
    mark->caller_span = caller->point_span;
}

Node *build_loc(Parser *parser, const SourceMark *mark, Span span)
{
    Node *node = build_node(parser, NODE_LOC, span);
    node->mark = *mark;
    return node;
}

Identifier build_section_name(Parser *parser, Slice text, Span span)
{
    if (strchr("0123456789_$", text.bytes[1]))
        diag_report(&parser->faults, RULE_INVALID_NAME, span,
                    "the name of a section needs a letter after its dot");
    return build_identifier(parser, text, span);
}

// 0 if a section cannot hold the type.
static unsigned data_bits(Slice type)
{
    Scalar scalar = scalar_find(without_dot(type));
    return scalar_kind(scalar) == KIND_UNTYPED && scalar != SCALAR_B128 ? scalar_bits(scalar) : 0;
}

Slice build_data_type(Parser *parser, Slice type, Span span)
{
    if (data_bits(type))
        return type;
    Diagnostic *diagnostic = diag_report(
        &parser->faults, RULE_SECTION_DATA, span,
        "data in a section must be .b8, .b16, .b32 or .b64, not %.*s", SLICE_ARGS(type));
    Scalar untyped = scalar_of(KIND_UNTYPED, scalar_bits(scalar_find(without_dot(type))));
    if (untyped != SCALAR_NONE && untyped != SCALAR_B128) {
        const char *word = string_format(parser->tree, ".%s", scalar_name(untyped));
        fix_replace(diag_fix(diagnostic, FIX_SAFE, "write %s", word), span, word);
    }
    return type;
}

Slice build_datum(Parser *parser, Slice type, Number number, bool is_negative)
{
    if (is_negative)
        build_feature(parser, SYNTAX_DATA_NEGATIVE, number.span);
    unsigned bits = data_bits(type);
    if (!bits || bits > 32)
        return type;
    // ptxas looks at only the low 32 bits of a positive number.
    uint32_t highest = UINT32_MAX >> (32 - bits), lowest = 1U << (bits - 1);
    if (is_negative ? !number.value || number.value > lowest : (uint32_t)number.value > highest)
        diag_report(&parser->faults, RULE_SECTION_DATA, number.span,
                    "%s%llu does not fit in %.*s, which holds 0 to %u and -1 to -%u",
                    is_negative ? "-" : "", (unsigned long long)number.value, SLICE_ARGS(type),
                    highest, lowest);
    return type;
}

static void require_address_type(Parser *parser, Slice type, Span span)
{
    if (data_bits(type) < 32)
        diag_report(&parser->faults, RULE_SECTION_DATA, span,
                    "a label in a section needs .b32 or .b64, not %.*s", SLICE_ARGS(type));
}

Node *build_data_label(Parser *parser, Slice type, Span type_span, Identifier label, Span span)
{
    require_address_type(parser, type, type_span);
    return label.span.end < span.end ? build_feature(parser, SYNTAX_DATA_OFFSET, span) : NULL;
}

Node *build_data_difference(Parser *parser, Slice type, Span type_span, Span span)
{
    require_address_type(parser, type, type_span);
    return build_feature(parser, SYNTAX_DATA_DIFFERENCE, span);
}
