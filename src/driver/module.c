#include "driver/module.h"

#include "base/demangle.h"
#include "driver/source_launch.h"
#include "driver/triton.h"
#include "machine/machine.h"

typedef struct {
    const Options *options;
    const CheckHooks *hooks; // that the machine's are added to
    Diagnostics *diagnostics;
    KernelTallies *kernels;
    BlockMachine *machine;
    const TritonKernel *triton; // NULL until a launch is asked for
    LaunchSites sites;
} Session;

bool module_runs_kernels(const Options *options)
{
    return !options->skips_kernels && !options->hides_warnings &&
           machine_is_wanted(&options->rules);
}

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

// Each origin fills in what those before it leave open.
static Launch launch_of(void *context, Arena *arena, const char *kernel)
{
    Session *session = context;
    const Options *options = session->options;
    Launch launch = given_launch_of(arena, options->launches, kernel);
    if (options->is_file && !session->triton)
        session->triton = triton_read_beside(arena, session->diagnostics->source->path);
    if (session->triton && string_equals(session->triton->name, kernel))
        launch_complete(arena, &launch, &session->triton->launch);
    // The source's shared memory is right only for the source's block.
    if (!launch.block_origin) {
        Launch written = source_launch_of(arena, &session->sites, kernel);
        launch_complete(arena, &launch, &written);
    }
    return launch;
}

static void find_launch_sites(Session *session, const Checker *checker)
{
    const Options *options = session->options;
    Strings files = checker_source_files(checker);
    session->sites = source_launch_sites(
        session->diagnostics->arena, &options->provenance, &files,
        options->release ? options->release : catalog_newest_release(options->catalog),
        checker_dialect(checker)->gpu);
}

static void on_run(void *context, const char *kernel, bool is_skipped)
{
    const Session *session = context;
    VECTOR_PUSH(session->diagnostics->arena, session->kernels,
                (KernelTally){key_of_string(kernel), is_skipped});
}

static void on_program(void *context, Checker *checker, const struct Program *program)
{
    Session *session = context;
    if (session->hooks->on_program)
        session->hooks->on_program(session->hooks->program_context, checker, program);
    Diagnostics *diagnostics = session->diagnostics;
    uint32_t first = diagnostics->found.count;
    if (session->options->provenance.path && checker_dialect(checker)->gpu)
        find_launch_sites(session, checker);
    machine_finish(session->machine, checker_dialect(checker));
    for (uint32_t i = first; i < diagnostics->found.count; i++) {
        Diagnostic *diagnostic = diagnostics->found.items[i];
        diagnostic->is_from_machine = true;
        diagnostic->message = demangle_all(diagnostic->arena, diagnostic->message);
        VECTOR_EACH (Note, note, &diagnostic->notes)
            note->message = demangle_all(diagnostic->arena, note->message);
    }
}

void module_analyse(const Options *options, const CheckOptions *check, Span span,
                    Diagnostics *diagnostics, KernelTallies *kernels)
{
    if (!module_runs_kernels(options)) {
        check_module(check, span, diagnostics);
        return;
    }
    Session session = {options, &check->hooks, diagnostics, kernels};
    session.machine = machine_create(&(MachineOptions){.rules = &options->rules,
                                                       .launch_of = launch_of,
                                                       .on_run = on_run,
                                                       .context = &session,
                                                       .threads = options->threads,
                                                       .explains_skips = options->is_verbose},
                                     diagnostics);
    CheckOptions with_machine = *check;
    with_machine.hooks = (CheckHooks){.on_mismatch = on_mismatch,
                                      .on_function = on_function,
                                      .on_program = on_program,
                                      .program_context = &session,
                                      .context = &session};
    check_module(&with_machine, span, diagnostics);
}

void module_count_kernels(Arena *arena, const KernelTallies *kernels, const char *path,
                          Map *counted, Summary *summary)
{
    VECTOR_EACH (const KernelTally, kernel, kernels) {
        uint64_t key = key_with_text(kernel->key, slice_of(path));
        summary->kernels += map_add(arena, counted, key);
        summary->kernels_skipped +=
            kernel->is_skipped && map_add(arena, counted, key_with_number(key, true));
    }
}
