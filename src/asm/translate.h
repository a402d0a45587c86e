// Decides whether a finding of the PTX checker holds for the source, and moves it there.
#ifndef PTXTIDY_ASM_TRANSLATE_H
#define PTXTIDY_ASM_TRANSLATE_H

#include "asm/run.h"

// The diagnostic as it is to be shown, in the arena of the unit's findings, or else NULL.
Diagnostic *asm_translate(const AsmRun *run, const Diagnostic *found);

#endif
