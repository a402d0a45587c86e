// Describes the operands of a form whose modifiers may still be open.
#ifndef PTXTIDY_MANUAL_OPERANDS_H
#define PTXTIDY_MANUAL_OPERANDS_H

#include "manual/choices.h"
#include "manual/manual.h"

// Fills in the entry's `usages` and `operands`. Returns a bit for each operand that can be there.
uint32_t manual_add_operands(FormEntry *entry, const Choices *choices);

#endif
