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

// The results live in `arena`. `called_code` keeps the code of functions for other kernels.
void kernel_run(Arena *arena, CodeCache *called_code, const RuleSet *rules, KernelRun *run);

#endif
