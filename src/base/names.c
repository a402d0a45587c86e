#include "base/names.h"

enum { FIRST_CAPACITY = 256, WORD_SIZE = sizeof(uint64_t), LENGTH_SHIFT = 56 };

static const uint64_t GOLDEN_RATIO = 0x9E3779B97F4A7C15U;
static const uint64_t HASHED = (uint64_t)1 << 63;

static uint64_t load(const char *bytes, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return word;
}

// A short name, as most registers have, is its own key, so that finding it compares no text.
static inline uint64_t key_of(Slice text)
{
    const char *bytes = text.bytes;
    size_t length = text.length;
    if (length < WORD_SIZE) {
        uint64_t key = (uint64_t)length << LENGTH_SHIFT;
        for (size_t i = 0; i < length; i++)
            key |= (uint64_t)(unsigned char)bytes[i] << (8 * i);
        return key;
    }
    uint64_t hash = length;
    for (size_t i = 0; i + WORD_SIZE < length; i += WORD_SIZE) {
        hash = (hash ^ load(bytes + i, WORD_SIZE)) * GOLDEN_RATIO;
        hash ^= hash >> 32;
    }
    return ((hash ^ load(bytes + length - WORD_SIZE, WORD_SIZE)) * GOLDEN_RATIO) | HASHED;
}

static uint32_t home_of(const Names *names, uint64_t key)
{
    return (uint32_t)(((key ^ (key >> 29)) * GOLDEN_RATIO) >> 32) & (names->capacity - 1);
}

// The slot that holds `text`, or the empty one where it belongs.
static inline NameSlot *find_slot(const Names *names, Slice text, uint64_t key)
{
    for (uint32_t i = home_of(names, key);; i = (i + 1) & (names->capacity - 1)) {
        NameSlot *slot = &names->slots[i];
        if (!slot->name)
            return slot;
        if (slot->key == key && (!(key & HASHED) || slice_equals(name_slice(slot->name), text)))
            return slot;
    }
}

static void grow(Names *names)
{
    Names old = *names;
    names->capacity = old.capacity ? old.capacity * 2 : FIRST_CAPACITY;
    names->slots = ARENA_NEW_ARRAY(names->arena, NameSlot, names->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i].name)
            *find_slot(names, name_slice(old.slots[i].name), old.slots[i].key) = old.slots[i];
}

static void split_number(Names *names, Name *name)
{
    size_t stem_length = name->length;
    while (stem_length && name->text[stem_length - 1] >= '0' && name->text[stem_length - 1] <= '9')
        stem_length--;
    if (stem_length == name->length)
        return;
    uint64_t number = 0;
    for (size_t i = stem_length; i < name->length; i++)
        number = MIN(number * 10 + (uint64_t)(name->text[i] - '0'), UINT32_MAX);
    name->number = (uint32_t)number;
    name->stem = names_intern(names, (Slice){name->text, stem_length});
}

static const Name *add(Names *names, Slice text, uint64_t key)
{
    if (names->count >= names->capacity / 2)
        grow(names);
    Name *name = arena_allocate_zeroed(names->arena, sizeof *name + text.length + 1);
    name->id = names->count++;
    name->length = (uint32_t)text.length;
    if (text.length)
        memcpy(name->text, text.bytes, text.length);
    *find_slot(names, text, key) = (NameSlot){key, name};
    split_number(names, name);
    return name;
}

const Name *names_intern(Names *names, Slice text)
{
    uint64_t key = key_of(text);
    const Name *name = names->capacity ? find_slot(names, text, key)->name : NULL;
    return name ? name : add(names, text, key);
}

const Name *names_find(const Names *names, Slice text)
{
    return names->capacity ? find_slot(names, text, key_of(text))->name : NULL;
}
