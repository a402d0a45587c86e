// Keeps the names at module level. It merges the .extern declarations of a variable with its
// definition, checks .alias, and reports what is still undefined at the end.
#include "check/linkage.h"

#include "check/checker.h"
#include "check/edits.h"

// The CUDA driver supplies these, so a whole program may call them. Found by trying ptxas 13.2.
static const char SYSTEM_CALLS[][32] = {
    "__assertfail",
    "__profile",
    "cnpCtxSynchronize",
    "cnpLaunchDevice",
    "cudaGraphKernelNodeSetEnabled",
    "cudaGraphKernelNodeSetGridDim",
    "cudaGraphKernelNodeSetParam",
    "cudaGraphKernelNodeUpdatesApply",
    "cudaGraphLaunch",
    "cudaGraphSetConditional",
    "free",
    "malloc",
    "vfprintf",
    "vprintf",
};

bool linkage_is_system_call(const Name *name)
{
    for (size_t i = 0; i < COUNT_OF(SYSTEM_CALLS); i++)
        if (string_equals(name->text, SYSTEM_CALLS[i]))
            return true;
    return slice_starts_with(name_slice(name), "__cuda_syscall");
}

const char *linkage_name(Linkage linkage)
{
    static const char NAMES[][10] = {
        [LINKAGE_NONE] = "private", [LINKAGE_VISIBLE] = ".visible", [LINKAGE_EXTERN] = ".extern",
        [LINKAGE_WEAK] = ".weak",   [LINKAGE_COMMON] = ".common",
    };
    return NAMES[linkage];
}

bool linkage_require(Checker *checker, Linkage linkage, Span span)
{
    PtxVersion version = linkage == LINKAGE_COMMON ? 50 : linkage == LINKAGE_WEAK ? 31 : 0;
    return feature_require(checker, span, linkage_name(linkage), version, 0);
}

bool linkage_check_unified(Checker *checker, Span unified)
{
    if (!is_present(unified))
        return true;
    if (!feature_require(checker, unified, ".unified", 80, 90))
        return false;
    if (!checker->options->is_relocatable)
        diag_report(checker->diagnostics, RULE_UNRESOLVED_SYMBOL, unified,
                    ".unified is resolved by the linker, so it needs -c");
    return checker->options->is_relocatable;
}

const Symbol *linkage_find(Checker *checker, const Name *name)
{
    const Symbol *symbol = scopes_find_global(&checker->scopes, name);
    return symbol ? symbol : special_symbol_create(checker->tree, name);
}

static bool have_same_type(const Symbol *a, const Symbol *b)
{
    return a->type == b->type && a->vector_length == b->vector_length && a->rank == b->rank &&
           a->element_size == b->element_size && (a->size == b->size || !a->size || !b->size);
}

// A variable may be declared .extern any number of times, and defined once.
static void redeclare_variable(Checker *checker, const Variable *variable, const Symbol *symbol,
                               Global *earlier)
{
    const char *name = symbol->name->text;
    bool is_definition = variable->linkage != LINKAGE_EXTERN;
    Diagnostic *diagnostic = NULL;
    if (is_definition && earlier->is_defined) {
        checker_report_duplicate(checker, symbol, &earlier->symbol);
        return;
    }
    if (!have_same_type(symbol, &earlier->symbol)) {
        diagnostic = diag_report(checker->diagnostics, RULE_CONFLICTING_DECLARATION, symbol->span,
                                 "%s is %s here, but was declared %s", name,
                                 symbol_type_text(checker->tree, symbol),
                                 symbol_type_text(checker->tree, &earlier->symbol));
    } else if (variable->linkage == LINKAGE_NONE) {
        diagnostic = diag_report(
            checker->diagnostics, RULE_CONFLICTING_DECLARATION, symbol->span,
            "%s was declared .extern, so its definition must be .visible, .weak or .common", name);
        fix_replace(diag_fix(diagnostic, FIX_UNSAFE, "make it .visible"),
                    span_at(variable->span.start), ".visible ");
    }
    if (diagnostic)
        diag_note_at(diagnostic, earlier->symbol.span, "it is first declared here");
    if (is_definition || (!diagnostic && symbol_is_unsized(&earlier->symbol)))
        earlier->symbol.size = symbol->size;
    if (is_definition) {
        earlier->is_defined = true;
        earlier->has_initializer = variable->initializer;
        earlier->is_managed = is_present(variable->managed);
        earlier->linkage = variable->linkage;
        earlier->symbol.span = symbol->span;
        earlier->symbol.callees = symbol->callees;
    }
}

void linkage_declare_variable(Checker *checker, const Variable *variable, const Symbol *symbol)
{
    const Symbol *earlier = symbol->is_range ? scopes_binding(&checker->scopes, symbol->name)->range
                                             : linkage_find(checker, symbol->name);
    if (!earlier) {
        Global *global = program_add(checker, symbol);
        global->linkage = variable->linkage;
        global->is_defined = variable->linkage != LINKAGE_EXTERN;
        global->has_initializer = variable->initializer;
        global->is_managed = is_present(variable->managed);
        checker_declare(checker, &global->symbol);
        undeclared_note_variable(checker, variable);
    } else if (earlier->kind == SYMBOL_BROKEN || symbol->kind == SYMBOL_BROKEN) {
        checker->program.has_gaps = true;
    } else if (earlier->kind == SYMBOL_VARIABLE) {
        redeclare_variable(checker, variable, symbol, earlier->global);
    } else {
        checker_report_duplicate(checker, symbol, earlier);
    }
}

// The .func that one side of an .alias names. Otherwise reports it and returns NULL.
static Global *find_alias_side(Checker *checker, Identifier name)
{
    const Symbol *symbol = checker_resolve(checker, name);
    if (!symbol || symbol->kind == SYMBOL_BROKEN)
        return NULL;
    if (symbol->kind == SYMBOL_FUNCTION && !symbol->is_kernel)
        return symbol->global;
    diag_report(checker->diagnostics, RULE_INVALID_ALIAS, name.span,
                ".alias needs a .func on both sides, but %s is %s", name.name->text,
                symbol_noun(checker->tree, symbol));
    return NULL;
}

static void check_alias_pair(Checker *checker, const Node *node, const Global *alias,
                             const Global *aliasee)
{
    Diagnostics *diagnostics = checker->diagnostics;
    Identifier left = node->names.items[0], right = node->names.items[1];
    const char *difference =
        interface_difference(checker->tree, alias->interface, aliasee->interface);
    if (alias == aliasee)
        diag_report(diagnostics, RULE_INVALID_ALIAS, right.span, "%s cannot be an alias of itself",
                    right.name->text);
    else if (alias->is_defined)
        diag_note_at(diag_report(diagnostics, RULE_INVALID_ALIAS, left.span,
                                 "an alias is declared without a body, but %s has one",
                                 left.name->text),
                     alias->symbol.span, "it is defined here");
    else if (alias->aliasee)
        diag_report(diagnostics, RULE_INVALID_ALIAS, left.span, "%s is already an alias of %s",
                    left.name->text, alias->aliasee->symbol.name->text);
    else if (aliasee->linkage == LINKAGE_EXTERN || aliasee->linkage == LINKAGE_WEAK)
        diag_report(diagnostics, RULE_INVALID_ALIAS, right.span,
                    "an alias needs a function that is defined here for good, but %s is %s",
                    right.name->text, linkage_name(aliasee->linkage));
    else if (difference)
        diag_report(diagnostics, RULE_INVALID_ALIAS, left.span,
                    "%s must have the prototype of %s, but %s", left.name->text, right.name->text,
                    difference);
}

void linkage_check_alias(Checker *checker, const Node *node)
{
    feature_require(checker, node->span, ".alias", 63, 30);
    Global *alias = find_alias_side(checker, node->names.items[0]);
    Global *aliasee = find_alias_side(checker, node->names.items[1]);
    if (!alias || !aliasee) {
        checker->program.has_gaps = true;
        return;
    }
    check_alias_pair(checker, node, alias, aliasee);
    alias->aliasee = aliasee;
    VECTOR_PUSH(checker->arena, &alias->uses, aliasee);
    VECTOR_PUSH(checker->arena, &alias->callees, aliasee);
}

static void advise_linking(Diagnostic *diagnostic, const Name *name)
{
    if (slice_starts_with(name_slice(name), "__nv_"))
        diag_note(
            diagnostic,
            "it looks like a libdevice function, which is linked in as bitcode before PTX is made");
    else if (string_equals(name->text, "printf"))
        diag_note(diagnostic, "in PTX, printf is a call of vprintf");
    diag_help(diagnostic, "define it, or pass -c if the module is linked later");
}

static void check_unresolved_function(Checker *checker, const Global *function)
{
    const Name *name = function->symbol.name;
    bool is_supplied = linkage_is_system_call(name);
    if (function->linkage != LINKAGE_EXTERN && !is_supplied) {
        Diagnostic *diagnostic = diag_report(
            checker->diagnostics, RULE_UNRESOLVED_SYMBOL, function->symbol.span,
            "%s is declared but never defined; it needs a body, or .extern and -c", name->text);
        fix_replace(diag_fix(diagnostic, FIX_UNSAFE, "make it .extern"), function->linkage_span,
                    function->linkage == LINKAGE_NONE ? ".extern " : ".extern");
        return;
    }
    bool is_called = is_present(function->first_call) && !is_supplied;
    if (checker->options->is_relocatable || !(is_called || is_present(function->first_address)))
        return;
    Diagnostic *diagnostic = diag_report(checker->diagnostics, RULE_UNRESOLVED_SYMBOL,
                                         is_called ? function->first_call : function->first_address,
                                         "%s is not defined in this module, so %s needs -c",
                                         name->text, is_called ? "calling it" : "its address");
    diag_note_at(diagnostic, function->symbol.span, "it is declared here");
    advise_linking(diagnostic, name);
}

static void check_unresolved_variable(Checker *checker, const Symbol *variable)
{
    bool is_unsized = symbol_is_unsized(variable);
    if (checker->options->is_relocatable || (is_unsized && variable->space == SPACE_SHARED))
        return;
    Diagnostic *diagnostic = diag_report(
        checker->diagnostics, RULE_UNRESOLVED_SYMBOL, variable->span,
        is_unsized ? "%s is .extern and has no length, so it needs -c"
                   : "%s is .extern, but without -c it becomes a new variable of this module",
        variable->name->text);
    if (!is_unsized)
        diagnostic->severity = SEVERITY_WARNING;
    advise_linking(diagnostic, variable->name);
}

void linkage_check_program(Checker *checker)
{
    if (checker->program.has_gaps)
        return;
    VECTOR_EACH (Global *, entry, &checker->program.globals) {
        const Global *global = *entry;
        if (global->is_defined || global->has_error || global->aliasee)
            continue;
        if (global->symbol.kind == SYMBOL_FUNCTION)
            check_unresolved_function(checker, global);
        else if (global->symbol.kind == SYMBOL_VARIABLE)
            check_unresolved_variable(checker, &global->symbol);
    }
}
