#include "machine/product.h"

#include "machine/address.h"
#include "machine/barrier.h"
#include "machine/queue.h"

// A product takes 32 bytes of each row of a dense factor. Matrices lie in cores of 8 rows.
enum { CHUNK = 16, DEPTH_BYTES = 32, CORE_ROWS = 8, WARPGROUP_ROWS = 64 };
enum { GROUP_LANES = 16, TENSOR_LANES = 128, PACKED_FACTOR_COLUMNS = 8 };

typedef struct {
    uint32_t rows, bits, depth_bytes;
    bool is_transposed;
} Factor;

typedef struct {
    uint32_t start, leading, stride;
    uint32_t swizzle; // the bytes that are mixed; CHUNK for none
    bool is_plain;    // it uses none of the rarer modes
} Descriptor;

static Descriptor decode(uint64_t bits)
{
    static const uint32_t SWIZZLES[] = {CHUNK, 128, 64, 32};
    const uint32_t field = 0x3FFF;
    return (Descriptor){(bits & field) * CHUNK, (bits >> 16 & field) * CHUNK,
                        (bits >> 32 & field) * CHUNK, SWIZZLES[bits >> 62], !(bits >> 49 & 0x1FFF)};
}

// The offset of a chunk of 16 bytes, by its line and its position in that line. Lines are the rows
// of a factor, or its columns if it is transposed.
static uint32_t chunk_offset(Descriptor matrix, bool is_transposed, uint32_t line, uint32_t chunk)
{
    uint32_t width = matrix.swizzle / CHUNK;
    bool swaps_strides = is_transposed && width == 1;
    uint32_t offset = matrix.start + line % CORE_ROWS * matrix.swizzle + chunk % width * CHUNK +
                      line / CORE_ROWS * (swaps_strides ? matrix.leading : matrix.stride) +
                      chunk / width * (swaps_strides ? matrix.stride : matrix.leading);
    return offset ^ (offset >> 7 & (width - 1)) * CHUNK;
}

static bool known_input(const Turn *turn, unsigned input, unsigned lane, uint64_t *number)
{
    Lanes buffer;
    WarpValue value = turn_read(turn, step_input(turn->step, input), &buffer);
    Sum sum = value_at(&value, lane);
    if (!step_input(turn->step, input)->kind ||
        (sum.term && !solver_may_pin(turn->run->solver, sum.term)))
        return false;
    *number = solver_pin(turn->run->solver, sum);
    return true;
}

static void list_chunks(Run *run, Descriptor matrix, Factor factor, ChunkSet *set)
{
    uint32_t lines = factor.is_transposed ? factor.depth_bytes * 8 / factor.bits : factor.rows;
    uint32_t chunks =
        (factor.is_transposed ? factor.rows * factor.bits / 8 : factor.depth_bytes) / CHUNK;
    if (!matrix.is_plain)
        lines = chunks = 1;
    for (uint32_t line = 0; line < lines; line++) {
        for (uint32_t chunk = 0; chunk < chunks; chunk++) {
            uint32_t offset = chunk_offset(matrix, factor.is_transposed, line, chunk);
            if (offset < SHARED_SIZE)
                chunk_set_add(run->arena, set, offset);
        }
    }
    run->terms->work += lines * chunks / 4;
}

static void read_factor(const Turn *turn, uint32_t access, unsigned lane, unsigned input,
                        ThreadBlock *block, Factor factor)
{
    Run *run = turn->run;
    uint64_t descriptor = 0;
    if (!known_input(turn, input, lane, &descriptor))
        return;
    uint64_t shape = (uint64_t)factor.rows << 32 | factor.depth_bytes << 16 | factor.bits << 1 |
                     factor.is_transposed;
    ChunkSet *set =
        MAP_OBTAIN(run->arena, &run->matrices, key_with_number(descriptor, shape), ChunkSet);
    if (!set->count)
        list_chunks(run, decode(descriptor), factor, set);
    turn_touch(turn, descriptor);
    shadow_read_chunks(turn, access, lane, block, set);
}

static bool follows_product(const Turn *turn)
{
    const Step *first = turn->path->frame->visit->code->blocks[turn->step->block].first;
    for (const Step *step = turn->step; step-- > first && !turn->step->has_guard;)
        if (step->action > ACTION_GIVES_ACTIVE_LANES)
            return step->action == ACTION_MULTIPLIES_TO_REGISTERS && !step->has_guard;
    return false;
}

// A product is the work of a whole warpgroup: it starts when all four warps have come, and any of
// them can await it. So they meet before a row of products, and the last makes the accesses.
void product_to_registers(const Turn *turn)
{
    enum { A, B, BITS, TRANSPOSES_A, TRANSPOSES_B, COLUMNS, IS_SPARSE };
    const Step *step = turn->step;
    Warp *warp = turn->warp;
    if (!follows_product(turn)) {
        BarrierRound *round = barrier_meet_warpgroup(turn);
        if (!round)
            return;
        warp->products = &round->products;
        warp->leads_products = !turn->passed;
    }
    Batch *batch = queue_start(turn, QUEUE_PRODUCT);
    event_imply(&turn->run->clocks, warp->products, batch->end);
    if (!batch->products.count ||
        (*VECTOR_LAST(&batch->products))->accumulator != step->accumulator)
        VECTOR_PUSH(turn->run->arena, &batch->products, step);
    turn_write_data(turn, 0);
    if (!warp->leads_products)
        return;
    uint32_t access = shadow_begin(turn, (Access){.uses_proxy = true, .end = warp->products});
    unsigned lane = first_lane(turn->lanes);
    uint32_t bits = step_constant(step, BITS);
    read_factor(turn, access, lane, A, warp->block,
                (Factor){WARPGROUP_ROWS, bits, DEPTH_BYTES, step_constant(step, TRANSPOSES_A)});
    read_factor(turn, access, lane, B, warp->block,
                (Factor){step_constant(step, COLUMNS), bits,
                         DEPTH_BYTES << step_constant(step, IS_SPARSE),
                         step_constant(step, TRANSPOSES_B)});
}

// An address in tensor memory has the lane in its high half and the column in its low one.
static void touch_columns(const Turn *turn, uint32_t access, unsigned lane, unsigned input,
                          ThreadBlock *block, uint32_t columns, uint32_t lanes)
{
    uint64_t address = 0;
    if (!known_input(turn, input, lane, &address))
        return;
    uint32_t column = address & UINT16_MAX, first = address >> 16 & UINT16_MAX;
    turn_touch(turn, address);
    for (uint32_t at = first; at < MIN(first + lanes, TENSOR_LANES) && column < TENSOR_COLUMNS;
         at += GROUP_LANES)
        shadow_touch(turn, access, lane,
                     (Place){block, SHARED_SIZE + at / GROUP_LANES * TENSOR_COLUMNS + column},
                     MIN(columns, TENSOR_COLUMNS - column), false);
}

static Access pipelined_access(const Turn *turn, bool writes, bool uses_proxy)
{
    return (Access){writes, .uses_proxy = uses_proxy, .is_pipelined = true,
                    .end = queue_start(turn, QUEUE_COLUMNS)->end};
}

// Each block of a pair gives half the rows of both factors. Where the result does not fill all
// lanes, only its first column is followed.
static void multiply_in(const Turn *turn, unsigned lane, ThreadBlock *block, uint64_t shape)
{
    enum { A, B, BITS, SHAPE, D, IS_PAIR, IS_SPARSE };
    const Step *step = turn->step;
    uint32_t blocks = 1 + step_constant(step, IS_PAIR), bits = step_constant(step, BITS);
    uint32_t rows = (shape >> 24 & 0x1F) * 16 / blocks, columns = (shape >> 17 & 0x3F) * 8;
    bool is_full = rows == TENSOR_LANES;
    uint32_t reads = shadow_begin(turn, pipelined_access(turn, false, true));
    if (step_input(step, A)->is_address)
        touch_columns(turn, shadow_begin(turn, pipelined_access(turn, false, false)), lane, A,
                      block, is_full ? PACKED_FACTOR_COLUMNS : 1, is_full ? rows : 1);
    else
        read_factor(turn, reads, lane, A, block,
                    (Factor){rows, bits, DEPTH_BYTES, shape >> 15 & 1});
    read_factor(turn, reads, lane, B, block,
                (Factor){columns / blocks, bits, DEPTH_BYTES << step_constant(step, IS_SPARSE),
                         shape >> 16 & 1});
    touch_columns(turn, shadow_begin(turn, pipelined_access(turn, true, false)), lane, D, block,
                  is_full ? columns : 1, is_full ? rows : 1);
}

void product_to_columns(const Turn *turn)
{
    enum { SHAPE = 3, IS_PAIR = 5 };
    Run *run = turn->run;
    uint32_t rank = turn->warp->block->rank;
    bool is_pair = step_constant(turn->step, IS_PAIR);
    if (is_pair && (rank ^ 1) >= run->block_count) {
        run_stop(run, OUTCOME_MISFIT, turn->step->span, "it needs a pair of blocks");
        return;
    }
    unsigned lane = first_lane(turn->lanes);
    uint64_t shape = 0;
    known_input(turn, SHAPE, lane, &shape);
    multiply_in(turn, lane, turn->warp->block, shape);
    if (is_pair)
        multiply_in(turn, lane, &run->blocks[rank ^ 1], shape);
}

void product_copy_to_columns(const Turn *turn)
{
    unsigned lane = first_lane(turn->lanes);
    ThreadBlock *block = turn->warp->block;
    read_factor(turn, shadow_begin(turn, pipelined_access(turn, false, true)), lane, 1, block,
                (Factor){1, 8, CHUNK});
    touch_columns(turn, shadow_begin(turn, pipelined_access(turn, true, false)), lane, 0, block, 1,
                  1);
}

void product_allocate_columns(const Turn *turn)
{
    ThreadBlock *block = turn->warp->block;
    uint64_t address = 0, columns = 0;
    Place place;
    if (!turn_converge(turn) || !turn_need(turn, 0, &address) || !turn_need(turn, 1, &columns))
        return;
    if (block->next_column + columns > TENSOR_COLUMNS)
        block->next_column = 0;
    WarpValue start = value_known(block->next_column);
    block->next_column += (uint32_t)columns;
    unsigned lane = first_lane(turn->lanes);
    if (address_find(turn, lane, (Sum){address}, (Extent){4, 4, true}, &place) != ADDRESS_FOUND)
        return;
    memory_store(&block->shared, place.offset, 4, &start, ALL_LANES);
    shadow_touch(turn, shadow_begin(turn, (Access){.writes = true}), lane,
                 (Place){block, place.offset}, 4, false);
    clock_sync_lanes(&turn->run->clocks, &turn->warp->timeline, turn->lanes);
    turn->run->stores++;
}

// The machine takes these to be complete at once, so it does not check their own waits.
void product_move_columns(const Turn *turn)
{
    if (!turn_converge(turn))
        return;
    Access access = {.writes = turn->step->action == ACTION_STORES_COLUMNS};
    touch_columns(turn, shadow_begin(turn, access), first_lane(turn->lanes), 0, turn->warp->block,
                  step_constant(turn->step, 1), step_constant(turn->step, 2));
    turn_write_data(turn, 0);
    clock_sync_lanes(&turn->run->clocks, &turn->warp->timeline, turn->lanes);
}
