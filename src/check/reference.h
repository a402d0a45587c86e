// Operands that name variables and functions: the rules that depend on what was declared where.
#ifndef PTXTIDY_CHECK_REFERENCE_H
#define PTXTIDY_CHECK_REFERENCE_H

#include "check/check.h"

// The operand's name, without its sign, selector or offset.
Identifier reference_name(const Checker *checker, const Operand *operand);
// For a matched instruction other than a call.
void references_check(Checker *checker, const Instruction *instruction);

#endif
