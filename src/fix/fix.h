// Finds the fixes for an instruction that no form takes.
#ifndef PTXTIDY_FIX_FIX_H
#define PTXTIDY_FIX_FIX_H

#include "check/check.h"

// Adds at most three fixes to `diagnostic`, each of which has been matched again. It has the
// signature of CheckHooks.on_mismatch and needs no context.
void fix_mismatch(void *context, Checker *checker, const Instruction *instruction,
                  Diagnostic *diagnostic);

#endif
