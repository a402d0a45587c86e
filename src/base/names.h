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
    char text[];      // ends in NUL
};

typedef struct {
    uint64_t key;
    const Name *name;
} NameSlot;

// Start with `Names names = {.arena = arena}`.
typedef struct {
    Arena *arena;
    NameSlot *slots;
    uint32_t count, capacity;
} Names;

const Name *names_intern(Names *names, Slice text);
// NULL if it was never interned.
const Name *names_find(const Names *names, Slice text);

static inline Slice name_slice(const Name *name)
{
    return (Slice){name->text, name->length};
}

#endif
