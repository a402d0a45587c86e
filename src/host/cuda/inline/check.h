// Checks the inline PTX of a CUDA source: reads it, and hands each reading's blocks to asm/.
#ifndef PTXTIDY_HOST_CUDA_INLINE_CHECK_H
#define PTXTIDY_HOST_CUDA_INLINE_CHECK_H

#include "asm/check.h"
#include "host/cuda/inline/summary.h"
#include "host/cuda/reader.h"

// Remembers headers and verdicts from one source to the next. It belongs to one thread, and to one
// setting of the catalog, the release and the rules.
typedef struct {
    CudaReader *reader;
    CleanBlocks clean;
} CudaCache;

// Where the rules about the C++ itself come in.
typedef struct {
    void (*on_flow)(const struct AsmFlow *flow); // of each block, for each target
    void (*on_block)(const AsmBlock *block);
    void (*on_unit)(CudaUnit *unit, AsmResults *results);
} CudaRules;

CudaCache cuda_cache_create(Arena *arena);

// A finding is given once for each target that it holds for, and its fixes are not checked again.
// Adds to `outcome`, in the diagnostics' arena.
void cuda_check(CudaCache *cache, const CudaRequest *request, const CudaRules *rules,
                Diagnostics *diagnostics, AsmOutcome *outcome);

// The real paths of the files that the source includes, for the request's first target.
Strings cuda_list_headers(CudaCache *cache, const CudaRequest *request);
// What each kernel of the request's source needs or, if it has none, each of its functions.
Needs cuda_find_needs(CudaCache *cache, CudaRequest request);
// The PTX that the call at that offset becomes, for the last target that gives any. May be NULL.
const char *cuda_expand_call(CudaCache *cache, CudaRequest request, uint32_t offset);

#endif
