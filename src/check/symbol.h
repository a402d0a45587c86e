// What a name stands for.
#ifndef PTXTIDY_CHECK_SYMBOL_H
#define PTXTIDY_CHECK_SYMBOL_H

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
    bool is_range; // %r<N> is one symbol, named by its stem
    uint32_t range_count;
    const Name *name;
    Span span; // of the name where it is declared; empty for a special register
    const struct IsaSpecial *special;

    // These two point into the syntax tree, and so are set only for a function's own names.
    const struct Variable *variable; // of a register or variable
    const struct Node *node;         // of a label, a list of targets or a prototype
    bool is_result;                  // of the function, as opposed to a parameter
    bool is_formal;                  // a parameter or result of the function
    uint64_t size, alignment;        // of a variable, in bytes
    struct Global *global;           // what is known of a module-level name

    uint32_t depth;   // of its scope; 0 is the module
    Symbol *shadowed; // what the name means outside that scope
};

#endif
