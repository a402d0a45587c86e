// Which targets take each function of a source.
#ifndef PTXTIDY_HOST_CUDA_INLINE_NEEDS_H
#define PTXTIDY_HOST_CUDA_INLINE_NEEDS_H

#include "base/map.h"
#include "base/source.h"
#include "target/set.h"
#include "target/target.h"

typedef struct {
    const char *name;
    Span span;
    TargetSet refused;                 // the request's targets that do not take its statements
    PtxVersion versions[MOST_TARGETS]; // the lowest that each of the others takes them with
    // The statement that rules out the most of them, if any does.
    const char *path, *text;
    Position position;
    uint32_t weight;
} FunctionNeeds;

typedef struct {
    Arena *arena;
    VECTOR(FunctionNeeds *) functions;
    Map by_name;
    Map refusals; // the TargetSet of each statement of each function, over all readings
} Needs;

#endif
