// Gives ptxas's verdict on one module.
#ifndef PTXTIDY_CHECK_CHECK_H
#define PTXTIDY_CHECK_CHECK_H

#include "match/match.h"
#include "syntax/ast.h"

typedef struct Checker Checker;
struct Program;

// How higher layers take part. Each runs while the names in question are in scope, and may be NULL.
typedef struct {
    // No form takes `instruction`, and `diagnostic` says why.
    void (*on_mismatch)(void *context, Checker *checker, const Instruction *instruction,
                        Diagnostic *diagnostic);
    // The function has a body, which is resolved and checked.
    void (*on_function)(void *context, Checker *checker, const Function *function);
    // Asked at each use of a name that is not in scope. Returns what it stands for there, or NULL.
    Symbol *(*on_undeclared)(void *context, const Name *name, Span use);
    void *context;
    // The module has ended, and `program` has its functions and variables.
    void (*on_program)(void *context, Checker *checker, const struct Program *program);
    void *program_context;
} CheckHooks;

typedef struct {
    const Catalog *catalog;
    const Release *release; // --cuda, or NULL
    const Target *gpu;      // --target, or NULL
    // If not 0, it stands in for the module's .version, and `gpu` for its .target.
    PtxVersion assumed_version;
    bool is_relocatable;
    bool retargets;   // a module that `gpu` cannot run is checked on as if its .target were `gpu`
    bool is_template; // the text is pieced together from inline assembly
    CheckHooks hooks;
} CheckOptions;

// Parses and checks `span` of `diagnostics->source`. Works in a child of `diagnostics->arena`.
void check_module(const CheckOptions *options, Span span, Diagnostics *diagnostics);

// For the hooks.
const Dialect *checker_dialect(const Checker *checker);
Diagnostics *checker_diagnostics(const Checker *checker);
Arena *checker_scratch(const Checker *checker); // lasts until the function is checked
Matcher *checker_matcher(Checker *checker);
Names *checker_names(const Checker *checker);
Strings checker_source_files(const Checker *checker); // the paths in .file, so far
// What `name` means here, or NULL. Reports nothing.
Symbol *checker_lookup(Checker *checker, const Name *name);

#endif
