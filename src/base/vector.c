#include "base/vector.h"

#include <stdlib.h>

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

static int compare_strings(const void *first, const void *second)
{
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

void strings_sort(Strings *strings)
{
    if (strings->count)
        qsort(strings->items, strings->count, sizeof *strings->items, compare_strings);
}
