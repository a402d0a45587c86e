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
// For a map that serves as a set. Returns whether the key is new.
bool map_add(Arena *arena, Map *map, uint64_t key);

// Each folds one more part into a key. Keys made this way are all but certain to differ.
uint64_t key_with_number(uint64_t key, uint64_t number);
uint64_t key_with_text(uint64_t key, Slice text);

#endif
