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
};

#endif
