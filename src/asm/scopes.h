// The rules about braces and names that pass from one statement to another.
#ifndef PTXTIDY_ASM_SCOPES_H
#define PTXTIDY_ASM_SCOPES_H

#include "asm/block.h"

// Reports a brace that no statement of the unit pairs. With `may_have_more`, others are unseen.
void asm_check_braces(AsmUnit *unit, bool may_have_more);
// Reports the names that are declared outside braces, and so clash once a statement is copied.
void asm_check_bare_names(AsmUnit *unit);
// Offers to put the template in braces, unless another statement needs its names.
void asm_offer_braces(AsmStatement *statement, Diagnostic *diagnostic);

#endif
