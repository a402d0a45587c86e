// The values in a warp's local memory, or in a block's shared memory. A build with -G keeps every
// variable in local memory, so a run that did not follow values through it would show nothing.
#ifndef PTXTIDY_MACHINE_MEMORY_H
#define PTXTIDY_MACHINE_MEMORY_H

#include "machine/value.h"

typedef struct MemoryPage MemoryPage;

// Addresses count from 0. Shared memory has the same value in all lanes.
typedef struct {
    Arena *arena;
    Terms *terms;
    VECTOR(MemoryPage *) pages;
} Memory;

// `size` is at most 16 bytes; a value of more than 8 must be data.
void memory_store(Memory *memory, uint32_t address, unsigned size, const WarpValue *value,
                  LaneMask lanes);
// Bytes that hold nothing read as `blank`. The result may borrow from `memory` or `buffer`.
WarpValue memory_load(Memory *memory, uint32_t address, unsigned size, Sum blank, LaneMask lanes,
                      Lanes *buffer);
// Whether exactly this was the last store there.
bool memory_holds(Memory *memory, uint32_t address, unsigned size, Sum sum);
// Copies what the bytes hold, piece by piece.
void memory_copy(Memory *memory, uint32_t to, uint32_t from, uint32_t size, LaneMask lanes);
// Makes the bytes hold nothing.
void memory_erase(Memory *memory, uint32_t address, uint32_t size);
// Makes data of what the bytes hold. With `spares_pointers`, 8-byte values stay as they are.
void memory_forget(Memory *memory, uint32_t address, uint32_t size, LaneMask lanes,
                   bool spares_pointers);

#endif
