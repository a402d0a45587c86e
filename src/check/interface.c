#include "check/interface.h"

#include <inttypes.h>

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
    if (!is_written(formal->pointer) || kind == INTERFACE_PROTOTYPE)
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

Interface *interface_check(Checker *checker, const Prototype *prototype, Identifier name,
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

static const char *formals_difference(Arena *arena, const Formals *these, const Formals *others,
                                      const char *noun)
{
    if (these->count != others->count)
        return string_format(arena, "it has %u %s%s, not %u", these->count, noun,
                             plural(these->count), others->count);
    for (uint32_t i = 0; i < these->count; i++) {
        const Symbol *this = &these->items[i], *other = &others->items[i];
        if (this->space != other->space)
            return string_format(arena, "%s %u is in .%s, not .%s", noun, i + 1,
                                 space_name(this->space), space_name(other->space));
        if (this->type != other->type || this->vector_length != other->vector_length ||
            this->rank != other->rank || this->size != other->size)
            return string_format(arena, "%s %u is %s, not %s", noun, i + 1,
                                 symbol_type_text(arena, this), symbol_type_text(arena, other));
        if (this->alignment != other->alignment)
            return string_format(arena, "%s %u is aligned to %" PRIu64 ", not %" PRIu64, noun,
                                 i + 1, this->alignment, other->alignment);
    }
    return NULL;
}

static bool numbers_differ(Number a, Number b)
{
    return is_written(a.span) != is_written(b.span) || a.value != b.value;
}

const char *interface_difference(Arena *arena, const Interface *interface, const Interface *other)
{
    if (interface->is_broken || other->is_broken)
        return NULL;
    const char *difference =
        formals_difference(arena, &interface->results, &other->results, "result");
    if (!difference)
        difference =
            formals_difference(arena, &interface->parameters, &other->parameters, "parameter");
    if (difference)
        return difference;
    if (interface->is_noreturn != other->is_noreturn)
        return "only one of them is .noreturn";
    if (numbers_differ(interface->preserved, other->preserved))
        return "their .abi_preserve differs";
    if (numbers_differ(interface->preserved_control, other->preserved_control))
        return "their .abi_preserve_control differs";
    return NULL;
}

static const Symbol *find_narrow(const Formals *formals)
{
    VECTOR_EACH (const Symbol, formal, formals) {
        TypeKind kind = scalar_kind(formal->type);
        if (formal->kind != SYMBOL_BROKEN && !formal->is_array && !formal->vector_length &&
            (kind == KIND_PREDICATE || (kind_is_integer(kind) && scalar_bits(formal->type) < 32)))
            return formal;
    }
    return NULL;
}

const Symbol *interface_narrow_formal(const Interface *interface)
{
    const Symbol *result = find_narrow(&interface->results);
    return result ? result : find_narrow(&interface->parameters);
}

void callees_add(Checker *checker, Callees *callees, const Symbol *function)
{
    enum { MOST_OTHERS = 8 };
    const Interface *interface = function->callees->first;
    if (!callees->first)
        callees->first = interface;
    if (callees->others.count == MOST_OTHERS ||
        !interface_difference(checker->tree, interface, callees->first))
        return;
    VECTOR_EACH (const Interface *, other, &callees->others)
        if (!interface_difference(checker->tree, interface, *other))
            return;
    VECTOR_PUSH(checker->arena, &callees->others, interface);
}
