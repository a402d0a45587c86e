// Checks one PTX module with all that applies to it: ptxas's rules, the lints, and the block
// machine.
#ifndef PTXTIDY_DRIVER_MODULE_H
#define PTXTIDY_DRIVER_MODULE_H

#include "driver/options.h"
#include "machine/machine.h"

// `check` has the hooks for one function at a time. The kernels that are run add to `counts`.
void kernels_check_module(const Options *options, const CheckOptions *check, Span span,
                          Diagnostics *diagnostics, KernelCounts *counts);

#endif
