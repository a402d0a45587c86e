#include "machine/memory.h"

enum { PAGE_SIZE = 128, WIDEST_NUMBER = 8 };

// What one store left. A later one may cover some of its bytes.
typedef struct {
    WarpValue value;
    uint32_t address;
    uint8_t size;
    bool is_whole;
} Piece;

struct MemoryPage {
    Piece *pieces[PAGE_SIZE];
};

static Piece *piece_at(const Memory *memory, uint32_t address)
{
    const MemoryPage *page = address / PAGE_SIZE < memory->pages.capacity
                                 ? memory->pages.items[address / PAGE_SIZE]
                                 : NULL;
    return page ? page->pieces[address % PAGE_SIZE] : NULL;
}

static Piece *exact_piece(const Memory *memory, uint32_t address, unsigned size)
{
    Piece *piece = piece_at(memory, address);
    return piece && piece->is_whole && piece->address == address && piece->size == size ? piece
                                                                                        : NULL;
}

static void cover(Memory *memory, uint32_t address, Piece *piece)
{
    VECTOR_RESERVE(memory->arena, &memory->pages, (size_t)address / PAGE_SIZE + 1);
    MemoryPage **page = &memory->pages.items[address / PAGE_SIZE];
    if (!*page) {
        *page = ARENA_NEW(memory->arena, MemoryPage);
        memory->terms->work += sizeof **page / BYTES_OF_WORK;
    }
    Piece **slot = &(*page)->pieces[address % PAGE_SIZE];
    if (*slot)
        (*slot)->is_whole = false;
    *slot = piece;
}

// The bytes from `address` on that belong to the same piece, or to none.
static unsigned run_length(const Memory *memory, uint32_t address, uint32_t most)
{
    const Piece *piece = piece_at(memory, address);
    unsigned length = 1;
    while (length < most && piece_at(memory, address + length) == piece)
        length++;
    return length;
}

WarpValue memory_load(Memory *memory, uint32_t address, unsigned size, Sum blank, LaneMask lanes,
                      Lanes *buffer)
{
    const Piece *exact = exact_piece(memory, address, size);
    if (exact)
        return exact->value;
    if (!memory->pages.capacity ||
        (!piece_at(memory, address) && run_length(memory, address, size) == size))
        return value_uniform(blank);
    const IsaCalculation extract = {ISA_EXTRACTS, KIND_UNSIGNED, 64, 64};
    const IsaCalculation insert = {ISA_INSERTS, KIND_UNSIGNED, 64, 64};
    WarpValue whole = value_known(0);
    for (unsigned done = 0, length; done < size; done += length) {
        const Piece *piece = piece_at(memory, address + done);
        length = run_length(memory, address + done, size - done);
        Lanes extracted, inserted;
        WarpValue part = value_uniform(blank);
        if (piece) {
            WarpValue field[ISA_MAX_INPUTS] = {
                piece->value, value_known(8 * (uint64_t)(address + done - piece->address)),
                value_known(8 * (uint64_t)length)};
            part = value_calculate(memory->terms, extract, field, lanes, &extracted);
        }
        WarpValue parts[] = {part, whole, value_known(8 * (uint64_t)done),
                             value_known(8 * (uint64_t)length)};
        if (done)
            part = value_calculate(memory->terms, insert, parts, lanes, &inserted);
        whole.lanes = buffer;
        value_assign(memory->arena, &whole, &part, ALL_LANES);
    }
    memory->terms->work += size;
    return whole;
}

void memory_store(Memory *memory, uint32_t address, unsigned size, const WarpValue *value,
                  LaneMask lanes)
{
    Piece *piece = exact_piece(memory, address, size);
    if (!piece) {
        piece = ARENA_NEW(memory->arena, Piece);
        *piece = (Piece){.address = address, .size = (uint8_t)size, .is_whole = true};
        if (lanes != ALL_LANES && piece_at(memory, address)) {
            Lanes buffer;
            WarpValue old = memory_load(memory, address, size, (Sum){0}, ~lanes, &buffer);
            value_assign(memory->arena, &piece->value, &old, ALL_LANES);
        }
        for (unsigned i = 0; i < size; i++)
            cover(memory, address + i, piece);
        memory->terms->work += 2 + (value->spread > SPREAD_UNIFORM) * sizeof(Lanes) / BYTES_OF_WORK;
    }
    value_assign(memory->arena, &piece->value, value, lanes);
}

bool memory_holds(Memory *memory, uint32_t address, unsigned size, Sum sum)
{
    const Piece *piece = exact_piece(memory, address, size);
    if (piece || sum.term || size > WIDEST_NUMBER)
        return piece && sums_are_equal(value_at(&piece->value, 0), sum);
    Lanes buffer;
    WarpValue held = memory_load(memory, address, size, (Sum){0, TERM_DATA}, 1, &buffer);
    return sums_are_equal(value_at(&held, 0), sum);
}

void memory_copy(Memory *memory, uint32_t to, uint32_t from, uint32_t size, LaneMask lanes)
{
    for (uint32_t done = 0, length; done < size; done += length) {
        length = run_length(memory, from + done, MIN(size - done, WIDEST_NUMBER));
        Lanes buffer;
        WarpValue value = memory_load(memory, from + done, length, (Sum){0}, lanes, &buffer);
        memory_store(memory, to + done, length, &value, lanes);
        memory->terms->work++;
    }
}

void memory_erase(Memory *memory, uint32_t address, uint32_t size)
{
    for (uint32_t i = 0; memory->pages.capacity && i < size; i++)
        if (piece_at(memory, address + i))
            cover(memory, address + i, NULL);
}

void memory_forget(Memory *memory, uint32_t address, uint32_t size, LaneMask lanes,
                   bool spares_pointers)
{
    for (uint32_t done = 0, length; done < size; done += length) {
        Piece *piece = piece_at(memory, address + done);
        length = run_length(memory, address + done, MIN(size - done, WIDEST_NUMBER));
        if (!piece)
            memory_store(memory, address + done, length, &(WarpValue){0, TERM_DATA, SPREAD_UNIFORM},
                         lanes);
        else if (!spares_pointers || piece->size < WIDEST_NUMBER)
            value_forget(memory->arena, &piece->value, lanes, false);
        memory->terms->work += 2;
    }
}
