// Checks blocks of asm statements, and chooses the targets that they are checked for.
//
// With targets given, a block must suit each. When exploring, a statement needs only one of the
// targets that its guards admit. That one may come with a later unit, so the verdict waits.
#ifndef PTXTIDY_ASM_CHECK_H
#define PTXTIDY_ASM_CHECK_H

#include "asm/block.h"
#include "asm/results.h"

// The blocks of headers that gave no finding, since each source meets them again.
typedef struct {
    Arena *arena;
    Map keys;
} CleanBlocks;

// Start with `AsmChecker checker = {&results, clean}`.
typedef struct {
    AsmResults *results;
    CleanBlocks *clean; // or NULL

    Map verdicts_by_key;
    VECTOR(struct Verdict *) verdicts;
    uint32_t last_fitted;    // the index of a target
    uint32_t own_statements; // of the source itself, so far
} AsmChecker;

// For a joined block. It also counts each statement, as checked or as skipped.
void asm_check_block(AsmChecker *checker, const AsmBlock *block);
// Gives the verdicts that were waiting, and finishes the results.
void asm_check_finish(AsmChecker *checker);

#endif
