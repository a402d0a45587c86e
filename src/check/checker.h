// The state of one module's check, which only src/check sees.
#ifndef PTXTIDY_CHECK_CHECKER_H
#define PTXTIDY_CHECK_CHECKER_H

#include "check/check.h"
#include "check/debug.h"
#include "check/feature.h"
#include "check/header.h"
#include "check/mistyped.h"
#include "check/program.h"
#include "check/scope.h"
#include "check/undeclared.h"
#include "syntax/parse.h"

struct Checker {
    const CheckOptions *options;
    Diagnostics *diagnostics;
    Arena *arena; // lasts for the module
    Arena *tree;  // lasts for one module-level item
    Names names;
    Scopes scopes;
    Dialect dialect;
    Matcher *matcher; // NULL until checker_matcher() is asked, and again when the dialect changes

    const Node *item;
    Function *function; // whose body is being checked, or NULL
    Global *owner;      // what the program knows of that function
    Span statement;

    Header header;
    Program program;
    Debug debug;
    Undeclared undeclared;
    TypeFaults type_faults; // of the function
};

// Like checker_lookup, but reports a name that is not declared.
Symbol *checker_resolve(Checker *checker, Identifier use);
// A special register joins the module's scope at its first need. Returns it if that is now.
Symbol *checker_admit_special(Checker *checker, const Name *name);
// Adds `symbol` to the open scope. Reports it and returns false if its name is taken.
bool checker_declare(Checker *checker, Symbol *symbol);
// Reports that `symbol` takes the name of `earlier`.
Diagnostic *checker_report_duplicate(Checker *checker, const Symbol *symbol, const Symbol *earlier);

static inline bool is_present(Span optional)
{
    return !span_is_empty(optional);
}

#endif
