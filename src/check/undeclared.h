// Explains names that are not in scope. Every use gets a diagnostic, so that a suppression hides
// only its own line. Uses that one mistake explains share a cause, and are later shown as one.
#ifndef PTXTIDY_CHECK_UNDECLARED_H
#define PTXTIDY_CHECK_UNDECLARED_H

#include "check/check.h"

typedef struct NameRecord NameRecord;
typedef struct UndeclaredUse UndeclaredUse;

// Nothing here is filled before a name fails to resolve.
typedef struct {
    VECTOR(NameRecord *) by_name; // by Name.id, up to its capacity
    VECTOR(UndeclaredUse) uses;   // in the current item
    uint64_t searches, search_cost;
    uint32_t range_searches;
    uint32_t serial; // counts the items that had any
} Undeclared;

void undeclared_report(Checker *checker, Identifier use);
void undeclared_end_item(Checker *checker);
// A module-level declaration may come too late for a use that was already reported.
void undeclared_note_function(Checker *checker, const Function *function);
void undeclared_note_variable(Checker *checker, const Variable *variable);

#endif
