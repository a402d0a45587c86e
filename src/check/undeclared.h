// Explains names that are not in scope. All uses of one name in a function share a diagnostic.
#ifndef PTXTIDY_CHECK_UNDECLARED_H
#define PTXTIDY_CHECK_UNDECLARED_H

#include "check/check.h"

typedef struct Mystery Mystery;

// Nothing here is filled before a name fails to resolve.
typedef struct {
    VECTOR(Mystery *) by_name; // by Name.id, up to its capacity
    VECTOR(Mystery *) open;    // those used in the current item
    uint64_t searches, search_cost;
    uint32_t serial; // counts the items that had any
} Undeclared;

void undeclared_report(Checker *checker, Identifier use);
void undeclared_end_item(Checker *checker);
// A module-level declaration may come too late for a use that was already reported.
void undeclared_note_function(Checker *checker, const Function *function);
void undeclared_note_variable(Checker *checker, const Variable *variable);

#endif
