// The % signs of a template, as nvcc and clang read them.
#ifndef PTXTIDY_HOST_CUDA_INLINE_TEMPLATE_H
#define PTXTIDY_HOST_CUDA_INLINE_TEMPLATE_H

#include "host/cuda/inline/statement.h"

// Makes the statement's PTX. After a wrong % sign the text goes on as it was meant.
void template_expand(CudaStatement *statement);

// The way back, for the AsmHost.
const Origin *template_trace(AsmStatement *statement);
Slice template_spell(const AsmStatement *statement, Slice ptx);
const char *template_quote(Arena *arena, const Origin *origin, Slice text);

#endif
