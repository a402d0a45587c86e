// A block is the asm statements of one function. They are joined in order into a module that the
// PTX checker can read, since a brace or a name may pass from one to the next.
#ifndef PTXTIDY_ASM_BLOCK_H
#define PTXTIDY_ASM_BLOCK_H

#include "asm/statement.h"
#include "base/map.h"
#include "target/set.h"

struct AsmFlow;
typedef struct AsmBlock AsmBlock;

// The blocks that are compiled together, between which braces and names may pass too.
typedef struct {
    Arena *arena;
    TargetSet targets; // those of the request that compile this code
    bool is_assumed;   // it takes a guess at how the code is configured
    Diagnostics found; // what holds for all those targets

    VECTOR(AsmBlock *) blocks;
    Names names;
    Map lenders; // from each name that a statement leaves in scope to its block, or to the unit
    Map fit_no_target; // the keys of such instructions
} AsmUnit;

struct AsmBlock {
    AsmUnit *unit;
    Arena *arena; // of its statements
    VECTOR(AsmStatement *) statements;

    // The host may set these.
    uint64_t dialect;     // differs wherever the same templates would give other findings
    bool is_ordered;      // no statement runs after a later one, unless both are in loops
    bool is_whole_kernel; // no other asm runs before, between or after its statements
    bool is_partial;      // its braces or names may cross into code that is not seen
    void (*on_flow)(const struct AsmFlow *flow); // for rules of the host's own

    // asm_block_join() sets these.
    Text module;
    Map numbered_names;      // by their text, to the statements that declare them
    int opened, closed;      // the braces that it leaves open, and those of others that it closes
    bool bears_on_others;    // it leaves a brace or a name to them, or takes a brace from them
    bool has_open_statement; // one that leaves a brace open
};

AsmUnit asm_unit_create(Arena *arena, Arena *findings_arena, TargetSet targets);
// Whether a statement of another block, or one that may not go with `user`, leaves the name.
bool asm_unit_lends(const AsmUnit *unit, const AsmStatement *user, const Name *name);

// A host that has more to keep asks for `size` bytes, and starts its own struct with this one.
AsmBlock *asm_block_create(AsmUnit *unit, size_t size);
AsmStatement *asm_block_add(AsmBlock *block, const AsmHost *host, size_t size);
// Once it has all its statements, each with its PTX.
void asm_block_join(AsmBlock *block);
// Frees the statements of a block that has been checked, unless others may need them.
void asm_block_release(AsmBlock *block);

// The statement that holds that offset of the module, or else the one before it.
AsmStatement *asm_block_statement_at(const AsmBlock *block, uint32_t offset);
// From a span of the module to one of the statement's PTX.
Span asm_span_within(const AsmStatement *statement, Span span);
// From a span of the module to the source.
Location asm_block_locate(const AsmBlock *block, Span span);

#endif
