// The actions of grammar/ptx.y. They allocate from the parser's tree and report to its `faults`.
#ifndef PTXTIDY_SYNTAX_BUILD_H
#define PTXTIDY_SYNTAX_BUILD_H

#include "syntax/parser.h"

// constant.c

typedef struct {
    TokenKind kind;
    const char *text;
} Operator;

Constant constant_of_integer(Parser *parser, Slice text, Span span);
Constant constant_of_single(Slice text);
Constant constant_of_double(Parser *parser, Slice text, Span span);
// Reports a constant of another kind, as `what` needs an integer.
Constant constant_require_integer(Parser *parser, Constant value, Span span, const char *what);
Constant constant_cast(Parser *parser, Slice type, Span type_span, Constant value, Span span);
Constant constant_unary(Parser *parser, Operator sign, Constant value, Span span);
Constant constant_binary(Parser *parser, Constant left, Operator sign, Constant right, Span span);
Constant constant_choice(Parser *parser, Constant condition, Constant yes, Constant no, Span span);

// build_directive.c

void build_unit(Parser *parser, Node *unit, Span span);
Identifier build_identifier(Parser *parser, Slice text, Span span);
Identifiers build_names(Parser *parser, Identifiers names, Identifier name);
Number build_number(Parser *parser, Slice text, Span span);
Number build_small_number(Parser *parser, Number number);
Numbers build_numbers(Parser *parser, Numbers numbers, Number number);
Node *build_named(Parser *parser, NodeKind kind, Identifier name, Span span);
Node *build_list(Parser *parser, NodeKind kind, Identifiers names, Span span);
Node *build_annotation(Parser *parser, Slice keyword, Span span);
Node *build_feature(Parser *parser, SyntaxFeature feature, Span span);
Node *build_dwarf_line(Parser *parser, Span span);
Node *build_version(Parser *parser, Slice text, Span span);
Node *build_address_size(Parser *parser, Number size, Span span);
Node *build_alias(Parser *parser, Identifier alias, Identifier original, Span span);
Node *build_targets(Parser *parser, NodeKind kind, Identifier name, Identifiers names, Span span);
Identifiers build_label_range(Parser *parser, Identifiers names, Identifier stem, Number count);
Node *build_file(Parser *parser, Number index, Identifier path, Numbers details, Span span);
SourceMark build_mark(Number file, Number line, Number column);
void build_inlining(SourceMark *mark, Identifier function, const SourceMark *caller);
Node *build_loc(Parser *parser, const SourceMark *mark, Span span);
Identifier build_section_name(Parser *parser, Slice text, Span span);
Slice build_data_type(Parser *parser, Slice type, Span span);
Slice build_datum(Parser *parser, Slice type, Number number, bool is_negative);
Node *build_data_label(Parser *parser, Slice type, Span type_span, Identifier label, Span span);
Node *build_data_difference(Parser *parser, Slice type, Span type_span, Span span);

static inline Node *build_node(Parser *parser, NodeKind kind, Span span)
{
    Node *node = arena_allocate(parser->tree, sizeof *node);
    *node = (Node){.kind = kind, .span = span};
    return node;
}

// build_variable.c

Variable *build_variable(Parser *parser);
Variable *build_alignment(Variable *variable, Number alignment);
Variable *build_attributes(Variable *variable, Attributes attributes);
Variable *build_space(Variable *variable, Slice space, Span span);
Variable *build_bank(Parser *parser, Variable *variable, Slice space, Span span, Span end);
Variable *build_type(Variable *variable, Slice type, Span span);
Variable *build_vector_type(Variable *variable, Slice vector, Span vector_span, Slice type,
                            Span span);
Variable *build_range(Parser *parser, Identifier name, Number count);
Numbers build_open_dimension(Parser *parser, Numbers dimensions, Span open, Span close);
Variable *build_declarator(Parser *parser, Identifier name, Numbers dimensions,
                           const Initializer *initializer);
VariableList build_variable_list(VariableList list, Variable *variable);
Node *build_variables(Parser *parser, Linkage linkage, Span linkage_span, const Variable *type,
                      VariableList declarators, Span span);
Initializer build_initial_value(Constant value, Span span);
Initializer build_initial_address(Identifier name);
Initializer build_initial_offset(Parser *parser, Initializer address, Constant offset, Span span);
Initializer build_generic(Parser *parser, Identifier function, Identifier name, Span span);
Initializer build_mask(Parser *parser, Number mask, Initializer item, Span span);
Initializer build_masked_value(Parser *parser, Number mask, Constant value, Span value_span,
                               Span span);
Initializer build_initial_list(InitializerList items, Span span);
InitializerList build_initializers(Parser *parser, InitializerList list, const Initializer *item);
InitializerList build_field(Parser *parser, InitializerList list, Identifier name,
                            Initializer item);

// build_function.c

Variable *build_pointer(Parser *parser, Variable *parameter, Span span);
Variable *build_pointer_space(Parser *parser, Variable *parameter, Slice word, Span span);
Variable *build_pointer_type(Parser *parser, Variable *parameter, Slice type, Span span);
Variable *build_pointer_alignment(Parser *parser, Variable *parameter, Number alignment);
Variable *build_parameter(Parser *parser, Variable *parameter, Identifier name, Numbers dimensions,
                          Span span);
Tuning *build_tuning(Parser *parser, Slice keyword, Numbers values, Span span);
Tuning *build_language_name(Parser *parser, Tuning *languages, Identifier name);
Tuning *build_language_code(Parser *parser, Tuning *languages, Number code);
Tuning *build_pragma(Parser *parser, Identifiers strings, Span span);
TuningList build_tuning_list(TuningList list, Tuning *tuning);
Prototype *build_signature(Parser *parser, const VariableList *parameters);
Prototype *build_results(Parser *parser, Prototype *prototype, VariableList results,
                         TuningList tunings);
Function *build_function(Parser *parser, Linkage linkage, Span linkage_span, Span unified,
                         Identifier name, const Prototype *prototype, Span span);
Function *build_kernel(Parser *parser, Linkage linkage, Span linkage_span, Identifier name,
                       Prototype *prototype, TuningList tunings, Span span);
Node *build_prototype(Parser *parser, Function *function, Span span);
Node *build_bare_prototype(Parser *parser, Function *function);
Node *build_despite_semicolon(Parser *parser, Function *function, Span semicolon, Span brace);
Node *build_definition(Parser *parser, Function *function, Span brace);
Node *build_call_prototype(Parser *parser, Identifier name, Prototype *prototype, Span span);

// build_instruction.c

OpcodeText build_opcode(Slice text, Span span);
OpcodeText build_modifier(Parser *parser, OpcodeText opcode, Slice modifier, Span span);
Node *build_instruction(Parser *parser, OpcodeText opcode, OperandList operands, Span span);
Node *build_guarded(Operand *guard, Node *instruction, Span span);
Operand *build_name_operand(Parser *parser, Identifier name);
Operand *build_dotted_operand(Parser *parser, Slice text, Span span);
Operand *build_selector(Parser *parser, Operand *operand, Slice selector, Span span);
Operand *build_prefixed(Operand *operand, unsigned flag, Span span);
Operand *build_immediate(Parser *parser, Constant value, Span span);
Operand *build_index(Parser *parser, Constant value, Span span);
Operand *build_offset(Parser *parser, Operand *base, Constant offset, Span span);
Operand *build_element(Operand *array, Operand *index, Span span);
Operand *build_group(Parser *parser, OperandKind kind, OperandList items, Span span);
OperandList build_argument_list(Parser *parser, OperandList items, Span span);
OperandList build_pair(Parser *parser, Operand *first, Operand *second);
OperandList build_late_pair(Parser *parser, OperandList operands, OperandList pair);
OperandList build_late_sink(Parser *parser, OperandList operands, Operand *sink);

static inline Operand *build_operand(Parser *parser, OperandKind kind, Span span)
{
    Operand *operand = arena_allocate(parser->tree, sizeof *operand);
    *operand = (Operand){.kind = (uint8_t)kind, .span = span};
    return operand;
}

static inline OperandList operands_of(Operand *operand)
{
    return (OperandList){operand, operand, 1};
}

// Neither list is empty.
static inline OperandList operands_join(OperandList front, OperandList back)
{
    front.last->next = back.first;
    return (OperandList){front.first, back.last, front.count + back.count};
}

static inline OperandList operands_add(OperandList list, Operand *operand)
{
    return operands_join(list, operands_of(operand));
}

// A keyword as the tables of src/isa spell it.
static inline Slice without_dot(Slice word)
{
    return (Slice){word.bytes + 1, word.length - 1};
}

#endif
