// Recognises code that is kept for a GPU, toolkit or PTX version that the tables do not know.
#ifndef PTXTIDY_HOST_CUDA_INLINE_GUARD_H
#define PTXTIDY_HOST_CUDA_INLINE_GUARD_H

#include "host/cuda/unit.h"
#include "target/target.h"

// Whether an #if, an `if` or an NV_IF_TARGET around the token asks for one. It reads the file's
// text, so it is for the rare statement that has an error.
bool guard_is_newer_than_tables(const CUnit *unit, uint32_t token, const Catalog *catalog);

#endif
