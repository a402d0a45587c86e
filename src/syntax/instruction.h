// The syntax tree of one instruction. The checker fills in the fields marked "resolved".
#ifndef PTXTIDY_SYNTAX_INSTRUCTION_H
#define PTXTIDY_SYNTAX_INSTRUCTION_H

#include "base/names.h"
#include "base/source.h"

typedef enum {
    OPERAND_NAME,    // %r1, %tid.x, table, done
    OPERAND_OFFSET,  // table+4
    OPERAND_ELEMENT, // table[%r1+1], with the index as its one item
    OPERAND_INTEGER, // constant expressions arrive folded
    OPERAND_SINGLE,  // 0f3F800000
    OPERAND_DOUBLE,  // 1.0, 0d3FF0000000000000
    OPERAND_SINK,    // _
    OPERAND_ADDRESS, // [%rd1+4] has one item, [tex, {x, y}] two
    OPERAND_VECTOR,  // {a, b}
    OPERAND_LIST,    // (a, b) or (5), only in calls
} OperandKind;

enum {
    OPERAND_NEGATED = 1 << 0,  // -name
    OPERAND_INVERTED = 1 << 1, // !name
    OPERAND_PIPED = 1 << 2,    // the p of d|p, which follows d in the list
    OPERAND_UNSIGNED = 1 << 3, // an integer of type .u64, not .s64
    OPERAND_UNKNOWN = 1 << 4,  // an integer or offset whose value only a compiler knows
    OPERAND_READ = 1 << 5,     // resolved
    OPERAND_WRITTEN = 1 << 6,  // resolved
};

typedef struct Operand Operand;

struct Operand {
    uint8_t kind; // OperandKind
    uint8_t flags;
    uint32_t item_count;
    Span span;
    Operand *next;
    Operand *items;
    const Name *name;
    const Name *selector;  // "x", "b0" or, after an address, "unified"; without the dot
    struct Symbol *symbol; // resolved; NULL if the name is not declared
    union {
        int64_t integer; // also the offset of OPERAND_OFFSET
        double real;
    };
};

typedef struct {
    Span span;      // from the guard to the semicolon
    Operand *guard; // the name after @, or NULL
    // "ld.global.u32", with any detached modifiers joined on.
    const Name *opcode;
    Span opcode_span;
    // The length of the opcode's first token: "add .s32" is legal, but not "mul .lo.s32".
    uint32_t attached_length;
    uint32_t operand_count;
    Operand *operands;
    const struct Match *match; // resolved; NULL if no form takes the instruction
} Instruction;

#endif
