// A function's body: its scopes, labels and statements.
#ifndef PTXTIDY_CHECK_BODY_H
#define PTXTIDY_CHECK_BODY_H

#include "check/check.h"

// The function has just been declared.
void body_check(Checker *checker, Function *function);

#endif
