#include "base/arena.h"

#include <stdlib.h>

// An allocation above LARGE_SIZE has a block to itself, which lets realloc() grow it.
enum { FIRST_BLOCK_SIZE = 4096, BLOCK_SIZE = 64 * 1024, LARGE_SIZE = 16 * 1024 };

struct ArenaBlock {
    ArenaBlock *next;
    size_t size;
    char bytes[];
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

Arena *arena_create_child(Arena *parent)
{
    Arena *child = arena_create(NULL);
    if (!child)
        arena_exhausted(parent);
    child->parent = parent;
    child->next_sibling = parent->first_child;
    if (child->next_sibling)
        child->next_sibling->previous_sibling = child;
    parent->first_child = child;
    return child;
}

// Frees all but the block that ends at `kept_limit`, and returns that block.
static ArenaBlock *free_contents(Arena *arena, const char *kept_limit)
{
    while (arena->first_child)
        arena_destroy(arena->first_child);
    ArenaBlock *kept = NULL;
    for (ArenaBlock *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        if (block->bytes + block->size == kept_limit)
            kept = block;
        else
            free(block);
    }
    return kept;
}

void arena_destroy(Arena *arena)
{
    if (!arena)
        return;
    free_contents(arena, NULL);
    if (arena->next_sibling)
        arena->next_sibling->previous_sibling = arena->previous_sibling;
    if (arena->previous_sibling)
        arena->previous_sibling->next_sibling = arena->next_sibling;
    else if (arena->parent)
        arena->parent->first_child = arena->next_sibling;
    free(arena);
}

void arena_reset(Arena *arena)
{
    arena->blocks = free_contents(arena, arena->limit);
    if (arena->blocks) {
        arena->blocks->next = NULL;
        arena->cursor = arena->blocks->bytes;
        ASAN_POISON_MEMORY_REGION(arena->cursor, arena->blocks->size);
    }
}

static ArenaBlock *resize_block(const Arena *arena, ArenaBlock *block, size_t size)
{
    block = size < SIZE_MAX / 2 ? realloc(block, sizeof *block + size) : NULL;
    if (!block)
        arena_exhausted(arena);
    block->size = size;
    return block;
}

static char *add_block(Arena *arena, size_t size)
{
    ArenaBlock *block = resize_block(arena, NULL, size);
    block->next = arena->blocks;
    arena->blocks = block;
    return block->bytes;
}

void *arena_allocate_in_new_block(Arena *arena, size_t size)
{
    if (size > LARGE_SIZE)
        return add_block(arena, size);
    size_t block_size = !arena->limit && size < FIRST_BLOCK_SIZE ? FIRST_BLOCK_SIZE : BLOCK_SIZE;
    arena->cursor = add_block(arena, block_size);
    arena->limit = arena->cursor + block_size;
    ASAN_POISON_MEMORY_REGION(arena->cursor, block_size);
    return arena_allocate(arena, size);
}

// Only the newest blocks are searched, so that growing stays cheap in an arena of any size.
static ArenaBlock **find_own_block(Arena *arena, const void *memory, size_t size)
{
    enum { SEARCH_DEPTH = 64 };
    ArenaBlock **link = &arena->blocks;
    for (int depth = 0; *link && depth < SEARCH_DEPTH; depth++, link = &(*link)->next)
        if ((*link)->bytes == memory && (*link)->size == size)
            return (*link)->bytes + size == arena->limit ? NULL : link;
    return NULL;
}

void *arena_grow(Arena *arena, void *memory, size_t old_size, size_t new_size)
{
    ArenaBlock **link = old_size > LARGE_SIZE ? find_own_block(arena, memory, old_size) : NULL;
    if (link) {
        *link = resize_block(arena, *link, new_size);
        return (*link)->bytes;
    }
    void *moved = arena_allocate(arena, new_size);
    return old_size ? memcpy(moved, memory, old_size) : moved;
}

void *arena_copy(Arena *arena, const void *memory, size_t size)
{
    void *copy = arena_allocate(arena, size);
    return size ? memcpy(copy, memory, size) : copy;
}
