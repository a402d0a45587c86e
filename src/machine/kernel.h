// Runs one kernel: works out its launch and what it can reach, and examines it within a budget.
#ifndef PTXTIDY_MACHINE_KERNEL_H
#define PTXTIDY_MACHINE_KERNEL_H

#include "machine/code.h"
#include "machine/finding.h"

typedef struct {
    const Routine *kernel;
    Launch launch;            // as far as the user gives it
    Strings refusals;         // why parts of that are not used
    Strings taken_parameters; // the names of those in it that the kernel has
    Findings findings;
    const char *skip_cause; // NULL if it ran to its end, or to a finding
    Span skip_span;
} KernelRun;

// What the kernels of one thread share, so that each need not ask for fresh pages.
typedef struct {
    CodeCache called_code;
    Arena *attempt_arena, *run_arena;
} Workspace;

// The results live in `arena`.
void kernel_run(Arena *arena, Workspace *workspace, const RuleSet *rules, KernelRun *run);

#endif
