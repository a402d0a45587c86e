// A hash map from numbers to pointers, in an arena. A zeroed map is empty.
#ifndef PTXTIDY_BASE_MAP_H
#define PTXTIDY_BASE_MAP_H

#include "base/text.h"

typedef struct {
    uint64_t key;
    void *value;
} MapSlot;

typedef struct {
    MapSlot *slots;
    uint32_t count, capacity;
} Map;

// NULL if there is none.
void *map_find(const Map *map, uint64_t key);
// Where the key's value goes, which is NULL for a new key. Valid until the next call.
void **map_slot(Arena *arena, Map *map, uint64_t key);
// The key's value, which starts as `size` zeroed bytes.
void *map_obtain(Arena *arena, Map *map, uint64_t key, size_t size);
#define MAP_OBTAIN(arena, map, key, Type) ((Type *)map_obtain(arena, map, key, sizeof(Type)))
// For a map that serves as a set. Returns whether the key is new.
bool map_add(Arena *arena, Map *map, uint64_t key);

// Each folds one more part into a key. Keys made this way are all but certain to differ.
uint64_t key_with_number(uint64_t key, uint64_t number);
uint64_t key_with_text(uint64_t key, Slice text);

static inline uint64_t key_of_string(const char *string)
{
    return key_with_text(0, slice_of(string));
}

#endif
