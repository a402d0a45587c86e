// The families of rules, each named after its file.
#ifndef PTXTIDY_CUDALINT_RULES_H
#define PTXTIDY_CUDALINT_RULES_H

#include "asm/flow.h"
#include "asm/results.h"
#include "host/cuda/inline/blocks.h"

void copies_check(CudaUnit *unit);
void intrinsics_check(CudaUnit *checked, CFunction *function, Map *meanings);
void punctuation_check(CudaUnit *checked, const CFunction *function);
void pointers_check(const AsmFlow *flow);
void portable_check(const AsmBlock *block);

// wave/. Its findings hold for one target each, so they go straight to the results.
void wave_check(CudaUnit *unit, AsmResults *results);

#endif
