#include "machine/copy.h"

#include "machine/cost.h"
#include "machine/mbarrier.h"
#include "machine/queue.h"
#include "machine/shared.h"

// All that is known of a tile of a tensor is that it covers its first bytes.
enum { BULK_ALIGNMENT = 16, TENSOR_ALIGNMENT = 128, RESPONSE_SIZE = 16, NO_INPUT = 99 };

// What one lane asks for. The first three are the positions of inputs.
typedef struct {
    unsigned destination, source, mbarrier;
    Sum size; // data if a tensor map hides it
    uint32_t alignment;
    uint64_t blocks; // a bit for each that gets a copy; 0 for the one that the address names
    bool is_atomic, is_pair;
} BulkCopy;

void copy_small(const Turn *turn)
{
    enum { DESTINATION, SOURCE, SIZE };
    Run *run = turn->run;
    Lanes buffers[3];
    WarpValue address = turn_read(turn, step_input(turn->step, DESTINATION), &buffers[0]);
    WarpValue source = turn_read(turn, step_input(turn->step, SOURCE), &buffers[1]);
    address_settle(turn, &address, &buffers[2]);
    turn_touch(turn, value_at(&address, first_lane(turn->lanes)).number);
    uint32_t size = step_constant(turn->step, SIZE);
    cost_of_shared(turn, &address, turn->lanes, size);
    cost_of_global(turn, &source, size);
    Access model = {.writes = true, .is_per_lane = true, .end = queue_start(turn, QUEUE_COPY)->end};
    uint32_t access = shadow_begin(turn, model);
    EACH_LANE (lane, turn->lanes) {
        Place place;
        AddressVerdict verdict =
            address_find(turn, lane, value_at(&address, lane), (Extent){size, size, true}, &place);
        if (verdict == ADDRESS_UNKNOWN)
            address_lose_track(turn);
        if (verdict != ADDRESS_FOUND)
            continue;
        TermId data = TERM_DATA;
        if (run->detail == DETAIL_DATA)
            data = term_of_fingerprint(
                key_with_number(terms_signature(run->terms, value_at(&source, lane)), 0));
        shadow_touch(turn, access, lane, place, size, shared_put_data(run, place, size, data));
    }
}

static Sum input_at(const Turn *turn, unsigned input, unsigned lane)
{
    Lanes buffers[2];
    Turn single = *turn;
    single.lanes = lane_bit(lane);
    WarpValue value = turn_read(&single, step_input(turn->step, input), &buffers[0]);
    address_settle(&single, &value, &buffers[1]);
    return value_at(&value, lane);
}

static unsigned if_shared(const Step *step, unsigned input)
{
    return step_input(step, input)->space == SPACE_GLOBAL ? NO_INPUT : input;
}

static bool describe(const Turn *turn, unsigned lane, BulkCopy *copy)
{
    const Step *step = turn->step;
    *copy = (BulkCopy){0, NO_INPUT, 1, {0, TERM_DATA}, BULK_ALIGNMENT};
    switch (step->action) {
    case ACTION_COPIES_BULK:
        *copy = (BulkCopy){
            if_shared(step, 0),      if_shared(step, 1), 3,
            input_at(turn, 2, lane), BULK_ALIGNMENT,     .is_atomic = step_constant(step, 5)};
        return turn_need_lane(turn, 4, lane, &copy->blocks);
    case ACTION_LOADS_TENSOR:
        copy->alignment = TENSOR_ALIGNMENT;
        copy->is_pair = step_constant(step, 3);
        return turn_need_lane(turn, 2, lane, &copy->blocks);
    case ACTION_STORES_TENSOR:
        *copy = (BulkCopy){NO_INPUT, 0, NO_INPUT, copy->size, TENSOR_ALIGNMENT};
        return true;
    case ACTION_STORES_ASYNC:
        copy->size = (Sum){copy->alignment = step_constant(step, 2)};
        copy->is_atomic = step_constant(step, 3);
        return true;
    default:
        copy->size = (Sum){RESPONSE_SIZE};
        copy->blocks = step_constant(step, 2) ? bits_mask(turn->run->block_count) : 0;
        return true;
    }
}

// Touches one side of the copy, in `block` if that is not NULL.
static void touch(const Turn *turn, unsigned lane, const BulkCopy *copy, Access access,
                  ThreadBlock *block)
{
    Run *run = turn->run;
    Sum address = input_at(turn, access.writes ? copy->destination : copy->source, lane);
    Extent extent = {copy->size.term ? BULK_ALIGNMENT : (uint32_t)copy->size.number,
                     copy->alignment, access.writes};
    Place place;
    // Only an mbarrier's address is ever cut down to that of the first block.
    if (!(address.number & MAPPED_ADDRESS) && !(address.number >> RANK_SHIFT & 0xF))
        block = block ? block : turn->warp->block;
    AddressVerdict verdict = address_find(turn, lane, address, extent, &place);
    if (access.writes && (verdict == ADDRESS_UNKNOWN || copy->size.term))
        address_lose_part(turn, block ? block : turn->warp->block, address);
    if (verdict != ADDRESS_FOUND)
        return;
    place.block = block ? block : place.block;
    turn_touch(turn, place.offset);
    access.uses_proxy = turn->step->action != ACTION_STORES_ASYNC;
    access.strength = access.writes && copy->is_atomic ? STRENGTH_ATOMIC : STRENGTH_WEAK;
    if (access.writes)
        shared_put_data(run, place, extent.size, TERM_DATA);
    uint32_t number = shadow_begin(turn, access);
    shadow_touch(turn, number, lane, place, extent.size, false);
    if (access.writes && copy->size.term)
        shadow_note_opaque(run, number, place);
}

// Finds the mbarrier for each block in the mask, or else the one at the address. In a pair, the
// address says which of the two blocks is told.
static unsigned find_mbarriers(const Turn *turn, unsigned lane, unsigned input, uint64_t blocks,
                               bool is_pair, Mbarrier **found)
{
    Run *run = turn->run;
    uint64_t address = 0;
    if (!turn_need_lane(turn, input, lane, &address))
        return 0;
    if (blocks >> run->block_count) {
        run_stop(run, OUTCOME_MISFIT, turn->step->span, "it reaches block %u of a cluster of %u",
                 last_lane((LaneMask)blocks), run->block_count);
        return 0;
    }
    Place named = address_place(turn, address);
    unsigned count = 0;
    EACH_LANE (rank, named.block ? MAX((LaneMask)blocks, 1) : 0) {
        uint32_t told = is_pair ? (rank & ~1U) | (named.block->rank & 1) : rank;
        Place place = {blocks ? &run->blocks[MIN(told, run->block_count - 1)] : named.block,
                       named.offset};
        found[count] = mbarrier_at(turn, lane, place);
        if (!found[count++])
            return 0;
    }
    return count;
}

static void copy_and_signal(const Turn *turn, unsigned lane, const BulkCopy *copy)
{
    Mbarrier *found[MAX_CLUSTER_BLOCKS];
    unsigned count = find_mbarriers(turn, lane, copy->mbarrier, copy->blocks, copy->is_pair, found);
    LaneMask ranks = (LaneMask)copy->blocks;
    for (unsigned i = 0; i < count; i++, ranks &= ranks - 1) {
        Event *end = &found[i]->open->end;
        if (copy->source != NO_INPUT)
            touch(turn, lane, copy, (Access){.end = end}, NULL);
        touch(turn, lane, copy, (Access){.writes = true, .end = end},
              ranks ? &turn->run->blocks[first_lane(ranks)] : NULL);
        mbarrier_complete_bytes(turn, lane, found[i], copy->size);
    }
}

// Lanes that have made their copies go on alone if a later one must wait for its mbarrier.
static bool must_wait(const Turn *turn, unsigned lane)
{
    LaneMask done = turn->lanes & (lane_bit(lane) - 1);
    if (turn->path->wait && done) {
        Path *ahead = warp_split(turn->warp, turn->path, done);
        ahead->wait = WAIT_NONE;
        ahead->step++;
    }
    return turn->path->wait || turn->run->outcome != OUTCOME_RUNNING;
}

void copy_bulk(const Turn *turn)
{
    EACH_LANE (lane, turn->lanes) {
        BulkCopy copy;
        if (!describe(turn, lane, &copy))
            return;
        if (step_input(turn->step, copy.mbarrier)->kind)
            copy_and_signal(turn, lane, &copy);
        else if (copy.source != NO_INPUT)
            touch(turn, lane, &copy,
                  (Access){.is_per_lane = true, .end = queue_start(turn, QUEUE_BULK)->end}, NULL);
        if (must_wait(turn, lane))
            return;
    }
}

void copy_arrive_when_done(const Turn *turn)
{
    bool is_products = turn->step->action == ACTION_ARRIVES_AFTER_PRODUCTS;
    Lanes buffer;
    WarpValue address = turn_read(turn, step_input(turn->step, 0), &buffer);
    Turn group = *turn;
    for (LaneMask rest = turn->lanes; rest; rest &= ~group.lanes) {
        unsigned lane = first_lane(rest);
        uint64_t blocks = 0;
        Mbarrier *found[MAX_CLUSTER_BLOCKS];
        group.lanes = value_peers(&address, rest) == turn->lanes ? rest : lane_bit(lane);
        if (is_products && !turn_need_lane(turn, 1, lane, &blocks))
            return;
        unsigned count = find_mbarriers(turn, lane, 0, blocks, false, found);
        for (unsigned i = 0; i < count; i++) {
            queue_signal(&group, is_products ? QUEUE_COLUMNS : QUEUE_COPY, &found[i]->open->end);
            mbarrier_arrive(turn, group.lanes, found[i],
                            is_products || step_constant(turn->step, 1));
        }
        if (must_wait(turn, lane))
            return;
    }
}
