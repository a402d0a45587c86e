// Growable arrays in an arena. A zeroed vector is empty. Growing one moves its items.
#ifndef PTXTIDY_BASE_VECTOR_H
#define PTXTIDY_BASE_VECTOR_H

#include <stdlib.h>

#include "base/arena.h"

#define VECTOR(Type)                                                                               \
    struct {                                                                                       \
        Type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }

// Returns `items` with room for `wanted` of them. New room is zeroed.
void *vector_grow(Arena *arena, void *items, uint32_t *capacity, size_t wanted, size_t item_size);

#define VECTOR_RESERVE(arena, vector, wanted)                                                      \
    ((wanted) > (vector)->capacity                                                                 \
         ? (void)((vector)->items = vector_grow(arena, (vector)->items, &(vector)->capacity,       \
                                                wanted, sizeof *(vector)->items))                  \
         : (void)0)

// The value must not itself change the vector.
#define VECTOR_PUSH(arena, vector, ...)                                                            \
    (VECTOR_RESERVE(arena, vector, (size_t)(vector)->count + 1),                                   \
     (vector)->items[(vector)->count] = (__VA_ARGS__), (void)(vector)->count++)

#define VECTOR_LAST(vector) (&(vector)->items[(vector)->count - 1])

// Gives the vector items of its own, so that changing it leaves its copies alone.
#define VECTOR_UNSHARE(arena, vector)                                                              \
    ((vector)->items =                                                                             \
         arena_copy(arena, (vector)->items, (vector)->count * sizeof *(vector)->items),            \
     (vector)->capacity = (vector)->count)

// qsort() must not be given the NULL of an empty vector.
#define VECTOR_SORT(vector, compare)                                                               \
    ((vector)->count ? qsort((vector)->items, (vector)->count, sizeof *(vector)->items, compare)   \
                     : (void)0)

// `item` points to each element in turn.
#define VECTOR_EACH(Type, item, vector)                                                            \
    for (Type *item = (vector)->items; item && item < (vector)->items + (vector)->count; item++)

// Keeps, in their order, the items for which the condition on `item` holds.
#define VECTOR_FILTER(Type, item, vector, ...)                                                     \
    do {                                                                                           \
        uint32_t filter_kept = 0;                                                                  \
        VECTOR_EACH (Type, item, vector)                                                           \
            if (__VA_ARGS__)                                                                       \
                (vector)->items[filter_kept++] = *item;                                            \
        (vector)->count = filter_kept;                                                             \
    } while (0)

#endif
