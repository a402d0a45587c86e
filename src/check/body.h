// A function's body: its scopes, labels and statements.
#ifndef PTXTIDY_CHECK_BODY_H
#define PTXTIDY_CHECK_BODY_H

#include "check/program.h"

void body_check(Checker *checker, const Function *function, Global *global);

#endif
