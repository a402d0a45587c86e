#include "base/vector.h"

enum { FIRST_CAPACITY = 4 };

void *vector_grow(Arena *arena, void *items, uint32_t *capacity, size_t wanted, size_t item_size)
{
    size_t grown = MAX(MAX((size_t)*capacity * 2, wanted), FIRST_CAPACITY);
    if (grown > UINT32_MAX)
        arena_exhausted(arena);
    size_t old_size = *capacity * item_size;
    char *moved = arena_grow(arena, items, old_size, grown * item_size);
    memset(moved + old_size, 0, grown * item_size - old_size);
    *capacity = (uint32_t)grown;
    return moved;
}
