// Calls, and the lists and prototypes that indirect calls name.
#ifndef PTXTIDY_CHECK_CALL_H
#define PTXTIDY_CHECK_CALL_H

#include "check/interface.h"

// The operands must be resolved. Sets their READ and WRITTEN flags.
void call_check(Checker *checker, Instruction *instruction);
// These two check a directive, and return what a call through it must fit.
const Callees *call_check_targets(Checker *checker, const Node *list);
const Callees *call_check_prototype(Checker *checker, const Node *prototype);

#endif
