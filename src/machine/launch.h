// How a kernel is launched, as far as the user, a file or the kernel itself says.
#ifndef PTXTIDY_MACHINE_LAUNCH_H
#define PTXTIDY_MACHINE_LAUNCH_H

#include "base/text.h"

enum { MAX_THREADS = 1024, MAX_CLUSTER_BLOCKS = 16, MAX_SHARED_BYTES = 228 * 1024 };

// All zero if it is not known.
typedef struct {
    uint32_t x, y, z;
} Shape;

static inline uint64_t shape_count(Shape shape)
{
    return (uint64_t)shape.x * shape.y * shape.z;
}

typedef struct {
    const char *name; // the parameter's name or number, perhaps with "+OFFSET" into it
    uint64_t value;
} GivenParameter;

// Each origin completes "from …", and is NULL where that part is not known.
typedef struct {
    Shape block, cluster;
    uint32_t shared; // bytes of dynamic shared memory
    const char *block_origin, *cluster_origin, *shared_origin;
    VECTOR(GivenParameter) parameters; // a later one wins
} Launch;

// Sets the part that `key` names: block, cluster, shared or param. Returns what is wrong with
// `text`, or NULL.
const char *launch_set(Arena *arena, Launch *launch, const char *key, const char *text,
                       const char *origin);
// Fills what `launch` lacks from `fallback`.
void launch_complete(Arena *arena, Launch *launch, const Launch *fallback);
// "128" or "32x4"
const char *shape_text(Arena *arena, Shape shape);

#endif
