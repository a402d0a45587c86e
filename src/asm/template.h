// The rules about a template's text: its operand numbers, and comments that lack their line end.
#ifndef PTXTIDY_ASM_TEMPLATE_H
#define PTXTIDY_ASM_TEMPLATE_H

#include "asm/statement.h"

// For a statement whose PTX is complete. What it finds holds for every target.
void asm_check_template(AsmStatement *statement, Diagnostics *diagnostics);

#endif
