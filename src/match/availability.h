// Which versions and targets have a feature.
#ifndef PTXTIDY_MATCH_AVAILABILITY_H
#define PTXTIDY_MATCH_AVAILABILITY_H

#include "isa/isa.h"
#include "target/target.h"

// Ignores the need's condition. A removal is met where the feature is still there.
bool need_is_met(const IsaNeed *need, PtxVersion version, const Target *target);

// Needs whose conditions hold.
typedef VECTOR(const IsaNeed *) Needs;

// The lowest .version from `at_least` on that meets them all on `target`, or 0 if none does.
PtxVersion needs_lowest_version(const Needs *needs, const Catalog *catalog, const Target *target,
                                PtxVersion at_least);
// "sm_80 or later", or "sm_90a or sm_100a". NULL if every target or none can meet them.
const char *needs_describe_targets(Arena *arena, const Needs *needs, const Catalog *catalog);
// "sm_89 or later, .version 7.8 (CUDA 11.8); 8.1 (CUDA 12.1) for sm_89"
const char *needs_describe(Arena *arena, const Needs *needs, const Catalog *catalog);
// "7.0 (CUDA 11.0)"
const char *version_describe(Arena *arena, const Catalog *catalog, PtxVersion version);

#endif
