// The block machine. It runs all threads of a block over each kernel of a module, with no GPU and
// no data, and reports the races, deadlocks and other faults that a run shows.
#ifndef PTXTIDY_MACHINE_MACHINE_H
#define PTXTIDY_MACHINE_MACHINE_H

#include "check/check.h"
#include "machine/launch.h"

typedef struct {
    const RuleSet *rules;
    // What the user says of a kernel's launch. It is asked on the caller's thread.
    Launch (*launch_of)(void *context, Arena *arena, const char *kernel);
    // Told of each kernel that was to be run, likewise. A skipped one was not run to the end.
    void (*on_run)(void *context, const char *kernel, bool is_skipped);
    void *context;
    unsigned threads;
    bool explains_skips; // in notes
} MachineOptions;

typedef struct BlockMachine BlockMachine;

// Whether any rule is on for which kernels must be run.
bool machine_is_wanted(const RuleSet *rules);

// For one module. Its findings go to `diagnostics`.
BlockMachine *machine_create(const MachineOptions *options, Diagnostics *diagnostics);
// The function is checked, and its names are in scope.
void machine_add_function(BlockMachine *machine, Checker *checker, const Function *function);
// Runs the kernels at the module's end, and frees the machine.
void machine_finish(BlockMachine *machine, const Dialect *dialect);

#endif
