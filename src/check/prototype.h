// Checks the parameters, results and directives of a function or a .callprototype.
#ifndef PTXTIDY_CHECK_PROTOTYPE_H
#define PTXTIDY_CHECK_PROTOTYPE_H

#include "check/interface.h"

typedef enum { INTERFACE_KERNEL, INTERFACE_FUNCTION, INTERFACE_PROTOTYPE } InterfaceKind;

// Checks the parameters and directives. The result lasts as long as the module.
Interface *prototype_check(Checker *checker, const Prototype *prototype, Identifier name,
                           InterfaceKind kind);

#endif
