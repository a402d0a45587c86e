#include "base/names.h"

// A sparse table keeps most names in their first slot.
enum { FIRST_CAPACITY = 256, SLOTS_PER_NAME = 3 };

static uint32_t hash_of(Slice text)
{
    if (!text.length)
        return 0;
    NameHead words = {0};
    uint64_t mixed = 0;
    size_t length = text.length - 1;
    for (size_t i = 0; i + sizeof words < length; i += sizeof words)
        mixed = name_mix(mixed, name_head(text.bytes + i, sizeof words));
    if (length >= sizeof words)
        memcpy(&words, text.bytes + length - sizeof words, sizeof words);
    else
        memcpy(&words, text.bytes, length);
    return name_hash(name_mix(mixed, words), text);
}

// The slot that holds `text`, or the empty one where it belongs.
static inline const Name **find_slot(const Names *names, Slice text, uint32_t hash)
{
    for (uint32_t i = hash;; i += NAME_PROBE_STEP) {
        const Name **slot = &names->slots[i & (names->capacity - 1)];
        if (!*slot || ((*slot)->hash == hash && slice_equals(name_slice(*slot), text)))
            return slot;
    }
}

static void grow(Names *names)
{
    Names old = *names;
    names->capacity = old.capacity ? old.capacity * 2 : FIRST_CAPACITY;
    names->slots = ARENA_NEW_ARRAY(names->arena, const Name *, names->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i])
            *find_slot(names, name_slice(old.slots[i]), old.slots[i]->hash) = old.slots[i];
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

const Name *names_intern(Names *names, Slice text)
{
    if (names->count >= names->capacity / SLOTS_PER_NAME)
        grow(names);
    uint32_t hash = hash_of(text);
    const Name **slot = find_slot(names, text, hash);
    if (*slot)
        return *slot;
    Name *name =
        arena_allocate_zeroed(names->arena, sizeof *name + MAX(text.length + 1, sizeof(NameHead)));
    name->id = names->count++;
    name->length = (uint32_t)text.length;
    name->hash = hash;
    if (text.length)
        memcpy(name->text, text.bytes, text.length);
    *slot = name;
    split_number(names, name);
    return name;
}

const Name *names_find(const Names *names, Slice text)
{
    return names->capacity ? *find_slot(names, text, hash_of(text)) : NULL;
}
