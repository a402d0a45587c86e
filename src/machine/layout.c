#include "machine/layout.h"

// No variable starts at 0, so that an offset without its base is not taken for an address.
enum { FIRST_START = 1024, BANK_ROW = 128, WIDEST_SWIZZLE = 1024 };

static void place(Arena *arena, Layout *layout, const Storage *storage, uint64_t size, uint32_t gap)
{
    uint32_t end = layout->placements.count ? VECTOR_LAST(&layout->placements)->end : FIRST_START;
    uint64_t alignment = MAX(storage->alignment, storage->is_dynamic ? WIDEST_SWIZZLE
                                                 : gap >= BANK_ROW   ? BANK_ROW
                                                                     : 1);
    uint64_t start = (end + gap + alignment - 1) / alignment * alignment;
    if (start + size > SHARED_SIZE) {
        layout->is_too_large = true;
        return;
    }
    Placement placement = {storage, (uint32_t)start, (uint32_t)(start + size),
                           layout->placements.count ? (uint32_t)(start - (start - end) / 4) : 0};
    VECTOR_PUSH(arena, &layout->placements, placement);
}

Layout layout_create(Arena *arena, const Module *module, const Indices *storage,
                     const Launch *launch)
{
    Layout layout = {0};
    const Storage *dynamic = NULL;
    uint64_t static_size = 0, needed = FIRST_START + WIDEST_SWIZZLE, count = 2;
    VECTOR_EACH (const uint32_t, index, storage) {
        const Storage *variable = &module->storage.items[*index];
        if (variable->space != SPACE_SHARED)
            continue;
        dynamic = variable->is_dynamic && !dynamic ? variable : dynamic;
        static_size += MIN(variable->size, SHARED_SIZE);
        needed += MIN(variable->size, SHARED_SIZE) + MAX(variable->alignment, BANK_ROW);
        count++;
    }
    uint64_t dynamic_size = !dynamic ? 0
                            : launch->shared_origin
                                ? launch->shared
                                : MAX_SHARED_BYTES - MIN(static_size, MAX_SHARED_BYTES);
    uint32_t gap = (uint32_t)((SHARED_SIZE - MIN(needed + dynamic_size, SHARED_SIZE)) / count);

    VECTOR_EACH (const uint32_t, index, storage) {
        const Storage *variable = &module->storage.items[*index];
        if (variable->space == SPACE_SHARED && !variable->is_dynamic)
            place(arena, &layout, variable, variable->size, gap);
    }
    if (dynamic)
        place(arena, &layout, dynamic, dynamic_size, gap);
    VECTOR_EACH (Placement, placement, &layout.placements)
        *map_slot(arena, &layout.starts, (uint64_t)(placement->storage - module->storage.items)) =
            &placement->start;
    VECTOR_EACH (const uint32_t, index, storage)
        if (module->storage.items[*index].space == SPACE_SHARED &&
            module->storage.items[*index].is_dynamic && !layout.is_too_large)
            *map_slot(arena, &layout.starts, *index) = &VECTOR_LAST(&layout.placements)->start;
    return layout;
}

const Placement *layout_find(const Layout *layout, uint32_t offset)
{
    uint32_t below;
    BISECT(below, layout->placements.count, i, layout->placements.items[i].reach <= offset);
    return below ? &layout->placements.items[below - 1] : NULL;
}

const char *layout_describe(Arena *arena, const Layout *layout, uint32_t offset)
{
    if (offset >= SHARED_SIZE && offset < SHADOW_SIZE)
        return string_format(arena, "column %u of tensor memory", offset % TENSOR_COLUMNS);
    const Placement *placement = layout_find(layout, offset);
    if (!placement)
        return string_format(arena, "shared address %u", offset);
    return string_format(arena, "%s%+d", placement->storage->name,
                         (int)(offset - placement->start));
}
