#include "machine/banks.h"

#include <inttypes.h>

enum { BANKS = 32, WORD = 4, BANK_ROW = BANKS * WORD, LONGEST_ROW = 8192, WIDEST_PADDING = 32 };

// Rows of `row` bytes are padded, or else their pieces of `unit` bytes are swapped.
typedef struct {
    uint32_t row, padding, unit;
} Arrangement;

static bool pairs_up(const BankPattern *pattern, unsigned distance)
{
    EACH_LANE (lane, pattern->lanes)
        if (pattern->lanes >> (lane ^ distance) & 1 &&
            pattern->offsets[lane] != pattern->offsets[lane ^ distance])
            return false;
    return true;
}

// The words of a wide access lie in neighbouring banks, so its first stands for all.
static void add_group(const BankPattern *pattern, LaneMask group, BankCost *cost)
{
    LaneMask crowds[BANKS] = {0};
    unsigned most = 0;
    EACH_LANE (lane, group) {
        uint32_t word = pattern->offsets[lane] / WORD;
        LaneMask *crowd = &crowds[word % BANKS];
        unsigned leader = lane; // the first to want that word
        EACH_LANE (other, *crowd)
            leader = pattern->offsets[other] / WORD == word ? other : leader;
        unsigned place_in_line = count_lanes(*crowd & (lane_bit(leader) - 1));
        cost->wavefront_of[lane] = (uint8_t)(cost->wavefronts + place_in_line);
        *crowd |= lane_bit(leader);
        most = MAX(most, count_lanes(*crowd));
        if (count_lanes(*crowd) > count_lanes(cost->crowd)) {
            cost->crowd = *crowd;
            cost->bank = word % BANKS;
        }
    }
    cost->wavefronts += most;
}

BankCost banks_cost(const BankPattern *pattern)
{
    BankCost cost = {0};
    unsigned width = BANK_ROW / MIN(MAX(pattern->size, WORD), BANK_ROW);
    for (unsigned first = 0; first < WARP_SIZE; first += width)
        cost.fewest += (pattern->lanes >> first & bits_mask(width)) != 0;
    if (width < WARP_SIZE && pattern->can_pair && (pairs_up(pattern, 1) || pairs_up(pattern, 2)))
        width *= 2;
    for (unsigned first = 0; first < WARP_SIZE; first += width)
        add_group(pattern, pattern->lanes & (LaneMask)(bits_mask(width) << first), &cost);
    return cost;
}

BankWitness banks_witness(const BankPattern *pattern, uint32_t warp)
{
    static_assert((int)WITNESS_LANES == WARP_SIZE, "a witness has room for a warp");
    BankCost cost = banks_cost(pattern);
    BankWitness witness = {
        .warp = warp, .size = pattern->size, .wavefronts = cost.wavefronts, .fewest = cost.fewest};
    EACH_LANE (lane, pattern->lanes) {
        uint32_t offset = pattern->offsets[lane];
        witness.lanes[lane] =
            (LaneAccess){true, offset / WORD % BANKS, cost.wavefront_of[lane], offset};
    }
    return witness;
}

static uint32_t pieces_of(Arrangement arrangement)
{
    return BANK_ROW / arrangement.unit;
}

static uint32_t rearranged(Arrangement arrangement, uint32_t offset)
{
    uint32_t row = offset / arrangement.row;
    if (arrangement.padding)
        return offset + row * arrangement.padding;
    return offset ^ row % pieces_of(arrangement) * arrangement.unit;
}

static uint64_t total_cost(const BankPatterns *patterns, const Arrangement *arrangement)
{
    uint64_t total = 0;
    VECTOR_EACH (const BankPattern, pattern, patterns) {
        BankPattern moved = *pattern;
        EACH_LANE (lane, arrangement ? moved.lanes : 0)
            moved.offsets[lane] = rearranged(*arrangement, moved.offsets[lane]);
        BankCost cost = banks_cost(&moved);
        total += MAX(cost.wavefronts, cost.fewest) * pattern->count;
    }
    return total;
}

typedef struct {
    const BankPatterns *patterns;
    uint32_t widest; // access, whose alignment must be kept
    Arrangement best;
    uint64_t cost;
} Search;

static void try_arrangement(Search *search, Arrangement arrangement)
{
    uint64_t cost = total_cost(search->patterns, &arrangement);
    if (cost < search->cost) {
        search->cost = cost;
        search->best = arrangement;
    }
}

// A padding is the smaller change to a kernel, so it wins a tie.
static void try_row(Search *search, uint32_t row)
{
    for (uint32_t padding = search->widest; padding <= WIDEST_PADDING && row % search->widest == 0;
         padding *= 2)
        try_arrangement(search, (Arrangement){row, padding});
    for (uint32_t unit = search->widest; unit <= WIDEST_PADDING && row % BANK_ROW == 0; unit *= 2)
        try_arrangement(search, (Arrangement){row, 0, unit});
}

// The distance between two lanes that meet in a bank is most likely a row of the array.
static uint32_t likely_row(const BankPattern *pattern)
{
    LaneMask crowd = banks_cost(pattern).crowd;
    uint32_t a = pattern->offsets[first_lane(crowd)];
    uint32_t b = pattern->offsets[first_lane(crowd & (crowd - 1) ? crowd & (crowd - 1) : crowd)];
    return MAX(MAX(a, b) / WORD * WORD - MIN(a, b) / WORD * WORD, BANK_ROW);
}

const char *banks_remedy(Arena *arena, const BankPatterns *patterns, const BankPattern *worst)
{
    uint64_t before = total_cost(patterns, NULL), fewest = 0;
    Search search = {patterns, WORD, .cost = before};
    VECTOR_EACH (const BankPattern, pattern, patterns) {
        search.widest = MAX(search.widest, pattern->size);
        fewest += banks_cost(pattern).fewest * pattern->count;
    }
    try_row(&search, likely_row(worst));
    for (uint32_t row = BANK_ROW; row <= LONGEST_ROW && search.cost > fewest; row *= 2)
        try_row(&search, row);
    if (search.cost == before)
        return NULL;
    Arrangement best = search.best;
    const char *change =
        best.padding
            ? string_format(arena, "pad every %u bytes with %u more", best.row, best.padding)
            : string_format(arena, "swizzle each byte offset as offset ^ (offset / %u %% %u * %u)",
                            best.row, pieces_of(best), best.unit);
    return string_format(arena,
                         "%s: the run's accesses to this array then take %" PRIu64
                         " wavefront%s in place of %" PRIu64 "%s",
                         change, search.cost, plural(search.cost), before,
                         search.cost == fewest ? ", with no conflict" : "");
}
