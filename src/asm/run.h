// One run of the PTX checker over a block, for one target.
#ifndef PTXTIDY_ASM_RUN_H
#define PTXTIDY_ASM_RUN_H

#include "asm/block.h"
#include "asm/request.h"

// What was learnt about an instruction that no form takes, while the checker was at it.
typedef struct {
    bool fits_some_target;
    Rebindings rebindings;
} Mismatch;

typedef struct {
    const AsmRequest *request;
    const AsmBlock *block;
    const bool *is_settled; // for each statement: nobody will ask for its findings. May be NULL
    Arena *arena;           // which the caller destroys

    Diagnostics found;      // the checker's, with spans in the block's module
    Diagnostics *placed;    // for each statement: those that have their places in the source
    Map mismatches;         // by their diagnostics
    bool has_outside_names; // which another includer may not provide
    bool is_fixing;
} AsmRun;

AsmRun asm_run(const AsmRequest *request, const AsmBlock *block, const Target *target,
               const bool *is_settled);
// Whether another target or toolkit would take what one of `found` is about.
bool asm_depends_on_target(const AsmRun *run, const Diagnostic *found);

#endif
