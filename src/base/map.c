#include "base/map.h"

enum { FIRST_CAPACITY = 16 };

uint64_t key_with_number(uint64_t key, uint64_t number)
{
    static const uint64_t ODD_AND_IRREGULAR = 0xD6E8FEB86659FD93U;
    key = ((key + 1) * ODD_AND_IRREGULAR) ^ number;
    key = (key ^ (key >> 32)) * ODD_AND_IRREGULAR;
    return key ^ (key >> 32);
}

uint64_t key_with_text(uint64_t key, Slice text)
{
    for (size_t i = 0; i < text.length; i += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, text.bytes + i, MIN(sizeof word, text.length - i));
        key = key_with_number(key, word);
    }
    return key_with_number(key, text.length);
}

// The slot that holds `key`, or the empty one where it belongs.
static MapSlot *find_slot(const Map *map, uint64_t key)
{
    for (uint64_t i = key_with_number(0, key);; i++) {
        MapSlot *slot = &map->slots[i & (map->capacity - 1)];
        if (!slot->value || slot->key == key)
            return slot;
    }
}

void *map_find(const Map *map, uint64_t key)
{
    return map->capacity ? find_slot(map, key)->value : NULL;
}

static void grow(Arena *arena, Map *map)
{
    Map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : FIRST_CAPACITY;
    if (!map->capacity)
        arena_exhausted(arena);
    size_t size = map->capacity * sizeof(MapSlot);
    map->slots = memset(arena_grow(arena, NULL, 0, size), 0, size);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i].value)
            *find_slot(map, old.slots[i].key) = old.slots[i];
    arena_release(arena, old.slots, old.capacity * sizeof(MapSlot));
}

void **map_slot(Arena *arena, Map *map, uint64_t key)
{
    if (map->count >= map->capacity / 4 * 3)
        grow(arena, map);
    MapSlot *slot = find_slot(map, key);
    map->count += !slot->value;
    slot->key = key;
    return &slot->value;
}

void *map_obtain(Arena *arena, Map *map, uint64_t key, size_t size)
{
    void **value = map_slot(arena, map, key);
    if (!*value)
        *value = arena_allocate_zeroed(arena, size);
    return *value;
}

bool map_add(Arena *arena, Map *map, uint64_t key)
{
    void **value = map_slot(arena, map, key);
    bool is_new = !*value;
    *value = arena; // anything but NULL
    return is_new;
}
