// Checks what the calling convention cannot pass: predicates and narrow integers. Some old
// constructs turn the convention off for a whole module, which is an error only if something there
// needs it.
#include "check/abi.h"

#include "check/checker.h"

static void report_narrow(Checker *checker, const Symbol *formal)
{
    if (!formal)
        return;
    Diagnostic *diagnostic = diag_report(
        checker->diagnostics, RULE_CALLING_CONVENTION, formal->span,
        "%s is .%s, but a call cannot %s a predicate or an integer below 32 bits",
        formal->name->text, scalar_name(formal->type), formal->is_result ? "return" : "pass");
    diag_help(diagnostic, "widen it to .b32, here and in each call");
}

// A function on a cycle of calls, or NULL. The walk keeps its own stack, as chains may be long.
static const Global *find_recursion(Checker *checker, const Globals *functions)
{
    typedef struct {
        Global *function;
        uint32_t next_use;
    } Frame;
    VECTOR(Frame) stack = {0};
    uint32_t open = ++checker->program.visit, closed = ++checker->program.visit;
    Global root = {.uses = *functions};
    VECTOR_PUSH(checker->arena, &stack, (Frame){&root, 0});
    while (stack.count) {
        Frame *frame = VECTOR_LAST(&stack);
        if (frame->next_use == frame->function->uses.count) {
            frame->function->visit = closed;
            stack.count--;
            continue;
        }
        Global *used = frame->function->uses.items[frame->next_use++];
        if (used->visit == open)
            return used;
        if (used->visit != closed) {
            used->visit = open;
            VECTOR_PUSH(checker->arena, &stack, (Frame){used, 0});
        }
    }
    return NULL;
}

// Finds something that needs the calling convention, and says what it is. NULL if nothing does.
static const char *find_need(Checker *checker, const Globals *live, Span *span)
{
    const Program *program = &checker->program;
    if (is_present(program->usage.indirect_call)) {
        *span = program->usage.indirect_call;
        return "an indirect call";
    }
    if (program->addressed.count) {
        *span = program->addressed.items[0]->first_address;
        return "the address of a function";
    }
    VECTOR_EACH (Global *, global, &program->globals) {
        *span = (*global)->first_call;
        if (is_present(*span) && !(*global)->is_defined && !(*global)->aliasee)
            return "a call to another module";
    }
    const Global *recursive = find_recursion(checker, live);
    if (!recursive)
        return NULL;
    *span = recursive->symbol.span;
    return "recursion";
}

static void check_without_abi(Checker *checker, const Globals *live)
{
    const Program *program = &checker->program;
    Span span = program->abi_disabler;
    const char *need = checker->options->is_relocatable ? "-c" : find_need(checker, live, &span);
    Diagnostic *diagnostic = diag_report(
        checker->diagnostics, RULE_CALLING_CONVENTION, program->abi_disabler,
        "%s, which turns the calling convention off%s%s%s", program->abi_cause,
        need ? ", but " : " for the whole module", need ? need : "", need ? " needs it" : "");
    if (!need)
        diagnostic->severity = SEVERITY_WARNING;
    else if (!checker->options->is_relocatable)
        diag_note_at(diagnostic, span, "that is here");
}

void abi_check(Checker *checker)
{
    Globals roots = {0}, live = {0};
    VECTOR_EACH (Global *, global, &checker->program.globals) {
        if ((*global)->is_defined &&
            ((*global)->symbol.is_kernel || checker->options->is_relocatable))
            VECTOR_PUSH(checker->arena, &roots, *global);
    }
    program_reach(checker, &roots, &live);
    if (checker->program.abi_cause) {
        check_without_abi(checker, &live);
        return;
    }
    VECTOR_EACH (Global *, entry, &live) {
        const Global *global = *entry;
        if (global->interface && !global->symbol.is_kernel && !global->aliasee)
            report_narrow(checker, interface_narrow_formal(global->interface));
        report_narrow(checker, global->narrow_formal);
    }
}
