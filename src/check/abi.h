// The calling convention: what it cannot pass, and what a module cannot do without it.
#ifndef PTXTIDY_CHECK_ABI_H
#define PTXTIDY_CHECK_ABI_H

#include "check/check.h"

// At the module's end.
void abi_check(Checker *checker);

#endif
