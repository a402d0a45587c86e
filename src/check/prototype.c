// Checks the signature of a function or a .callprototype, and turns it into an Interface that
// outlives the syntax tree.
#include "check/prototype.h"

#include "check/checker.h"
#include "check/tuning.h"
#include "check/variable.h"

#define REPORT(checker, span, ...)                                                                 \
    diag_report((checker)->diagnostics, RULE_INVALID_DECLARATION, span, __VA_ARGS__)

static bool check_space(Checker *checker, const Variable *formal, InterfaceKind kind)
{
    bool is_kernel = kind == INTERFACE_KERNEL;
    if (formal->space == SPACE_PARAM)
        return is_kernel ||
               feature_require(checker, formal->space_span, "a .param of a .func", 20, 20);
    if (formal->space == SPACE_REG && !is_kernel)
        return true;
    Diagnostic *diagnostic =
        REPORT(checker, formal->space_span, "a %s's parameters are in %s, but %s is in .%s",
               is_kernel ? "kernel" : "function", is_kernel ? ".param" : ".param or .reg",
               formal->name.name->text, space_name(formal->space));
    fix_replace(diag_fix(diagnostic, FIX_UNSAFE, "write .param"), formal->space_span, ".param");
    return false;
}

static bool check_open_length(Checker *checker, const Variable *formal, InterfaceKind kind,
                              bool is_result)
{
    if (!formal->dimensions.count || formal->dimensions.items[0].value)
        return true;
    if (kind != INTERFACE_KERNEL && !is_result && !formal->next && formal->space == SPACE_PARAM)
        return feature_require(checker, formal->name.span, "a parameter of unknown length", 60, 30);
    REPORT(checker, formal->name.span,
           "%s needs a length above 0; only the last .param of a .func may go without",
           formal->name.name->text);
    return false;
}

static bool check_formal(Checker *checker, const Variable *formal, InterfaceKind kind,
                         bool is_result)
{
    Place place = kind == INTERFACE_KERNEL      ? PLACE_KERNEL_PARAMETER
                  : kind == INTERFACE_PROTOTYPE ? PLACE_CALL_PROTOTYPE
                                                : PLACE_PARAMETER;
    if (formal->is_broken || !check_space(checker, formal, kind) ||
        !variable_check(checker, formal, place) ||
        !check_open_length(checker, formal, kind, is_result))
        return false;
    if (kind != INTERFACE_PROTOTYPE && string_equals(formal->name.name->text, "_")) {
        REPORT(checker, formal->name.span,
               "this parameter needs a name; only a .callprototype takes _");
        return false;
    }
    if (!is_present(formal->pointer) || kind == INTERFACE_PROTOTYPE)
        return true;
    if (kind == INTERFACE_FUNCTION) {
        REPORT(checker, formal->pointer, ".ptr is for a kernel's parameters, but this is a .func");
        return false;
    }
    if (formal->pointer_space == SPACE_CONST)
        checker->program.constant_pointer = formal->pointer;
    return feature_require(checker, formal->pointer, ".ptr", 22, 0);
}

static void add_formals(Checker *checker, Interface *interface, const Variable *variables,
                        InterfaceKind kind, bool is_result)
{
    Formals *formals = is_result ? &interface->results : &interface->parameters;
    LIST_EACH (const Variable, variable, variables)
        formals->capacity++;
    formals->items = ARENA_NEW_ARRAY(checker->arena, Symbol, formals->capacity);
    LIST_EACH (const Variable, variable, variables) {
        Symbol *symbol = &formals->items[formals->count++];
        *symbol = variable_symbol(variable);
        symbol->is_formal = true;
        symbol->is_result = is_result;
        if (!check_formal(checker, variable, kind, is_result)) {
            symbol->kind = SYMBOL_BROKEN;
            interface->is_broken = true;
        }
    }
}

static void check_several_results(Checker *checker, Interface *interface)
{
    if (interface->results.count < 2 || interface->is_broken)
        return;
    VECTOR_EACH (const Symbol, result, &interface->results) {
        if (result->space == SPACE_REG)
            continue;
        diag_help(REPORT(checker, result->span,
                         "several results must all be .reg, but %s is in .param",
                         result->name->text),
                  "return them together in one .param byte array");
        interface->is_broken = true;
        return;
    }
}

Interface *prototype_check(Checker *checker, const Prototype *prototype, Identifier name,
                           InterfaceKind kind)
{
    Interface *interface = ARENA_NEW(checker->arena, Interface);
    interface->name = name;
    add_formals(checker, interface, prototype->results, kind, true);
    add_formals(checker, interface, prototype->parameters, kind, false);
    check_several_results(checker, interface);
    tunings_check(checker, prototype->tunings, interface);
    return interface;
}
