// The rules about CUDA C++ itself, and those that follow its values into the asm statements.
#ifndef PTXTIDY_CUDALINT_CUDALINT_H
#define PTXTIDY_CUDALINT_CUDALINT_H

#include "host/cuda/inline/check.h"

extern const CudaRules CUDALINT_RULES;

#endif
