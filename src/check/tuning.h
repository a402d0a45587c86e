// The directives between a signature and its body: launch bounds, clusters, .noreturn.
#ifndef PTXTIDY_CHECK_TUNING_H
#define PTXTIDY_CHECK_TUNING_H

#include "check/interface.h"

// How many registers each thread of a kernel starts with, where its directives bound that.
typedef struct {
    uint32_t count; // 0 if they do not
    Span span;      // of the directive
} RegisterCount;

// Records in `interface` those that are part of it.
void tunings_check(Checker *checker, const Tuning *tunings, Interface *interface);
RegisterCount tunings_register_budget(const Tuning *tunings, const Target *gpu);

#endif
