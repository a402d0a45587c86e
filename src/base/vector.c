#include "base/vector.h"

enum { FIRST_CAPACITY = 4 };

void *vector_grow(Arena *arena, void *items, uint32_t *capacity, size_t wanted, size_t item_size)
{
    uint64_t grown = MAX(MAX((uint64_t)*capacity * 2, wanted), FIRST_CAPACITY);
    if (grown > UINT32_MAX)
        arena_exhausted(arena);
    size_t old_size = *capacity * item_size, new_size = arena_array_size(grown, item_size);
    char *moved = arena_grow(arena, items, old_size, new_size);
    memset(moved + old_size, 0, new_size - old_size);
    *capacity = (uint32_t)grown;
    return moved;
}
