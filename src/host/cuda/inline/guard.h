// Recognises code that is kept for a GPU, toolkit or PTX version that the tables do not know.
#ifndef PTXTIDY_HOST_CUDA_INLINE_GUARD_H
#define PTXTIDY_HOST_CUDA_INLINE_GUARD_H

#include "host/cuda/unit.h"
#include "target/target.h"

// The stretches of a unit that such guards enclose. Each is found at the first need.
typedef struct {
    Map of_sources; // from a source to its Spans of bytes
    Spans *of_tokens;
} NewerGuards;

// Whether an #if, an `if` or an NV_IF_TARGET around the token asks for one.
bool guard_is_newer_than_tables(NewerGuards *known, const CUnit *unit, uint32_t token,
                                const Catalog *catalog);

#endif
