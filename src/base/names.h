// Interned strings: equal names are one pointer, and a dense id indexes side tables.
#ifndef PTXTIDY_BASE_NAMES_H
#define PTXTIDY_BASE_NAMES_H

#include "base/text.h"

typedef struct Name Name;

struct Name {
    uint32_t id; // counts from 0
    uint32_t length;
    // "%r12" has the stem "%r" and the number 12, for finding it in the range %r<N>.
    const Name *stem; // NULL without trailing digits
    uint32_t number;  // UINT32_MAX if larger
    uint32_t hash;
    char text[]; // ends in NUL, and is filled up with NULs to the size of a NameHead
};

// Room for numbered names, beside the others of their stem.
typedef struct {
    char *next, *end;
} NameSeries;

enum { NAME_SERIES = 31 };

// Start with `Names names = {.arena = arena}`.
typedef struct {
    Arena *arena;
    const Name **slots;
    uint32_t count, capacity;
    const Name *last_stem;
    NameSeries series[NAME_SERIES]; // by the id of the stem
} Names;

const Name *names_intern(Names *names, Slice text);
// For text that is known not to be interned yet.
const Name *names_add(Names *names, Slice text, uint32_t hash);
// NULL if it was never interned.
const Name *names_find(const Names *names, Slice text);

static inline Slice name_slice(const Name *name)
{
    return (Slice){name->text, name->length};
}

// Most names fit in two words, which are hashed and compared with no loop and no call.
typedef struct {
    uint64_t low, high;
} NameHead;

// Reads a whole NameHead at `bytes`, but keeps only `length` bytes of it.
static inline NameHead name_head(const char *bytes, size_t length)
{
    static const uint64_t ones_then_zeros[] = {UINT64_MAX, UINT64_MAX, 0, 0};
    NameHead head, mask;
    memcpy(&head, bytes, sizeof head);
    memcpy(&mask, (const char *)ones_then_zeros + sizeof mask - length, sizeof mask);
    return (NameHead){head.low & mask.low, head.high & mask.high};
}

static inline uint64_t name_mix(uint64_t hash, NameHead words)
{
    hash = (hash ^ words.low) * 0x9E3779B97F4A7C15U;
    return ((hash >> 32 | hash << 32) ^ words.high) * 0xD6E8FEB86659FD93U;
}

// The last two bytes are only added, so that %r100 to %r199 lie side by side and share their cache
// misses.
static inline size_t name_mixed_length(Slice text)
{
    return text.length > 2 ? text.length - 2 : 0;
}

static inline uint32_t name_hash(uint64_t mixed, Slice text)
{
    const uint8_t *end = (const uint8_t *)text.bytes + text.length;
    return (uint32_t)(mixed >> 32) + end[-1] + (text.length > 1 ? 10U * end[-2] : 0);
}

// Compilers number registers in order, so %r15 will be wanted soon after %r12.
static inline void name_prefetch_successors(const Name *name)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie outside the block, as no pointer may
    __builtin_prefetch((const void *)((uintptr_t)name + 128));
}

// Leaps over such a run.
enum { NAME_PROBE_STEP = 127 };

// A faster names_intern(), for text that is not empty and at which a whole NameHead can be read.
static inline const Name *names_intern_padded(Names *names, Slice text)
{
    if (text.length > sizeof(NameHead) || !names->capacity)
        return names_intern(names, text);
    NameHead head = name_head(text.bytes, text.length);
    uint32_t hash = name_hash(name_mix(0, name_head(text.bytes, name_mixed_length(text))), text);
    uint32_t i = hash, mask = names->capacity - 1;
    for (const Name *name; (name = names->slots[i & mask]); i += NAME_PROBE_STEP) {
        if (name->length == text.length && memcmp(name->text, &head, sizeof head) == 0) {
            name_prefetch_successors(name);
            return name;
        }
    }
    return names_add(names, text, hash);
}

#endif
