// Target profiles and CUDA releases, read from the data in grammar/targets.
#ifndef PTXTIDY_TARGET_TARGET_H
#define PTXTIDY_TARGET_TARGET_H

#include "isa/scalar.h"

typedef struct {
    const char *name; // "13.2"
    unsigned number;  // major * 10 + minor, to compare releases by
    PtxVersion highest_version;
} Release;

typedef struct {
    const char *name;
    const char *generation; // "Hopper"
    Architecture architecture;
    unsigned family;          // the number of its family's first member
    VECTOR(unsigned) lineage; // the members whose family features it has, itself included
    unsigned other_number;    // of a chip that was renamed, or 0
    const Release *dropped;   // the first that generates no code for it, or NULL
    bool is_undocumented;     // ptxas takes it in .target, but it is never to be suggested
    PtxVersion first_version; // the lowest .version that may name it
    unsigned warp_width;
    uint32_t static_shared_limit; // in bytes, like the next
    uint32_t constant_limit;
    uint32_t max_threads, max_registers;
} Target;

// Does not change once loaded, so threads may share it.
typedef struct {
    VECTOR(const Target *) targets;   // oldest first
    VECTOR(const Release *) releases; // oldest first
    VECTOR(PtxVersion) versions;      // every .version that exists, oldest first
} Catalog;

// The built-in profiles and releases.
Catalog *catalog_load(Arena *arena);
// Adds the profiles in `text`. Returns NULL, or what is wrong as "path:line: cause".
const char *catalog_add_profiles(Catalog *catalog, Arena *arena, const char *path, Slice text);

// In any letter case, and compute_86 as well as sm_86. NULL if there is none.
const Target *catalog_find_target(const Catalog *catalog, Slice name);
const Release *catalog_find_release(const Catalog *catalog, Slice name);
// The oldest release that takes `version`. NULL if there is none.
const Release *catalog_first_release(const Catalog *catalog, PtxVersion version);

// The macros that nvcc predefines for the target's device code, each as "NAME=VALUE".
Strings target_macros(const Target *target, Arena *arena);
// Whether `target` has the features that the tables give to `architecture`.
bool target_has(const Target *target, Architecture architecture);
// Whether a module with this .target assembles for `gpu`.
bool target_runs_on(const Target *target, const Target *gpu);
// Whether the release takes `target` in a .target line, and whether it generates code for it.
bool release_knows(const Release *release, const Target *target);
bool release_generates(const Release *release, const Target *target);

#endif
