// The second pass of a link: turns what resolve.c stored on a module's symbols into diagnostics.
// Symbols are found by name, so that the findings keep their places when a fix moves the text.
#include <ctype.h>
#include <inttypes.h>

#include "check/program.h"
#include "link/compare.h"

static const LinkSymbol *find_symbol(const LinkModule *module, const Global *global, uint32_t index)
{
    const char *name = global->symbol.name->text;
    if (index < module->count && string_equals(module->symbols[index].symbol.name->text, name))
        return &module->symbols[index];
    return global->is_local ? NULL : map_find(&module->by_name, key_of_string(name));
}

// nvcc adds libcudadevrt to every device link, and that library defines these.
static bool is_of_device_runtime(const LinkSymbol *symbol)
{
    const char *name = symbol->symbol.name->text;
    return is_function(symbol) &&
           (string_starts_with(name, "__cudaCDP") ||
            (string_starts_with(name, "cuda") && isupper((unsigned char)name[strlen("cuda")])));
}

static void note_private_definition(Diagnostic *diagnostic, const LinkSymbol *wanted)
{
    enum { MAX_MODULES_SEARCHED = 1024 };
    const Link *link = wanted->module->link;
    uint64_t key = key_of_string(wanted->symbol.name->text);
    for (uint32_t i = 0; i < MIN(link->modules.count, MAX_MODULES_SEARCHED); i++) {
        const LinkSymbol *other = map_find(&link->modules.items[i]->by_name, key);
        if (other && other->is_defined) {
            diag_help(diagnostic, "%s defines it, but privately; make that .visible",
                      symbol_place(diagnostic->arena, other));
            return;
        }
    }
    diag_help(diagnostic, "define it, or name the module that does");
}

static void report_undefined(Diagnostics *diagnostics, const LinkSymbol *symbol,
                             const Global *global)
{
    const char *name = symbol->symbol.name->text;
    Span use = span_is_empty(global->first_call) ? global->first_address : global->first_call;
    if (is_of_device_runtime(symbol)) {
        diag_report(diagnostics, RULE_NOT_CHECKED, global->symbol.span,
                    "no module defines %s, which is presumed to come from libcudadevrt", name);
        return;
    }
    Diagnostic *diagnostic = diag_report(diagnostics, RULE_UNRESOLVED_SYMBOL, global->symbol.span,
                                         "no module of the program defines %s", name);
    if (!span_is_empty(use))
        diag_note_at(diagnostic, use, "it is first used here");
    note_private_definition(diagnostic, symbol);
}

static void report_fault(Diagnostics *diagnostics, const LinkSymbol *symbol, Span span)
{
    Diagnostic *diagnostic = diag_report(diagnostics, symbol->rule, span, "%s", symbol->fault);
    if (!symbol->is_overlooked)
        return;
    diagnostic->severity = SEVERITY_WARNING;
    diag_note(diagnostic,
              "nvlink does not notice, since the later module takes the function's address");
}

// `own` counts only the symbol's own module. If that is too much, check/sizes.c has said so.
static void check_constants(Checker *checker, const LinkSymbol *symbol, Span span, uint64_t own)
{
    uint64_t limit = checker_dialect(checker)->gpu->constant_limit;
    bool crosses =
        symbol->total > limit && symbol->total - MIN(symbol->total, symbol->symbol.size) <= limit;
    if (crosses && own <= limit)
        diag_help(diag_report(checker_diagnostics(checker), RULE_SIZE_LIMIT, span,
                              "with %s, the program's .const variables take %" PRIu64
                              " bytes, but the limit is %" PRIu64,
                              symbol->symbol.name->text, symbol->total, limit),
                  "move a table to .global, and read it with ld.global.nc");
}

static void check_shared(Checker *checker, const LinkSymbol *kernel, Span span)
{
    const Dialect *dialect = checker_dialect(checker);
    uint64_t limit = dialect->gpu_is_given ? dialect->gpu->static_shared_limit
                                           : kernel->module->link->shared_limit;
    if (kernel->is_unmeasured)
        diag_report(checker_diagnostics(checker), RULE_NOT_CHECKED, span,
                    "too many kernels share too many functions to check the shared memory of all; "
                    "this is the first that is left out");
    if (kernel->total > limit)
        diag_help(diag_report(checker_diagnostics(checker), RULE_SIZE_LIMIT, span,
                              "with the functions that it calls, %s has %" PRIu64
                              " bytes of static shared memory, but the limit is %" PRIu64,
                              kernel->symbol.name->text, kernel->total, limit),
                  "a kernel can have more as dynamic shared memory, whose size is given at launch");
}

void link_report(void *module, Checker *checker, const Program *program)
{
    Diagnostics *diagnostics = checker_diagnostics(checker);
    uint64_t own_constants = 0;
    for (uint32_t i = 0; i < program->globals.count; i++) {
        const Global *global = program->globals.items[i];
        const LinkSymbol *symbol = find_symbol(module, global, i);
        Span span = global->symbol.span;
        if (!symbol)
            continue;
        if (symbol->fault)
            report_fault(diagnostics, symbol, span);
        else if (symbol->is_undefined)
            report_undefined(diagnostics, symbol, global);
        if (symbol->symbol.is_kernel) {
            check_shared(checker, symbol, span);
        } else if (symbol->symbol.space == SPACE_CONST && symbol->is_defined) {
            own_constants += MIN(symbol->symbol.size, UINT32_MAX);
            check_constants(checker, symbol, span, own_constants);
        }
    }
}
