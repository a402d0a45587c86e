// Checks asm statements with what only their callers show: template arguments, the origin of a
// pointer, and the other statements that run in the same kernel.
#ifndef PTXTIDY_HOST_CUDA_INLINE_INSTANCE_H
#define PTXTIDY_HOST_CUDA_INLINE_INSTANCE_H

#include "asm/check.h"
#include "host/cuda/inline/blocks.h"

typedef void FlowRules(const struct AsmFlow *flow);

// The statement with what its instance adds. NULL if it is no PTX, or could not be read.
const CAsm *instance_syntax(CUnit *unit, const CAsmUse *use);
// A joined block of that statement alone, in `extra`.
AsmBlock *instance_block(CudaUnit *unit, AsmUnit *extra, const CAsm *syntax, const CAsmUse *use);
// Checks a statement once more for each distinct instance that tells more about its operands.
void instance_check_statements(CudaUnit *unit, AsmChecker *checker, FlowRules *on_flow);
// Runs the rules about a whole kernel on each kernel with its calls inlined. What they find in a
// wrapper stands at the kernel's call.
void instance_check_kernels(CudaUnit *unit, AsmResults *results, FlowRules *on_flow);

#endif
