#include "base/names.h"

#include "base/ascii.h"

// A sparse table keeps most names in their first slot.
enum { FIRST_CAPACITY = 256, SLOTS_PER_NAME = 3, GROWTH = 4, MANY_NAMES = 1024 };

static uint32_t hash_of(Slice text)
{
    if (!text.length)
        return 0;
    NameHead words = {0};
    uint64_t mixed = 0;
    size_t length = name_mixed_length(text);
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
    names->capacity = old.capacity ? old.capacity * GROWTH : FIRST_CAPACITY;
    names->slots = ARENA_NEW_ARRAY(names->arena, const Name *, names->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i])
            *find_slot(names, name_slice(old.slots[i]), old.slots[i]->hash) = old.slots[i];
}

// %r1, %r2 and so on are mostly used in that order, so the cache does best if they lie in it.
static Name *allocate_name(Names *names, const Name *stem, size_t length)
{
    enum { SHORT_SIZE = sizeof(Name) + sizeof(NameHead), CHUNK_SIZE = 256 * SHORT_SIZE };
    if (!stem || names->count < MANY_NAMES || length >= sizeof(NameHead))
        return arena_allocate_zeroed(names->arena,
                                     sizeof(Name) + MAX(length + 1, sizeof(NameHead)));
    NameSeries *series = &names->series[stem->id % NAME_SERIES];
    if (series->next == series->end) {
        series->next = arena_allocate_zeroed(names->arena, CHUNK_SIZE);
        series->end = series->next + CHUNK_SIZE;
    }
    series->next += SHORT_SIZE;
    return (void *)(series->next - SHORT_SIZE);
}

// New names come in runs of one stem, such as the labels of a debug build.
static const Name *intern_stem(Names *names, Slice text)
{
    if (!names->last_stem || !slice_equals(name_slice(names->last_stem), text))
        names->last_stem = names_intern(names, text);
    return names->last_stem;
}

const Name *names_add(Names *names, Slice text, uint32_t hash)
{
    if (names->count >= names->capacity / SLOTS_PER_NAME)
        grow(names);
    size_t stem_length = text.length;
    while (stem_length && ascii_is_digit(text.bytes[stem_length - 1]))
        stem_length--;
    uint64_t number = 0;
    for (size_t i = stem_length; i < text.length; i++)
        number = MIN(number * 10 + (uint64_t)(text.bytes[i] - '0'), UINT32_MAX);
    const Name *stem =
        stem_length < text.length ? intern_stem(names, (Slice){text.bytes, stem_length}) : NULL;
    Name *name = allocate_name(names, stem, text.length);
    *name = (Name){names->count++, (uint32_t)text.length, stem, (uint32_t)number, hash};
    if (text.length)
        memcpy(name->text, text.bytes, text.length);
    return *find_slot(names, text, hash) = name; // adding the stem may have moved the slots
}

const Name *names_intern(Names *names, Slice text)
{
    uint32_t hash = hash_of(text);
    const Name *known = names->capacity ? *find_slot(names, text, hash) : NULL;
    return known ? known : names_add(names, text, hash);
}

const Name *names_find(const Names *names, Slice text)
{
    return names->capacity ? *find_slot(names, text, hash_of(text)) : NULL;
}
