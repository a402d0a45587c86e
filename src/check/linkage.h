// Names at module level: which declarations mean the same thing, and which are left unresolved.
#ifndef PTXTIDY_CHECK_LINKAGE_H
#define PTXTIDY_CHECK_LINKAGE_H

#include "check/check.h"

// ".visible", or "private" for none.
const char *linkage_name(Linkage linkage);
// Whether the CUDA driver supplies the function, as it does vprintf.
bool linkage_is_system_call(const Name *name);
// These two report, and return false, if the module cannot have it. `unified` may be empty.
bool linkage_require(Checker *checker, Linkage linkage, Span span);
bool linkage_check_unified(Checker *checker, Span unified);

// What the module's scope has under that name, special registers included. NULL if nothing.
const Symbol *linkage_find(Checker *checker, const Name *name);
void linkage_declare_variable(Checker *checker, const Variable *variable, const Symbol *symbol);
void linkage_check_alias(Checker *checker, const Node *node);
// At the module's end.
void linkage_check_program(Checker *checker);

#endif
