#include "machine/machine.h"

#include <stdatomic.h>

#include "base/ascii.h"
#include "base/threads.h"
#include "machine/kernel.h"
#include "machine/lower.h"

enum { FIRST_INDEPENDENT_TARGET = 70 };

// The functions of the CUDA runtime that device code calls and no module defines.
static const char NEVER_RETURNING[] = "__assertfail __assert_fail abort";
static const char HARMLESS[] = "vprintf malloc free __nv_aligned_device_malloc "
                               "cudaGetParameterBuffer cudaGetParameterBufferV2 "
                               "cudaLaunchDevice cudaLaunchDeviceV2 __cudaCDP2GetParameterBuffer "
                               "__cudaCDP2GetParameterBufferV2 "
                               "__cudaCDP2LaunchDevice __cudaCDP2LaunchDeviceV2";

struct BlockMachine {
    Arena *arena;
    MachineOptions options;
    Diagnostics *diagnostics;
    uint32_t first_diagnostic, first_own; // of this module, and of the machine
    Module module;
    Lowerer *lowerer;
    VECTOR(KernelRun) runs;
    atomic_uint next_run;
};

// One thread's share of the kernels.
typedef struct {
    BlockMachine *machine;
    Arena *arena; // a root
    bool has_finished;
} Worker;

bool machine_is_wanted(const RuleSet *rules)
{
    return rule_set_has_group(rules, GROUP_CONCURRENCY) ||
           rule_set_has_group(rules, GROUP_PERFORMANCE);
}

BlockMachine *machine_create(const MachineOptions *options, Diagnostics *diagnostics)
{
    Arena *arena = arena_create_child(diagnostics->arena);
    BlockMachine *machine = ARENA_NEW(arena, BlockMachine);
    *machine = (BlockMachine){arena, *options, diagnostics, diagnostics->found.count,
                              .module = {diagnostics->source}};
    machine->lowerer = lowerer_create(arena, &machine->module);
    return machine;
}

void machine_add_function(BlockMachine *machine, Checker *checker, const Function *function)
{
    if (function->name.name)
        lower_function(machine->lowerer, checker, function);
}

// Gives each routine the traits of all that it can call. A kernel that it launches runs apart.
static void link_routines(Arena *arena, const Module *module)
{
    Routine *const *routines = module->routines.items;
    Indices *callers = ARENA_NEW_ARRAY(arena, Indices, module->routines.count);
    Indices pending = {0};
    for (uint32_t i = 0; i < module->routines.count; i++) {
        Routine *routine = routines[i];
        routine->never_returns =
            !routine->has_body && words_match(NEVER_RETURNING, slice_of(routine->name));
        routine->is_harmless =
            !routine->has_body && (words_match(HARMLESS, slice_of(routine->name)) ||
                                   string_starts_with(routine->name, "__nv_"));
        VECTOR_EACH (const uint32_t, callee, &routine->callees)
            if (!routines[*callee]->is_kernel)
                VECTOR_PUSH(arena, &callers[*callee], i);
        VECTOR_PUSH(arena, &pending, i);
    }
    while (pending.count) {
        uint32_t callee = pending.items[--pending.count];
        VECTOR_EACH (const uint32_t, caller, &callers[callee]) {
            if (routines[callee]->traits & ~routines[*caller]->traits)
                VECTOR_PUSH(arena, &pending, *caller);
            routines[*caller]->traits |= routines[callee]->traits;
        }
    }
}

static void list_runs(BlockMachine *machine)
{
    const MachineOptions *options = &machine->options;
    bool runs_all = rule_set_has_group(options->rules, GROUP_PERFORMANCE);
    VECTOR_EACH (Routine *const, each, &machine->module.routines) {
        const Routine *routine = *each;
        if (routine->is_kernel && (runs_all || routine->traits & (ANY_SYNC | NAMES_SHARED)))
            VECTOR_PUSH(machine->arena, &machine->runs,
                        (KernelRun){routine, options->launch_of(options->context, machine->arena,
                                                                routine->name)});
    }
}

static void run_share(Arena *arena, void *context)
{
    BlockMachine *machine = context;
    Arena *own = arena_create_child(arena);
    Workspace workspace = {
        {own, &machine->module}, arena_create_child(own), arena_create_child(own)};
    for (unsigned i; (i = atomic_fetch_add(&machine->next_run, 1)) < machine->runs.count;)
        kernel_run(arena, &workspace, machine->options.rules, &machine->runs.items[i]);
    arena_destroy(own);
}

static void work(void *workers, unsigned index)
{
    Worker *worker = (Worker *)workers + index;
    worker->arena = arena_create(NULL);
    worker->has_finished = arena_try(worker->arena, run_share, worker->machine);
}

static void run_all(BlockMachine *machine)
{
    unsigned count = MIN(MAX(machine->options.threads, 1), machine->runs.count);
    Worker *workers = ARENA_NEW_ARRAY(machine->arena, Worker, count);
    for (unsigned i = 0; i < count; i++)
        workers[i].machine = machine;
    threads_run_jobs(count, count, work, workers);
    bool have_finished = true;
    for (unsigned i = 0; i < count; i++) {
        have_finished &= workers[i].has_finished;
        if (workers[i].arena)
            arena_move(workers[i].arena, machine->arena);
    }
    if (!have_finished)
        arena_exhausted(machine->arena);
}

static bool spans_overlap(Span a, Span b)
{
    return a.start < b.end && b.start < a.end;
}

// From an opcode to the next.
static Span statement_at(const Module *module, Span opcode)
{
    VECTOR_EACH (Routine *const, routine, &module->routines) {
        const Step *steps = (*routine)->steps.items;
        uint32_t next;
        BISECT(next, (*routine)->steps.count, i, steps[i].span.start <= opcode.start);
        if (next && next < (*routine)->steps.count)
            return (Span){opcode.start, steps[next].span.start};
    }
    return opcode;
}

// Whether a rule that looks at one thread, or another kernel's run, has said it already.
static bool is_reported(const BlockMachine *machine, const Finding *finding, const Routine *kernel)
{
    const Diagnostics *diagnostics = machine->diagnostics;
    Span statement = statement_at(&machine->module, finding->span);
    Span body = {kernel->span.start, VECTOR_LAST(&kernel->steps)->span.end};
    bool is_unawaited = finding->rule == RULE_MISSING_WAIT || finding->is_about_async_work;
    for (uint32_t i = machine->first_diagnostic; i < diagnostics->found.count; i++) {
        const Diagnostic *other = diagnostics->found.items[i];
        if (!machine->options.rules->enabled[other->rule])
            continue;
        bool is_alike = other->rule == finding->rule ||
                        (other->rule == RULE_PARTIAL_WARP && finding->rule != RULE_DATA_RACE) ||
                        other->rule == RULE_EMPTY_MEMBER_MASK;
        if (is_alike && spans_overlap(other->location.span, statement))
            return true;
        bool is_of_kernel =
            other->rule == RULE_MISSING_WAIT
                ? is_unawaited
                : other->rule == finding->rule && (other->rule == RULE_MISSING_PROXY_FENCE ||
                                                   other->rule == RULE_MISSING_MBARRIER_INIT);
        if (is_of_kernel && i < machine->first_own && spans_overlap(other->location.span, body))
            return true;
    }
    return false;
}

static void report_finding(Diagnostics *diagnostics, const Finding *finding, const Routine *kernel)
{
    Diagnostic *diagnostic =
        diag_report(diagnostics, finding->rule, finding->span, "%s", finding->message);
    diagnostic->severity = SEVERITY_WARNING;
    diagnostic->factor = finding->factor;
    diagnostic->weight = finding->weight;
    diagnostic->witness = witness_copy(diagnostics->arena, finding->witness);
    VECTOR_EACH (const FindingNote, note, &finding->notes) {
        if (!span_is_empty(note->span))
            diag_note_at(diagnostic, note->span, "%s", note->text);
        else if (!note->is_help)
            diag_note(diagnostic, "%s", note->text);
    }
    if (finding->span.start < kernel->span.start ||
        finding->span.start > VECTOR_LAST(&kernel->steps)->span.end)
        diag_note_at(diagnostic, kernel->span, "the run is one of this kernel");
    VECTOR_EACH (const FindingNote, note, &finding->notes)
        if (note->is_help)
            diag_help(diagnostic, "%s", note->text);
}

static void report_run(BlockMachine *machine, const KernelRun *run)
{
    VECTOR_EACH (Finding *const, finding, &run->findings)
        if (!is_reported(machine, *finding, run->kernel))
            report_finding(machine->diagnostics, *finding, run->kernel);
    VECTOR_EACH (const char *const, refusal, &run->refusals)
        diag_report(machine->diagnostics, RULE_NOT_CHECKED, run->kernel->span, "%s", *refusal);
    if (!run->skip_cause || !machine->options.explains_skips)
        return;
    Diagnostic *note = diag_report(machine->diagnostics, RULE_NOT_CHECKED, run->kernel->span,
                                   "this kernel was not run to its end: %s", run->skip_cause);
    if (!span_is_empty(run->skip_span))
        diag_note_at(note, run->skip_span, "the run stopped here");
}

static void report_stray_parameters(BlockMachine *machine)
{
    Map settled = {0};
    VECTOR_EACH (const KernelRun, run, &machine->runs)
        VECTOR_EACH (const char *const, name, &run->taken_parameters)
            map_add(machine->arena, &settled, key_of_string(*name));
    VECTOR_EACH (const KernelRun, run, &machine->runs)
        VECTOR_EACH (const GivenParameter, given, &run->launch.parameters)
            if (map_add(machine->arena, &settled, key_of_string(given->name)))
                diag_help(diag_report(machine->diagnostics, RULE_NOT_CHECKED, run->kernel->span,
                                      "the value given for parameter %s is not used: no kernel of "
                                      "this module that it is given to has one",
                                      given->name),
                          "give a parameter's number from 0, or its name in the PTX, and an offset "
                          "within its size");
}

void machine_finish(BlockMachine *machine, const Dialect *dialect)
{
    link_routines(machine->arena, &machine->module);
    list_runs(machine);
    if (machine->runs.count && dialect->gpu->warp_width != NVIDIA_WARP_WIDTH) {
        VECTOR_EACH (KernelRun, run, &machine->runs)
            run->skip_cause = "the block machine knows only warps of 32 lanes";
    } else if (machine->runs.count) {
        machine->module.is_lockstep =
            dialect->target->architecture.number < FIRST_INDEPENDENT_TARGET;
        machine->module.is_debug = dialect->is_debug;
        run_all(machine);
        report_stray_parameters(machine);
    }
    machine->first_own = machine->diagnostics->found.count;
    VECTOR_EACH (const KernelRun, run, &machine->runs) {
        report_run(machine, run);
        machine->options.on_run(machine->options.context, run->kernel->name, run->skip_cause);
    }
    arena_destroy(machine->arena);
}
