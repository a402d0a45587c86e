#define _GNU_SOURCE // for madvise()

#include "base/arena.h"

#include <stdlib.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

enum {
    FIRST_BLOCK_SIZE = 4096,
    GROWTH = 8,
    LARGEST_BLOCK_SIZE = GROWTH * HUGE_PAGE_SIZE,
    LARGE_SIZE = 16 * 1024, // a larger allocation gets a block to itself, which realloc() can grow
    LARGE_AMONG_MUCH = HUGE_PAGE_SIZE / 4,
};

struct ArenaBlock {
    ArenaBlock *next;
    size_t size;
    bool is_shared; // by many allocations
    _Alignas(ARENA_ALIGNMENT) char bytes[];
};

void arena_exhausted(const Arena *arena)
{
    while (arena->parent)
        arena = arena->parent;
    if (arena->on_exhaustion)
        longjmp(*arena->on_exhaustion, 1);
    abort();
}

Arena *arena_create(jmp_buf *on_exhaustion)
{
    Arena *arena = calloc(1, sizeof *arena);
    if (arena)
        arena->on_exhaustion = on_exhaustion;
    return arena;
}

bool arena_try(Arena *arena, void (*work)(Arena *arena, void *context), void *context)
{
    if (!arena)
        return false;
    jmp_buf *outer = arena->on_exhaustion;
    jmp_buf exhausted;
    if (setjmp(exhausted)) {
        arena->on_exhaustion = outer;
        return false;
    }
    arena->on_exhaustion = &exhausted;
    work(arena, context);
    arena->on_exhaustion = outer;
    return true;
}

static void detach(Arena *arena)
{
    if (arena->next_sibling)
        arena->next_sibling->previous_sibling = arena->previous_sibling;
    if (arena->previous_sibling)
        arena->previous_sibling->next_sibling = arena->next_sibling;
    else if (arena->parent)
        arena->parent->first_child = arena->next_sibling;
}

void arena_move(Arena *child, Arena *parent)
{
    detach(child);
    child->parent = parent;
    child->previous_sibling = NULL;
    child->next_sibling = parent->first_child;
    if (child->next_sibling)
        child->next_sibling->previous_sibling = child;
    parent->first_child = child;
}

Arena *arena_create_child(Arena *parent)
{
    Arena *child = arena_create(NULL);
    if (!child)
        arena_exhausted(parent);
    arena_move(child, parent);
    return child;
}

void arena_expect_much(Arena *arena)
{
    arena->expects_much = true;
    arena->block_size = MAX(arena->block_size, HUGE_PAGE_SIZE / GROWTH);
}

static void push(ArenaBlock **list, ArenaBlock *block)
{
    block->next = *list;
    *list = block;
}

static ArenaBlock *pop(ArenaBlock **list)
{
    ArenaBlock *block = *list;
    *list = block->next;
    return block;
}

void arena_reset(Arena *arena)
{
    while (arena->first_child)
        arena_destroy(arena->first_child);
    while (arena->blocks) {
        ArenaBlock *block = pop(&arena->blocks);
        if (block->is_shared) {
            ASAN_POISON_MEMORY_REGION(block->bytes, block->size);
            push(&arena->spares, block);
        } else {
            free(block);
        }
    }
    arena->cursor = arena->limit = NULL;
}

void arena_destroy(Arena *arena)
{
    if (!arena)
        return;
    arena_reset(arena);
    while (arena->spares)
        free(pop(&arena->spares));
    detach(arena);
    free(arena);
}

// Faults on small pages would take a fifth of the time that a large file needs.
static void *allocate_pages(size_t size)
{
#ifdef MADV_HUGEPAGE
    if (size >= HUGE_PAGE_SIZE) {
        // The last page is a huge one too if a quarter of it is wanted.
        size_t huge = (size + HUGE_PAGE_SIZE * 3 / 4) / HUGE_PAGE_SIZE * HUGE_PAGE_SIZE;
        void *memory = NULL;
        if (posix_memalign(&memory, HUGE_PAGE_SIZE, MAX(size, huge)) == 0)
            madvise(memory, huge, MADV_HUGEPAGE);
        return memory;
    }
#endif
    return malloc(size);
}

// `block` may be NULL.
static ArenaBlock *resize_block(Arena *arena, ArenaBlock *block, size_t size)
{
    if (size >= SIZE_MAX / 2)
        arena_exhausted(arena);
    block = block ? realloc(block, sizeof *block + size) : allocate_pages(sizeof *block + size);
    if (!block)
        arena_exhausted(arena);
    arena->taken += size;
    block->size = size;
    block->is_shared = false;
    return block;
}

static ArenaBlock *next_shared_block(Arena *arena)
{
    if (arena->spares)
        return pop(&arena->spares);
    arena->block_size = MIN(MAX(arena->block_size * GROWTH, FIRST_BLOCK_SIZE), LARGEST_BLOCK_SIZE);
    ArenaBlock *block = resize_block(arena, NULL, arena->block_size - sizeof *block);
    block->is_shared = true;
    ASAN_POISON_MEMORY_REGION(block->bytes, block->size);
    return block;
}

void *arena_allocate_in_new_block(Arena *arena, size_t size)
{
    if (size > LARGE_SIZE) {
        push(&arena->blocks, resize_block(arena, NULL, size));
        return arena->blocks->bytes;
    }
    push(&arena->blocks, next_shared_block(arena));
    arena->cursor = arena->blocks->bytes;
    arena->limit = arena->cursor + arena->blocks->size;
    return arena_allocate(arena, size);
}

// Only the newest blocks are searched, so that growing stays cheap in an arena of any size.
static ArenaBlock **find_own_block(Arena *arena, const void *memory)
{
    enum { SEARCH_DEPTH = 64 };
    ArenaBlock **link = &arena->blocks;
    for (int depth = 0; *link && depth < SEARCH_DEPTH; depth++, link = &(*link)->next)
        if ((*link)->bytes == memory && !(*link)->is_shared)
            return link;
    return NULL;
}

void *arena_grow(Arena *arena, void *memory, size_t old_size, size_t new_size)
{
    ArenaBlock **link = old_size > LARGE_SIZE ? find_own_block(arena, memory) : NULL;
    if (link) {
        *link = resize_block(arena, *link, new_size);
        return (*link)->bytes;
    }
    bool is_large = new_size > (arena->expects_much ? LARGE_AMONG_MUCH : LARGE_SIZE);
    void *moved =
        is_large ? arena_allocate_in_new_block(arena, new_size) : arena_allocate(arena, new_size);
    return old_size ? memcpy(moved, memory, old_size) : moved;
}

void arena_release(Arena *arena, void *memory, size_t size)
{
    ArenaBlock **link = size > LARGE_SIZE ? find_own_block(arena, memory) : NULL;
    if (link)
        free(pop(link));
    else
        ASAN_POISON_MEMORY_REGION(memory, size);
}

void *arena_copy(Arena *arena, const void *memory, size_t size)
{
    void *copy = arena_allocate(arena, size);
    return size ? memcpy(copy, memory, size) : copy;
}
