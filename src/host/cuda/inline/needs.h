// Which targets take each function of a source.
#ifndef PTXTIDY_HOST_CUDA_INLINE_NEEDS_H
#define PTXTIDY_HOST_CUDA_INLINE_NEEDS_H

#include "base/map.h"
#include "base/source.h"
#include "target/set.h"

typedef struct {
    const char *name;
    Span span;
    TargetSet refused; // the request's targets that do not take its statements
    // The statement that rules out the most of them, if any does.
    const char *path, *text;
    Position position;
    uint32_t weight;
} FunctionNeeds;

typedef struct {
    Arena *arena;
    VECTOR(FunctionNeeds *) functions;
    Map by_name;
} Needs;

#endif
