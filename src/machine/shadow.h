// Watches shared and tensor memory for races. For each byte it remembers the last writes and the
// reads since, and holds each new access against those by happens-before, so what it finds does not
// depend on the order in which the machine ran the warps. It never steers the run.
#ifndef PTXTIDY_MACHINE_SHADOW_H
#define PTXTIDY_MACHINE_SHADOW_H

#include "machine/race.h"

void shadow_start(Run *run);
// Returns the number under which the lanes of the turn then touch their places.
uint32_t shadow_begin(const Turn *turn, Access access);
// A write is silent if it stores what the bytes hold already. Returns whether any of the bytes had
// been written.
bool shadow_touch(const Turn *turn, uint32_t access, unsigned lane, Place place, uint32_t size,
                  bool is_silent);

// The chunks of 16 bytes that something reads in one page of 1,024.
typedef struct {
    uint32_t page;
    uint64_t chunks;
} PageChunks;

typedef VECTOR(PageChunks) ChunkSet;

void chunk_set_add(Arena *arena, ChunkSet *set, uint32_t offset);
// A quicker way for an asynchronous read of a whole matrix.
void shadow_read_chunks(const Turn *turn, uint32_t access, unsigned lane, ThreadBlock *block,
                        const ChunkSet *set);

// Whether another lane of this access has just written there.
bool shadow_is_written_by(const Run *run, Place place, uint32_t access);
// Names the last write there, alike in all runs that synchronise alike.
uint64_t shadow_version(const Run *run, Place place);

// The access writes from there on, but nobody knows how far.
void shadow_note_opaque(Run *run, uint32_t access, Place place);
void shadow_fence_proxy(const Turn *turn);
// After a loop was cut short, the accesses so far say nothing about the later ones.
void shadow_forget(Run *run);
// Once all threads have exited.
void shadow_finish(Run *run);
// How many words of shared memory the first block has written.
uint32_t shadow_footprint(const Run *run);

#endif
