// Declares a kernel or function. A name may have several prototypes and then one definition, and
// all of them must agree.
#include "check/function.h"

#include "check/checker.h"
#include "check/edits.h"
#include "check/linkage.h"
#include "check/prototype.h"
#include "check/sizes.h"

static void check_signature(Checker *checker, const Function *function, const Interface *interface)
{
    const char *name = function->name.name->text;
    if (function->linkage == LINKAGE_EXTERN && function->has_body) {
        Diagnostic *diagnostic =
            diag_report(checker->diagnostics, RULE_INVALID_DECLARATION, function->linkage_span,
                        "%s has a body, but .extern says that another module defines it", name);
        fix_replace(diag_fix(diagnostic, FIX_UNSAFE, "make it .visible"), function->linkage_span,
                    ".visible");
    } else {
        linkage_require(checker, function->linkage, function->linkage_span);
    }
    linkage_check_unified(checker, function->unified);
    if (interface->is_broken)
        return;
    if (interface->results.count > 1)
        program_disable_abi(
            checker, interface->results.items[1].span,
            string_format(checker->arena, "%s has %u results", name, interface->results.count));
    if (function->is_kernel && function->prototype.has_parameter_list)
        feature_require(checker, function->name.span, "a kernel's parameter list", 14, 0);
    if (function->is_kernel && function->has_body)
        sizes_check_parameters(checker, interface);
}

static Diagnostic *report_conflict(Checker *checker, const Function *function,
                                   const Global *earlier, const char *difference)
{
    Diagnostic *diagnostic = diag_report(
        checker->diagnostics, RULE_CONFLICTING_DECLARATION, function->name.span,
        "%s differs from its earlier declaration: %s", function->name.name->text, difference);
    diag_note_at(diagnostic, earlier->symbol.span, "it is first declared here");
    return diagnostic;
}

static void check_same_linkage(Checker *checker, const Function *function, const Global *earlier)
{
    Linkage linkage = function->linkage;
    bool is_inherited = linkage == LINKAGE_NONE && earlier->linkage != LINKAGE_EXTERN;
    if (linkage == earlier->linkage || is_inherited)
        return;
    Diagnostic *diagnostic =
        report_conflict(checker, function, earlier,
                        string_format(checker->tree, "it is %s, not %s", linkage_name(linkage),
                                      linkage_name(earlier->linkage)));
    if (!function->has_body)
        return;
    Fix *fix =
        diag_fix(diagnostic, FIX_UNSAFE, "make the earlier declaration %s", linkage_name(linkage));
    if (linkage == LINKAGE_NONE)
        fix_remove_statement(fix, earlier->linkage_span);
    else if (earlier->linkage == LINKAGE_NONE)
        fix_replace(fix, earlier->linkage_span,
                    string_format(checker->tree, "%s ", linkage_name(linkage)));
    else
        fix_replace(fix, earlier->linkage_span, linkage_name(linkage));
}

static void report_after_definition(Checker *checker, const Function *function,
                                    const Global *earlier)
{
    Diagnostic *diagnostic = diag_report(
        checker->diagnostics, RULE_DUPLICATE_NAME, function->name.span,
        function->has_body ? "%s already has a body; a function is defined once"
                           : "%s is already defined; a prototype must come before the definition",
        function->name.name->text);
    diag_note_at(diagnostic, earlier->symbol.span, "it is defined here");
    if (!function->has_body)
        fix_remove_statement(diag_fix(diagnostic, FIX_UNSAFE, "remove the prototype"),
                             checker->statement);
}

// Whether `function` declares the same function as `earlier`, be it with other parameters.
static bool check_redeclaration(Checker *checker, const Function *function, const Symbol *symbol,
                                const Symbol *earlier)
{
    const Global *global = earlier->global;
    if (earlier->kind != SYMBOL_FUNCTION) {
        if (earlier->kind != SYMBOL_BROKEN)
            checker_report_duplicate(checker, symbol, earlier);
        return false;
    }
    if (global->is_defined) {
        report_after_definition(checker, function, global);
        return false;
    }
    const char *difference =
        interface_difference(checker->tree, symbol->callees->first, global->interface);
    if (function->is_kernel != global->symbol.is_kernel)
        difference =
            function->is_kernel ? "it is an .entry, not a .func" : "it is a .func, not an .entry";
    if (difference)
        report_conflict(checker, function, global, difference);
    else if (!function->is_signature_broken && !global->interface->is_broken)
        check_same_linkage(checker, function, global);
    return true;
}

Global *function_declare(Checker *checker, const Function *function)
{
    Identifier name = function->name;
    if (!name.name)
        name.name = names_intern(&checker->names, slice_of("this function"));
    Interface *interface =
        prototype_check(checker, &function->prototype, name,
                        function->is_kernel ? INTERFACE_KERNEL : INTERFACE_FUNCTION);
    Callees callees = {.first = interface};
    Symbol symbol = {.kind = SYMBOL_FUNCTION,
                     .name = name.name,
                     .span = name.span,
                     .callees = arena_copy(checker->arena, &callees, sizeof callees)};
    interface->is_broken |= function->is_signature_broken;
    checker->program.has_gaps |= !function->name.name;
    if (!function->is_signature_broken)
        check_signature(checker, function, interface);

    const Symbol *earlier = function->name.name ? linkage_find(checker, name.name) : NULL;
    bool is_same = earlier && check_redeclaration(checker, function, &symbol, earlier);
    Global *global = is_same ? earlier->global : program_add(checker, &symbol);
    if (!is_same) {
        global->linkage = function->linkage;
        global->linkage_span =
            function->linkage ? function->linkage_span : span_at(function->span.start);
        global->has_error = earlier || function->is_signature_broken;
    }
    if (!earlier && function->name.name) {
        scopes_declare_global(&checker->scopes, &global->symbol);
        undeclared_note_function(checker, function);
    }
    if (!is_same || function->has_body) {
        global->symbol.is_kernel = function->is_kernel;
        global->is_defined = function->has_body;
        global->interface = interface;
        global->symbol.span = name.span;
        global->symbol.callees = symbol.callees;
        global->budget = tunings_register_budget(function->prototype.tunings, checker->dialect.gpu);
    }
    return global;
}
