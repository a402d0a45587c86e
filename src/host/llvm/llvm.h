// Finds the asm statements of LLVM IR and of MLIR.
#ifndef PTXTIDY_HOST_LLVM_LLVM_H
#define PTXTIDY_HOST_LLVM_LLVM_H

#include "host/common/site.h"

void llvm_read(HostFile *file);
void mlir_read(HostFile *file);

// Triton passes `pack` elements of each tensor at once, and packs those of under 32 bits into
// shared registers. Adds the registers for a tensor with elements of that size, which may be 0.
void triton_count_registers(PassedValues *passed, unsigned bits, int64_t pack);

#endif
