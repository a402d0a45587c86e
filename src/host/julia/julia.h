// Finds the asm statements of Julia, which are calls of LLVM.jl's macro:
// @asmcall("template", "constraints", has_side_effects, Result, Tuple{Types...}, arguments...)
#ifndef PTXTIDY_HOST_JULIA_JULIA_H
#define PTXTIDY_HOST_JULIA_JULIA_H

#include "host/common/site.h"

void julia_read(HostFile *file);

#endif
