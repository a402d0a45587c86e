// The strings of .pragma directives.
#ifndef PTXTIDY_CHECK_PRAGMA_H
#define PTXTIDY_CHECK_PRAGMA_H

#include "check/check.h"

typedef enum { PRAGMA_IN_MODULE, PRAGMA_ON_KERNEL, PRAGMA_IN_BODY } PragmaPlace;

void pragmas_check(Checker *checker, const Identifiers *strings, PragmaPlace place);

#endif
