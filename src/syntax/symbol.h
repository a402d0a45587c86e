// What a name stands for.
#ifndef PTXTIDY_SYNTAX_SYMBOL_H
#define PTXTIDY_SYNTAX_SYMBOL_H

#include "base/names.h"
#include "base/source.h"
#include "isa/scalar.h"

typedef enum {
    SYMBOL_REGISTER,
    SYMBOL_SPECIAL,  // %tid
    SYMBOL_VARIABLE, // in any space but .reg; also a texture, sampler or surface
    SYMBOL_FUNCTION, // .func or .entry
    SYMBOL_LABEL,
    SYMBOL_BRANCH_TARGETS,
    SYMBOL_CALL_TARGETS,
    SYMBOL_PROTOTYPE,
    SYMBOL_BROKEN, // its declaration had an error, so nothing more is said about its uses
} SymbolKind;

typedef struct Symbol Symbol;

struct Symbol {
    SymbolKind kind;
    Scalar type;
    Space space;
    uint8_t vector_length; // 0 for a scalar
    bool is_array;
    bool is_kernel; // a function that is an .entry
    bool is_range;  // %r<N> is one symbol, named by its stem
    uint32_t range_count;
    const Name *name;
    Span span; // of the name where it is declared; empty for a special register
    const struct IsaSpecial *special;

    // Of a register or variable. Sizes are in bytes.
    uint32_t rank; // the number of array dimensions
    uint64_t size; // 0 for an array of unknown length
    uint64_t element_size, alignment;
    bool is_formal; // a parameter or result in a signature
    bool is_result;
    bool is_given_constant; // an operand of asm to which C passes `given_value`
    int64_t given_value;

    // These point into the syntax tree, and so are set only for a function's own names.
    const struct Variable *variable;
    struct Node *node; // of a label, a list of targets or a prototype

    const Symbol **labels; // what each name in a .branchtargets list means

    struct Global *global;         // of a function, or a variable that outlives its function
    const struct Callees *callees; // of whatever can say which arguments a call takes

    uint32_t depth;   // of its scope; 0 is the module
    Symbol *shadowed; // what the name means outside that scope
};

static inline bool symbol_is_unsized(const Symbol *symbol)
{
    return symbol->is_array && !symbol->size;
}

// For messages: "a register", "a .shared variable".
const char *symbol_noun(Arena *arena, const Symbol *symbol);
// For messages: ".v2 .u32", ".b8[32]".
const char *symbol_type_text(Arena *arena, const Symbol *symbol);

#endif
