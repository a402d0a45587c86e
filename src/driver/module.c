#include "driver/module.h"

typedef struct {
    const CheckHooks *hooks; // that the machine's are added to
    BlockMachine *machine;
    KernelCounts *counts;
} Session;

static void on_mismatch(void *context, Checker *checker, const Instruction *instruction,
                        Diagnostic *diagnostic)
{
    const CheckHooks *hooks = ((Session *)context)->hooks;
    if (hooks->on_mismatch)
        hooks->on_mismatch(hooks->context, checker, instruction, diagnostic);
}

static void on_function(void *context, Checker *checker, const Function *function)
{
    Session *session = context;
    session->hooks->on_function(session->hooks->context, checker, function);
    machine_add_function(session->machine, checker, function);
}

static void on_program(void *context, Checker *checker, const struct Program *program)
{
    Session *session = context;
    if (session->hooks->on_program)
        session->hooks->on_program(session->hooks->program_context, checker, program);
    machine_finish(session->machine, checker_dialect(checker), session->counts);
}

static Launch launch_of(void *context, Arena *arena, const char *kernel)
{
    (void)context, (void)arena, (void)kernel;
    return (Launch){0};
}

void kernels_check_module(const Options *options, const CheckOptions *check, Span span,
                          Diagnostics *diagnostics, KernelCounts *counts)
{
    if (!machine_is_wanted(&options->rules)) {
        check_module(check, span, diagnostics);
        return;
    }
    MachineOptions machine = {&options->rules, launch_of, (void *)options, 1, options->is_verbose};
    Session session = {&check->hooks, machine_create(&machine, diagnostics), counts};
    CheckOptions with_machine = *check;
    with_machine.hooks = (CheckHooks){.on_mismatch = on_mismatch,
                                      .on_function = on_function,
                                      .on_program = on_program,
                                      .program_context = &session,
                                      .context = &session};
    check_module(&with_machine, span, diagnostics);
}
