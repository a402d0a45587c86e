// Finds where a source launches its kernels with <<<>>>, and what is constant there.
#ifndef PTXTIDY_CUDALINT_LAUNCHES_H
#define PTXTIDY_CUDALINT_LAUNCHES_H

#include "host/cuda/reader.h"

typedef struct {
    const char *kernel; // without its namespaces
    const char *place;  // "path:line"
    bool is_overloaded;
    VECTOR(CValue) arguments; // of its template, as far as they are written
    uint32_t block[3];        // zeros if it is not constant
    uint32_t block_argument;  // counting from 1, if the block is written just like that argument
    CValue shared;
} LaunchSite;

typedef VECTOR(LaunchSite) LaunchSites;

// Adds those of `source`, as it is compiled for `gpu`.
void launches_find(Arena *arena, Source *source, const Toolchain *toolchain, const Release *release,
                   const Target *gpu, LaunchSites *sites);

#endif
