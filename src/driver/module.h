// Checks one PTX module with all that applies to it: ptxas's rules, the lints, and the block
// machine, which it tells how each kernel is launched.
#ifndef PTXTIDY_DRIVER_MODULE_H
#define PTXTIDY_DRIVER_MODULE_H

#include "check/check.h"
#include "driver/options.h"
#include "report/report.h"

// A kernel that the machine was to run. Its key is the same for each target.
typedef struct {
    uint64_t key;
    bool is_skipped;
} KernelTally;

typedef VECTOR(KernelTally) KernelTallies;

// Whether a check with these options runs the machine.
bool module_runs_kernels(const Options *options);

// `check` has the hooks for all but the machine. `kernels` grows in the diagnostics' arena.
void module_analyse(const Options *options, const CheckOptions *check, Span span,
                    Diagnostics *diagnostics, KernelTallies *kernels);

// Counts each kernel of the file at `path` once, and as skipped if it was so for any target.
// `counted` remembers them from call to call.
void module_count_kernels(Arena *arena, const KernelTallies *kernels, const char *path,
                          Map *counted, Summary *summary);

#endif
