// Checks bare instructions, as they are pasted on the command line.
#ifndef PTXTIDY_ASM_SNIPPET_H
#define PTXTIDY_ASM_SNIPPET_H

#include "asm/request.h"

// A register that is not declared has the type of its first use.
void asm_check_snippet(const AsmRequest *request, Diagnostics *diagnostics);

#endif
