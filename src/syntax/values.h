// What the grammar's rules yield on the way to a tree.
#ifndef PTXTIDY_SYNTAX_VALUES_H
#define PTXTIDY_SYNTAX_VALUES_H

#include "syntax/ast.h"

typedef struct Parser Parser;

typedef struct {
    OperandKind kind; // OPERAND_INTEGER, OPERAND_SINGLE or OPERAND_DOUBLE
    bool is_unsigned;
    bool is_unknown; // as after a fault, so that no second one follows from the value
    union {
        uint64_t bits;
        double real;
    };
} Constant;

typedef struct {
    Slice text;
    Span span;
    uint32_t attached_length;
    uint32_t capacity; // of `text`, once detached modifiers have made it a copy
} OpcodeText;

typedef struct {
    Span managed, unified;
} Attributes;

typedef struct {
    Operand *first, *last;
    uint32_t count;
} OperandList;

typedef struct {
    Variable *first, *last;
} VariableList;

typedef struct {
    Initializer *first, *last;
} InitializerList;

typedef struct {
    Tuning *first, *last;
} TuningList;

#endif
