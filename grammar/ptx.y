/* The grammar of PTX. It knows the shapes of statements, never opcodes.
 *
 * One run parses one unit: a statement, a directive, a brace, or a function up to its body.
 * src/syntax/parse.c strings the units together. Actions only build, so a unit can be parsed again,
 * which is how src/syntax/recover.c tries its repairs. Where a builder can explain a fault better
 * than "expected this", the grammar lets the fault through. */

%require "3.6"
%expect 0
%define api.pure full
%define api.prefix {ptx_yy}
%define api.token.prefix {TOKEN_}
%define api.token.raw
%define api.value.type union
%define api.location.type {Span}
%define parse.error custom
%locations
%param {Parser *parser}

%code requires {
#include "syntax/values.h"
}

%code provides {
typedef ptx_yytoken_kind_t TokenKind;
#define TOKEN_COUNT (TOKEN_STRAY + 1)

// A keyword or a sign as it is written, or what a message calls any other token.
const char *token_name(TokenKind kind);
}

%code {
#include "syntax/grammar_glue.h"
}

%token END 0 "the end of the file"
%token IN_MODULE IN_BODY IN_SECTION

%token <Slice>
    NAME "a name"  DOTTED_NAME "an instruction"  CALL "call"  DOTTED_CALL "a call"
    WORD "a modifier"  SPACE "a state space"  TYPE "a type"  VECTOR "a vector size"
    INTEGER "an integer"  SINGLE "a 0f constant"  DOUBLE "a floating-point constant"
    STRING "a string"  VERSION "a .version directive"  DWARF "@@DWARF"
    FUNCTION_NAME "function_name"  INLINED_AT "inlined_at"  SINK "_"
    SOURCE_TEXT ".source_begin"

    ADDRESS_SIZE ".address_size"  ALIAS ".alias"  ALIGN ".align"  ATTRIBUTE ".attribute"
    BRANCHTARGETS ".branchtargets"  CALLPROTOTYPE ".callprototype"  CALLTARGETS ".calltargets"
    COMMON ".common"  ENTRY ".entry"  EXTERN ".extern"  FILE ".file"  FUNC ".func"  LOC ".loc"
    MANAGED ".managed"  PRAGMA ".pragma"  PTR ".ptr"  REG ".reg"  SECTION ".section"
    TARGET ".target"  UNIFIED ".unified"  VISIBLE ".visible"  WEAK ".weak"
    LOC_INTERMEDIATE ".loc_intermediate"  METADATA_SECTION ".metadata_section"
    SOURCE_SECTION ".nv_intermediate_source_section"

    ABI_PRESERVE ".abi_preserve"  ABI_PRESERVE_CONTROL ".abi_preserve_control"
    BLOCKSARECLUSTERS ".blocksareclusters"  EXPLICITCLUSTER ".explicitcluster"
    MAXCLUSTERRANK ".maxclusterrank"  MAXNCTAPERSM ".maxnctapersm"  MAXNREG ".maxnreg"
    MAXNTID ".maxntid"  MINNCTAPERSM ".minnctapersm"  NORETURN ".noreturn"
    LANGUAGE ".language"  MINPERCTAMEMORY ".minperctamemory"
    REQNCTAPERCLUSTER ".reqnctapercluster"  REQNTID ".reqntid"

%token
    AT "@"  COMMA ","  SEMICOLON ";"  COLON ":"  ASSIGN "="  QUESTION "?"
    OPEN_PAREN "("  CLOSE_PAREN ")"  OPEN_BRACKET "["  CLOSE_BRACKET "]"
    OPEN_BRACE "{"  CLOSE_BRACE "}"
    PLUS "+"  MINUS "-"  TIMES "*"  DIVIDE "/"  REMAINDER "%"  NOT "!"  COMPLEMENT "~"
    BIT_AND "&"  BIT_OR "|"  BIT_XOR "^"  AND "&&"  OR "||"  SHIFT_LEFT "<<"  SHIFT_RIGHT ">>"
    LESS "<"  GREATER ">"  LESS_EQUAL "<="  GREATER_EQUAL ">="  EQUAL "=="  NOT_EQUAL "!="

/* No rule takes these. STRAY stays last. */
%token BLANK LINE_COMMENT BLOCK_COMMENT HASH PLACEHOLDER STRAY

%right "?" ":"
%left "||"
%left "&&"
%left "|"
%left "^"
%left "&"
%left "==" "!="
%left "<" ">" "<=" ">="
%left "<<" ">>"
%left "+" "-"
%left "*" "/" "%"
%precedence "!" "~"

%type <Node *> directive statement section_entry instruction
%type <Slice> modifier plain_tuning counted_tuning data_numbers
%type <Identifier> name string section_name parameter_name data_label
%type <Identifiers> names strings branch_targets
%type <Number> number small_number
%type <Numbers> numbers dimensions file_details
%type <Linkage> linkage
%type <Function *> head function
%type <Span> function_attribute unified
%type <Prototype *> signature
%type <TuningList> tunings kernel_tunings
%type <Tuning *> tuning languages
%type <VariableList> declarators parameters parameter_list results
%type <Variable *> qualifiers spaced typed declarator parameter parameter_type
%type <Attributes> attributes
%type <Initializer> initializer simple_initializer address
%type <InitializerList> initializers fields
%type <SourceMark> position place
%type <OpcodeText> opcode call
%type <OperandList> operands piped elements arguments argument_list call_operands callee coordinates
%type <Operand *> guard operand plain selected sink vector element argument immediate
%type <Operand *> memory index
%type <Constant> expression

%%

unit
    : IN_MODULE directive                   { build_unit(parser, $2, @2); YYACCEPT; }
    | IN_BODY directive                     { build_unit(parser, $2, @2); YYACCEPT; }
    | IN_BODY statement                     { build_unit(parser, $2, @2); YYACCEPT; }
    | IN_SECTION section_entry              { build_unit(parser, $2, @2); YYACCEPT; }
    ;

/* Directives */

directive
    : VERSION                               { $$ = build_version(parser, $1, @1); }
    | ".target" names                       { $$ = build_list(parser, NODE_TARGET, $2, @$); }
    | ".address_size" small_number          { $$ = build_address_size(parser, $2, @$); }
    | ".pragma" strings ";"                 { $$ = build_list(parser, NODE_PRAGMA, $2, @$); }
    | ".alias" name "," name ";"            { $$ = build_alias(parser, $2, $4, @$); }
    | ".file" small_number string file_details
                                            { $$ = build_file(parser, $2, $3, $4, @$); }
    | ".section" section_name "{"           { $$ = build_named(parser, NODE_SECTION, $2, @$); }
    | position                              { $$ = build_loc(parser, &$1, @$); }
    | "@@DWARF"                             { $$ = build_dwarf_line(parser, @$); }
    | ".metadata_section" annotation_block  { $$ = build_annotation(parser, $1, @1); }
    | ".nv_intermediate_source_section" annotation_block
                                            { $$ = build_annotation(parser, $1, @1); build_feature(parser, SYNTAX_SOURCE_SECTION, @1); }
    | linkage typed declarators ";"         { $$ = build_variables(parser, $1, @1, $2, $3, @$); }
    | linkage typed ";"                     { $$ = NULL; }
    | head ";"                              { $$ = build_prototype(parser, $1, @$); }
    | head "{"                              { $$ = build_definition(parser, $1, @2); }
    | head ";" "{"                          { $$ = build_despite_semicolon(parser, $1, @2, @3); }
    | function next_directive               { $$ = build_bare_prototype(parser, $1); }
    ;

/* A prototype needs no semicolon. The token that shows its end is read again for the next unit. */
next_directive
    : END | VERSION | ".pragma" | ".alias" | ".file" | ".section" | "@@DWARF" | ".entry" | ".func"
    | ".visible" | ".extern" | ".weak" | ".common" | ".align" | ".attribute" | SPACE
    | ".metadata_section" | ".nv_intermediate_source_section"
    ;

name
    : NAME                                  { $$ = build_identifier(parser, $1, @1); }
    | "call"                                { $$ = build_identifier(parser, $1, @1); }
    ;

names
    : name                                  { $$ = build_names(parser, (Identifiers){0}, $1); }
    | names "," name                        { $$ = build_names(parser, $1, $3); }
    ;

string
    : STRING                                { $$ = build_identifier(parser, $1, @1); }
    ;

strings
    : string                                { $$ = build_names(parser, (Identifiers){0}, $1); }
    | strings "," string                    { $$ = build_names(parser, $1, $3); }
    ;

number
    : INTEGER                               { $$ = build_number(parser, $1, @1); }
    ;

small_number
    : number                                { $$ = build_small_number(parser, $1); }
    ;

numbers
    : small_number                          { $$ = build_numbers(parser, (Numbers){0}, $1); }
    | numbers "," small_number              { $$ = build_numbers(parser, $1, $3); }
    ;

/* Variables */

linkage
    : %empty                                { $$ = LINKAGE_NONE; }
    | ".visible"                            { $$ = LINKAGE_VISIBLE; }
    | ".extern"                             { $$ = LINKAGE_EXTERN; }
    | ".weak"                               { $$ = LINKAGE_WEAK; }
    | ".common"                             { $$ = LINKAGE_COMMON; }
    ;

qualifiers
    : %empty                                { $$ = build_variable(parser); }
    | qualifiers ".align" small_number      { $$ = build_alignment($1, $3); }
    | qualifiers ".attribute" "(" attributes ")"
                                            { $$ = build_attributes($1, $4); }
    ;

spaced
    : qualifiers ".reg"                     { $$ = build_space($1, $2, @2); }
    | qualifiers SPACE                      { $$ = build_space($1, $2, @2); }
    | qualifiers SPACE "[" number "]"       { $$ = build_bank(parser, $1, $2, @2, @5); }
    | spaced ".align" small_number          { $$ = build_alignment($1, $3); }
    | spaced ".attribute" "(" attributes ")"
                                            { $$ = build_attributes($1, $4); }
    ;

typed
    : spaced TYPE                           { $$ = build_type($1, $2, @2); }
    | spaced VECTOR TYPE                    { $$ = build_vector_type($1, $2, @2, $3, @3); }
    ;

attributes
    : ".managed"                            { $$ = (Attributes){.managed = @1}; }
    | unified                               { $$ = (Attributes){.unified = $1}; }
    | attributes "," ".managed"             { $$ = (Attributes){@3, $1.unified}; }
    | attributes "," unified                { $$ = (Attributes){$1.managed, $3}; }
    ;

unified
    : ".unified" "(" number "," number ")"  { $$ = @$; }
    ;

declarators
    : declarator                            { $$ = build_variable_list((VariableList){0}, $1); }
    | declarators "," declarator            { $$ = build_variable_list($1, $3); }
    ;

declarator
    : name "<" small_number ">"             { $$ = build_range(parser, $1, $3); }
    | name dimensions                       { $$ = build_declarator(parser, $1, $2, NULL); }
    | name dimensions "=" initializer       { $$ = build_declarator(parser, $1, $2, &$4); }
    ;

dimensions
    : %empty                                { $$ = (Numbers){0}; }
    | dimensions "[" number "]"             { $$ = build_numbers(parser, $1, $3); }
    | dimensions "[" "]"                    { $$ = build_open_dimension(parser, $1, @2, @3); }
    ;

simple_initializer
    : expression                            { $$ = build_initial_value($1, @1); }
    | SINGLE                                { $$ = build_initial_value(constant_of_single($1), @1); }
    | address
    ;

initializer
    : simple_initializer
    | number "(" address ")"                { $$ = build_mask(parser, $1, $3, @$); }
    | number "(" expression ")"             { $$ = build_masked_value(parser, $1, $3, @3, @$); }
    | "{" "}"                               { $$ = build_initial_list((InitializerList){0}, @$); }
    | "{" initializers "}"                  { $$ = build_initial_list($2, @$); }
    | "{" fields "}"                        { $$ = build_initial_list($2, @$); }
    ;

address
    : name                                  { $$ = build_initial_address($1); }
    | name "+" expression                   { $$ = build_initial_offset(parser, build_initial_address($1), $3, @3); }
    | name "(" name ")"                     { $$ = build_generic(parser, $1, $3, @$); }
    | name "(" name ")" "+" expression      { $$ = build_initial_offset(parser, build_generic(parser, $1, $3, @$), $6, @6); }
    ;

initializers
    : initializer                           { $$ = build_initializers(parser, (InitializerList){0}, &$1); }
    | initializers "," initializer          { $$ = build_initializers(parser, $1, &$3); }
    ;

fields
    : name "=" simple_initializer           { $$ = build_field(parser, (InitializerList){0}, $1, $3); }
    | fields "," name "=" simple_initializer { $$ = build_field(parser, $1, $3, $5); }
    ;

/* Functions */

head
    : function
    | linkage ".entry" name signature kernel_tunings
                                            { $$ = build_kernel(parser, $1, @1, $3, $4, $5, @$); }
    ;

function
    : linkage ".func" function_attribute results name signature tunings
                                            { $$ = build_function(parser, $1, @1, $3, $5, build_results(parser, $6, $4, $7), @$); }
    ;

function_attribute
    : %empty                                { $$ = (Span){0}; }
    | ".attribute" "(" unified ")"          { $$ = $3; }
    ;

results
    : %empty                                { $$ = (VariableList){0}; }
    | parameter_list
    ;

signature
    : %empty                                { $$ = build_signature(parser, NULL); }
    | parameter_list                        { $$ = build_signature(parser, &$1); }
    ;

parameter_list
    : "(" ")"                               { $$ = (VariableList){0}; }
    | "(" parameters ")"                    { $$ = $2; }
    ;

parameters
    : parameter                             { $$ = build_variable_list((VariableList){0}, $1); }
    | parameters "," parameter              { $$ = build_variable_list($1, $3); }
    ;

parameter
    : parameter_type parameter_name dimensions
                                            { $$ = build_parameter(parser, $1, $2, $3, @$); }
    ;

parameter_type
    : typed
    | parameter_type ".ptr"                 { $$ = build_pointer(parser, $1, @2); }
    | parameter_type SPACE                  { $$ = build_pointer_space(parser, $1, $2, @2); }
    | parameter_type TYPE                   { $$ = build_pointer_type(parser, $1, $2, @2); }
    | parameter_type ".align" small_number  { $$ = build_pointer_alignment(parser, $1, $3); }
    ;

parameter_name
    : name
    | "_"                                   { $$ = build_identifier(parser, $1, @1); }
    ;

tunings
    : %empty                                { $$ = (TuningList){0}; }
    | tunings tuning                        { $$ = build_tuning_list($1, $2); }
    ;

kernel_tunings
    : %empty                                { $$ = (TuningList){0}; }
    | kernel_tunings tuning                 { $$ = build_tuning_list($1, $2); }
    | kernel_tunings ".pragma" strings ";"  { $$ = build_tuning_list($1, build_pragma(parser, $3, span_join(@2, @4))); }
    ;

tuning
    : plain_tuning                          { $$ = build_tuning(parser, $1, (Numbers){0}, @$); }
    | counted_tuning numbers                { $$ = build_tuning(parser, $1, $2, @$); }
    | languages
    ;

languages
    : ".language" string                    { $$ = build_language_name(parser, build_tuning(parser, $1, (Numbers){0}, @1), $2); }
    | ".language" small_number              { $$ = build_language_code(parser, build_tuning(parser, $1, (Numbers){0}, @1), $2); }
    | languages "," string                  { $$ = build_language_name(parser, $1, $3); }
    | languages "," small_number            { $$ = build_language_code(parser, $1, $3); }
    ;

plain_tuning
    : ".blocksareclusters" | ".explicitcluster" | ".noreturn"
    ;

counted_tuning
    : ".abi_preserve" | ".abi_preserve_control" | ".maxclusterrank" | ".maxnctapersm" | ".maxnreg"
    | ".maxntid" | ".minnctapersm" | ".minperctamemory" | ".reqnctapercluster" | ".reqntid"
    ;

/* Debug information */

file_details
    : %empty                                { $$ = (Numbers){0}; }
    | "," number                            { $$ = build_numbers(parser, (Numbers){0}, $2); }
    | "," number "," number                 { $$ = build_numbers(parser, build_numbers(parser, (Numbers){0}, $2), $4); }
    ;

position
    : ".loc" place                          { $$ = $2; }
    | ".loc" place "," "function_name" data_label "," "inlined_at" place
                                            { $$ = $2; build_inlining(&$$, $5, &$8); }
    ;

place
    : small_number small_number small_number
                                            { $$ = build_mark($1, $2, $3); }
    ;

data_label
    : name
    | section_name
    | name "+" number                       { $$ = $1; }
    | section_name "+" number               { $$ = $1; }
    ;

/* Text for profilers and debuggers, which no instruction depends on. Only its braces are checked. */
annotation_block
    : "{" annotations "}"
    ;

annotations
    : %empty | annotations annotation
    ;

annotation
    : annotation_block | WORD | TYPE | STRING | INTEGER | SOURCE_TEXT | ":" | "," | "-"
    ;

section_name
    : WORD                                  { $$ = build_section_name(parser, $1, @1); }
    ;

section_entry
    : name ":"                              { $$ = build_named(parser, NODE_LABEL, $1, @$); }
    | data_numbers                          { $$ = NULL; }
    | TYPE data_label                       { $$ = build_data_label(parser, $1, @1, $2, @$); }
    | TYPE name "-" name                    { $$ = build_data_difference(parser, $1, @1, @$); }
    | "}"                                   { $$ = build_node(parser, NODE_CLOSE_SCOPE, @$); }
    ;

/* The value is the type, which each number must fit. */
data_numbers
    : TYPE number                           { $$ = build_datum(parser, build_data_type(parser, $1, @1), $2, false); }
    | TYPE "-" number                       { $$ = build_datum(parser, build_data_type(parser, $1, @1), $3, true); }
    | data_numbers "," number               { $$ = build_datum(parser, $1, $3, false); }
    | data_numbers "," "-" number           { $$ = build_datum(parser, $1, $4, true); }
    ;

/* Statements */

statement
    : instruction
    | guard instruction                     { $$ = build_guarded($1, $2, @$); }
    | ".loc_intermediate" place             { $$ = build_feature(parser, SYNTAX_INTERMEDIATE_LOC, @$); }
    | "{"                                   { $$ = build_node(parser, NODE_OPEN_SCOPE, @$); }
    | "}"                                   { $$ = build_node(parser, NODE_CLOSE_SCOPE, @$); }
    | name ":"                              { $$ = build_named(parser, NODE_LABEL, $1, @$); }
    | name ":" ".branchtargets" branch_targets ";"
                                            { $$ = build_targets(parser, NODE_BRANCH_TARGETS, $1, $4, @$); }
    | name ":" ".calltargets" names ";"     { $$ = build_targets(parser, NODE_CALL_TARGETS, $1, $4, @$); }
    | name ":" ".callprototype" results "_" signature tunings ";"
                                            { $$ = build_call_prototype(parser, $1, build_results(parser, $6, $4, $7), @$); }
    ;

branch_targets
    : name                                  { $$ = build_names(parser, (Identifiers){0}, $1); }
    | name "<" number ">"                   { $$ = build_label_range(parser, (Identifiers){0}, $1, $3); }
    | branch_targets "," name               { $$ = build_names(parser, $1, $3); }
    | branch_targets "," name "<" number ">" { $$ = build_label_range(parser, $1, $3, $5); }
    ;

guard
    : "@" plain                             { $$ = $2; }
    | "@" "!" plain                         { $$ = build_prefixed($3, OPERAND_INVERTED, span_join(@2, @3)); }
    ;

instruction
    : opcode ";"                            { $$ = build_instruction(parser, $1, (OperandList){0}, @$); }
    | opcode operands ";"                   { $$ = build_instruction(parser, $1, $2, @$); }
    | call call_operands ";"                { $$ = build_instruction(parser, $1, $2, @$); }
    ;

opcode
    : NAME                                  { $$ = build_opcode($1, @1); }
    | DOTTED_NAME                           { $$ = build_opcode($1, @1); }
    | opcode modifier                       { $$ = build_modifier(parser, $1, $2, @2); }
    ;

call
    : "call"                                { $$ = build_opcode($1, @1); }
    | DOTTED_CALL                           { $$ = build_opcode($1, @1); }
    | call modifier                         { $$ = build_modifier(parser, $1, $2, @2); }
    ;

modifier
    : WORD | SPACE | TYPE | VECTOR | ".weak" | ".alias"
    ;

call_operands
    : callee
    | argument_list "," callee              { $$ = operands_join($1, $3); }
    ;

callee
    : plain                                 { $$ = operands_of($1); }
    | plain "," plain                       { $$ = operands_add(operands_of($1), $3); }
    | plain "," argument_list               { $$ = operands_join(operands_of($1), $3); }
    | plain "," argument_list "," plain     { $$ = operands_add(operands_join(operands_of($1), $3), $5); }
    ;

argument_list
    : "(" ")"                               { $$ = build_argument_list(parser, (OperandList){0}, @$); }
    | "(" arguments ")"                     { $$ = build_argument_list(parser, $2, @$); }
    ;

arguments
    : argument                              { $$ = operands_of($1); }
    | arguments "," argument                { $$ = operands_add($1, $3); }
    ;

argument
    : plain | sink | immediate
    ;

/* Operands */

operands
    : operand                               { $$ = operands_of($1); }
    | sink                                  { $$ = operands_of($1); }
    | piped
    | operands "," operand                  { $$ = operands_add($1, $3); }
    | operands "," sink                     { $$ = build_late_sink(parser, $1, $3); }
    | operands "," piped                    { $$ = build_late_pair(parser, $1, $3); }
    ;

piped
    : plain "|" plain                       { $$ = build_pair(parser, $1, $3); }
    | vector "|" plain                      { $$ = build_pair(parser, $1, $3); }
    | sink "|" plain                        { $$ = build_pair(parser, $1, $3); }
    | plain "|" sink                        { $$ = build_pair(parser, $1, $3); }
    | sink "|" sink                         { $$ = build_pair(parser, $1, $3); }
    ;

operand
    : selected
    | "-" selected                          { $$ = build_prefixed($2, OPERAND_NEGATED, @$); }
    | "!" selected                          { $$ = build_prefixed($2, OPERAND_INVERTED, @$); }
    | plain "+" expression                  { $$ = build_offset(parser, $1, $3, @3); }
    | immediate
    | vector
    | "[" coordinates "]"                   { $$ = build_group(parser, OPERAND_ADDRESS, $2, @$); }
    | memory
    | memory ".unified"                     { $$ = build_selector(parser, $1, $2, @2); }
    ;

plain
    : name                                  { $$ = build_name_operand(parser, $1); }
    ;

selected
    : plain
    | DOTTED_NAME                           { $$ = build_dotted_operand(parser, $1, @1); }
    | plain WORD                            { $$ = build_selector(parser, $1, $2, @2); }
    ;

sink
    : "_"                                   { $$ = build_operand(parser, OPERAND_SINK, @1); }
    ;

immediate
    : expression                            { $$ = build_immediate(parser, $1, @1); }
    | SINGLE                                { $$ = build_immediate(parser, constant_of_single($1), @1); }
    ;

vector
    : "{" elements "}"                      { $$ = build_group(parser, OPERAND_VECTOR, $2, @$); }
    ;

elements
    : element                               { $$ = operands_of($1); }
    | elements "," element                  { $$ = operands_add($1, $3); }
    ;

element
    : selected | sink | immediate
    ;

memory
    : "[" index "]"                         { $$ = build_group(parser, OPERAND_ADDRESS, operands_of($2), @$); }
    | plain "[" index "]"                   { $$ = build_element($1, $3, @$); }
    ;

index
    : plain
    | plain "+" expression                  { $$ = build_offset(parser, $1, $3, @3); }
    | expression                            { $$ = build_index(parser, $1, @1); }
    ;

/* A texture, surface, tensor map or fabric endpoint, and the parts that name a place in it. */
coordinates
    : plain "," plain                       { $$ = operands_add(operands_of($1), $3); }
    | plain "," vector                      { $$ = operands_add(operands_of($1), $3); }
    | coordinates "," plain                 { $$ = operands_add($1, $3); }
    | coordinates "," vector                { $$ = operands_add($1, $3); }
    ;

/* One flat rule: a ladder of precedence levels costs a reduction for each level. */
expression
    : INTEGER                               { $$ = constant_of_integer(parser, $1, @1); }
    | DOUBLE                                { $$ = constant_of_double(parser, $1, @1); }
    | "(" SINGLE ")"                        { $$ = constant_of_single($2); }
    | "(" expression ")"                    { $$ = $2; }
    | "(" TYPE ")" expression %prec "!"     { $$ = constant_cast(parser, $2, @2, $4, @4); }
    | "+" expression %prec "!"              { $$ = $2; }
    | "-" expression %prec "!"              { $$ = constant_unary(parser, OPERATOR(MINUS), $2, @2); }
    | "!" expression                        { $$ = constant_unary(parser, OPERATOR(NOT), $2, @2); }
    | "~" expression                        { $$ = constant_unary(parser, OPERATOR(COMPLEMENT), $2, @2); }
    | expression "*" expression             { $$ = constant_binary(parser, $1, OPERATOR(TIMES), $3, @$); }
    | expression "/" expression             { $$ = constant_binary(parser, $1, OPERATOR(DIVIDE), $3, @$); }
    | expression "%" expression             { $$ = constant_binary(parser, $1, OPERATOR(REMAINDER), $3, @$); }
    | expression "+" expression             { $$ = constant_binary(parser, $1, OPERATOR(PLUS), $3, @$); }
    | expression "-" expression             { $$ = constant_binary(parser, $1, OPERATOR(MINUS), $3, @$); }
    | expression "<<" expression            { $$ = constant_binary(parser, $1, OPERATOR(SHIFT_LEFT), $3, @$); }
    | expression ">>" expression            { $$ = constant_binary(parser, $1, OPERATOR(SHIFT_RIGHT), $3, @$); }
    | expression "<" expression             { $$ = constant_binary(parser, $1, OPERATOR(LESS), $3, @$); }
    | expression ">" expression             { $$ = constant_binary(parser, $1, OPERATOR(GREATER), $3, @$); }
    | expression "<=" expression            { $$ = constant_binary(parser, $1, OPERATOR(LESS_EQUAL), $3, @$); }
    | expression ">=" expression            { $$ = constant_binary(parser, $1, OPERATOR(GREATER_EQUAL), $3, @$); }
    | expression "==" expression            { $$ = constant_binary(parser, $1, OPERATOR(EQUAL), $3, @$); }
    | expression "!=" expression            { $$ = constant_binary(parser, $1, OPERATOR(NOT_EQUAL), $3, @$); }
    | expression "&" expression             { $$ = constant_binary(parser, $1, OPERATOR(BIT_AND), $3, @$); }
    | expression "^" expression             { $$ = constant_binary(parser, $1, OPERATOR(BIT_XOR), $3, @$); }
    | expression "|" expression             { $$ = constant_binary(parser, $1, OPERATOR(BIT_OR), $3, @$); }
    | expression "&&" expression            { $$ = constant_binary(parser, $1, OPERATOR(AND), $3, @$); }
    | expression "||" expression            { $$ = constant_binary(parser, $1, OPERATOR(OR), $3, @$); }
    | expression "?" expression ":" expression
                                            { $$ = constant_choice(parser, $1, $3, $5, @$); }
    ;

%%

const char *token_name(TokenKind kind)
{
    return yysymbol_name((yysymbol_kind_t)kind);
}

static int yyreport_syntax_error(const yypcontext_t *context, Parser *parser)
{
    yysymbol_kind_t expected[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, expected, YYNTOKENS);
    for (int i = 0; i < count; i++)
        token_set_add(&parser->attempt.expected, (TokenKind)expected[i]);
    return 0;
}
