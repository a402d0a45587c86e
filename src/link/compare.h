// Whether two modules mean the same thing by one name.
#ifndef PTXTIDY_LINK_COMPARE_H
#define PTXTIDY_LINK_COMPARE_H

#include "link/symbols.h"

// "a.ptx:12"
const char *symbol_place(Arena *arena, const LinkSymbol *symbol);
// The message for `later` if nvlink cannot merge it with `earlier`. Otherwise NULL.
const char *symbols_conflict(Arena *arena, const LinkSymbol *later, const LinkSymbol *earlier);
// Prototypes with one key are the same to nvlink.
uint64_t prototype_key(const Interface *interface);

#endif
