// Hands CUDA sources and snippets to the inline checker, once for each way they are compiled.
#ifndef PTXTIDY_API_SOURCES_H
#define PTXTIDY_API_SOURCES_H

#include "api/options.h"
#include "inline/inline.h"

// Keeps the headers that one thread has read. It works in children of `arena`, which must have the
// same root as the sources that are checked with it.
HeaderCache *header_cache_create(Arena *arena);
// For when files may have changed on disk.
void header_cache_clear(HeaderCache *cache);
// Starts afresh if the last options had other rules or another release.
InlineCache *header_cache_open(HeaderCache *cache, const Options *options);

// The request for one of the options' builds, which lives in `arena`. `check` has the hooks.
InlineRequest sources_request(Arena *arena, const Options *options, const Build *build,
                              const CheckOptions *check);

// Checks `diagnostics->source` in each build. Findings may repeat.
void sources_check(const Options *options, const CheckOptions *check, Diagnostics *diagnostics,
                   InlineOutcome *outcome);

#endif
