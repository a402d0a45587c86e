// Finds the launch of a kernel that does not give one.
//
// It tries the sizes that kernels are launched with. One under which accesses leave their arrays,
// values are read that no thread wrote, or threads wait in vain is most likely the wrong size. A
// fault is reported only if it shows under every size that stays plausible.
#ifndef PTXTIDY_MACHINE_INFER_H
#define PTXTIDY_MACHINE_INFER_H

#include "machine/examine.h"

// `known` lacks the block, the cluster or both.
Examination infer_and_examine(Arena *arena, Subject *subject, const Launch *known);

#endif
