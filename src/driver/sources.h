// Hands CUDA sources and snippets to the inline checker, once for each way they are compiled.
#ifndef PTXTIDY_DRIVER_SOURCES_H
#define PTXTIDY_DRIVER_SOURCES_H

#include "asm/results.h"
#include "driver/options.h"
#include "host/cuda/inline/needs.h"

// Keeps the headers that one thread has read. Checks allocate in children of `arena`, so a jump for
// lack of memory starts from its root, and leaves the cache unfit for further use.
HeaderCache *header_cache_create(Arena *arena);
// Forgets the headers if any of them has changed on disk, and returns whether it did.
bool header_cache_refresh(HeaderCache *cache);

// Checks `diagnostics->source` in each of the options' builds. Findings may repeat.
void sources_check(const Options *options, Language language, const CheckOptions *check,
                   Diagnostics *diagnostics, AsmOutcome *outcome);

// The real paths of the files that `source` includes when it is compiled in that way.
Strings sources_list_headers(const Options *options, const Build *build, Source *source);
// What each kernel of `source` needs of those targets or, if it has none, each of its functions.
Needs sources_find_needs(const Options *options, Targets targets, Source *source);
// The PTX that the call whose name starts at that offset becomes, or NULL.
const char *sources_expand_call(const Options *options, Source *source, uint32_t offset);

#endif
