// How much parameter, constant and shared memory a module may declare.
#ifndef PTXTIDY_CHECK_SIZES_H
#define PTXTIDY_CHECK_SIZES_H

#include "check/interface.h"

void sizes_check_parameters(Checker *checker, const Interface *kernel);
// At the module's end.
void sizes_check_program(Checker *checker);

#endif
