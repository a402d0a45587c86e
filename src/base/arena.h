// All of the library's memory comes from arenas, so nothing has a destructor and running out of
// memory is handled in one place. An arena and its children belong to one thread at a time.
#ifndef PTXTIDY_BASE_ARENA_H
#define PTXTIDY_BASE_ARENA_H

#include <setjmp.h>
#include <string.h>

#include "base/common.h"

enum { HUGE_PAGE_SIZE = 2 << 20 };

typedef struct ArenaBlock ArenaBlock;
typedef struct Arena Arena;

struct Arena {
    char *cursor, *limit; // the free part of the newest block
    ArenaBlock *blocks, *spares;
    size_t block_size; // of the last one that was made
    uint64_t taken;    // bytes of all the blocks that it has made, for a budget
    bool expects_much;
    jmp_buf *on_exhaustion; // only a root's counts
    Arena *parent, *first_child, *next_sibling, *previous_sibling;
};

// Allocation never returns NULL: it jumps to `on_exhaustion`, or aborts if that is NULL.
// Returns NULL if not even the arena fits.
Arena *arena_create(jmp_buf *on_exhaustion);
// For a shorter lifetime. It is destroyed with its parent at the latest.
Arena *arena_create_child(Arena *parent);
void arena_destroy(Arena *arena);
// For an arena that will hold megabytes. It spends some memory to have fewer page faults.
void arena_expect_much(Arena *arena);
// Gives `child` another parent, and so another lifetime.
void arena_move(Arena *child, Arena *parent);
// Frees what was allocated and destroys the children, but keeps the blocks for reuse.
void arena_reset(Arena *arena);
// Runs `work` in a root arena. Returns false if memory ran out there, or if `arena` is NULL.
bool arena_try(Arena *arena, void (*work)(Arena *arena, void *context), void *context);
// For memory that another library failed to get.
_Noreturn void arena_exhausted(const Arena *arena);

void *arena_allocate_in_new_block(Arena *arena, size_t size);

// AddressSanitizer sees only whole blocks, unless it is told of each allocation and the gap after.
#if defined __has_feature
#if __has_feature(address_sanitizer)
#define ARENA_IS_SANITIZED
#endif
#endif
#if defined __SANITIZE_ADDRESS__ || defined ARENA_IS_SANITIZED
#include <sanitizer/asan_interface.h>
enum { ARENA_ALIGNMENT = 8, ARENA_GAP = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(memory, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(memory, size) ((void)0)
enum { ARENA_ALIGNMENT = 8, ARENA_GAP = 0 };
#endif

// The memory is not cleared.
static inline void *arena_allocate(Arena *arena, size_t size)
{
    if (size + ARENA_GAP >= (size_t)(arena->limit - arena->cursor))
        return arena_allocate_in_new_block(arena, size);
    void *memory = arena->cursor;
    arena->cursor += (size + ARENA_GAP + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

static inline void *arena_allocate_zeroed(Arena *arena, size_t size)
{
    return memset(arena_allocate(arena, size), 0, size);
}

// Moves `memory` to an allocation of `new_size` bytes. A large one is not left behind.
void *arena_grow(Arena *arena, void *memory, size_t old_size, size_t new_size);
// For memory from arena_grow() that nothing will read again. Only a large piece is really freed.
void arena_release(Arena *arena, void *memory, size_t size);
void *arena_copy(Arena *arena, const void *memory, size_t size);

// The product could wrap around where size_t has 32 bits. It becomes a size that no arena gives.
static inline size_t arena_array_size(uint64_t count, size_t item_size)
{
    return count < SIZE_MAX / 2 / item_size ? (size_t)count * item_size : SIZE_MAX / 2;
}

#define ARENA_NEW(arena, Type) ((Type *)arena_allocate_zeroed(arena, sizeof(Type)))
#define ARENA_NEW_ARRAY(arena, Type, count)                                                        \
    ((Type *)arena_allocate_zeroed(arena, arena_array_size(count, sizeof(Type))))

#endif
