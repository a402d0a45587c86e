#include "machine/tile.h"

#include "machine/cost.h"
#include "machine/shared.h"

enum { ROW_SIZE = 16, ROWS_OF_MATRIX = 8 };

// Which lane gets which element hardly matters here, only whether two warps move the same.
typedef struct {
    const Turn *turn;
    uint32_t access;
    bool writes;
    uint64_t content;
} Move;

static uint64_t fingerprint_inputs(const Turn *turn, unsigned first, unsigned end)
{
    uint64_t hash = 0;
    for (unsigned i = first; turn->run->detail == DETAIL_DATA && i < end; i++) {
        WarpValue value = turn_read(turn, step_input(turn->step, i), NULL);
        EACH_LANE (lane, turn->lanes)
            hash =
                key_with_number(hash + value_at(&value, lane).term, value_at(&value, lane).number);
    }
    return hash;
}

static void move_line(Move *move, unsigned lane, Sum address, Extent extent, uint64_t line)
{
    const Turn *turn = move->turn;
    Run *run = turn->run;
    bool has_data = run->detail == DETAIL_DATA;
    Place place;
    // A row past the end may fill a part of the matrix that nothing uses.
    Turn lenient = *turn;
    lenient.is_doubtful |= !move->writes && !address.term && address.number % extent.alignment == 0;
    AddressVerdict verdict = address_find(&lenient, lane, address, extent, &place);
    if (verdict == ADDRESS_UNKNOWN && move->writes)
        address_lose_track(turn);
    if (verdict != ADDRESS_FOUND)
        return;
    bool is_silent = move->writes;
    for (uint32_t done = 0; move->writes && done < extent.size; done += ROW_SIZE) {
        TermId data = term_of_fingerprint(key_with_number(move->content + done, line));
        is_silent &=
            shared_put_data(run, (Place){place.block, place.offset + done},
                            MIN(extent.size - done, ROW_SIZE), has_data ? data : TERM_DATA);
    }
    if (!move->writes && has_data)
        move->content = key_with_number(move->content, shared_fingerprint(run, place, extent.size));
    shadow_touch(turn, move->access, lane, place, extent.size, is_silent);
}

static void end_move(const Move *move)
{
    const Turn *turn = move->turn;
    Lanes lanes;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        lanes.numbers[lane] = lane;
    STEP_EACH_RESULT (result, turn->step) {
        WarpValue data = {0, TERM_DATA, SPREAD_UNIFORM, true};
        uint64_t content = key_with_number(move->content, (uint64_t)(result - turn->step->args));
        if (turn->run->detail == DETAIL_DATA)
            data = (WarpValue){0, term_of_fingerprint(content), SPREAD_NUMBERS, true, &lanes};
        turn_write(turn, result, &data);
    }
    clock_sync_lanes(&turn->run->clocks, &turn->warp->timeline, turn->lanes);
}

// A row comes from four lanes, or from one half of a register of eight if it is transposed. Lanes
// that hold copies of the same data may well store them to one address.
static uint64_t fingerprint_row(const Turn *turn, unsigned lane)
{
    enum { TRANSPOSED = 2, MATRICES };
    unsigned row = lane % ROWS_OF_MATRIX, matrix = MATRICES + lane / ROWS_OF_MATRIX;
    bool is_transposed = step_constant(turn->step, TRANSPOSED);
    Turn holders = *turn;
    holders.lanes &= is_transposed ? 0x11111111U << row / 2 : 0xFU << 4 * row;
    return key_with_number(fingerprint_inputs(&holders, matrix, matrix + 1),
                           is_transposed ? 1 + row % 2 : 0);
}

void tile_move_rows(const Turn *turn)
{
    if (!turn_converge(turn))
        return;
    Lanes buffer, settled;
    WarpValue address = turn_read(turn, step_input(turn->step, 0), &buffer);
    address_settle(turn, &address, &settled);
    turn_touch(turn, value_at(&address, first_lane(turn->lanes)).number);
    bool writes = turn->step->action == ACTION_STORES_ROWS;
    Move move = {turn, shadow_begin(turn, (Access){writes}), writes};
    uint32_t rows = MIN(step_constant(turn->step, 1), WARP_SIZE);
    LaneMask lanes = turn->lanes & (LaneMask)bits_mask(MAX(rows, 1));
    cost_of_shared(turn, &address, lanes, ROW_SIZE);
    EACH_LANE (lane, lanes) {
        if (writes)
            move.content = fingerprint_row(turn, lane);
        move_line(&move, lane, value_at(&address, lane), (Extent){ROW_SIZE, ROW_SIZE, writes}, 0);
    }
    end_move(&move);
}

void tile_move(const Turn *turn)
{
    enum { ADDRESS, BITS, STRIDE, LINES, LENGTH, VALUES };
    if (!turn_converge(turn))
        return;
    const Step *step = turn->step;
    unsigned lane = first_lane(turn->lanes);
    Lanes buffer, settled;
    WarpValue address = turn_read(turn, step_input(step, ADDRESS), &buffer);
    if (address_space(step_input(step, ADDRESS)->space, value_at(&address, lane)) != SPACE_SHARED) {
        turn_write_data(turn, 0);
        return;
    }
    address_settle(turn, &address, &settled);
    WarpValue given = turn_read(turn, step_input(step, STRIDE), NULL);
    Sum start = value_at(&address, lane), stride = value_at(&given, lane);
    uint32_t bits = step_constant(step, BITS), length = step_constant(step, LENGTH);
    stride.number = step_input(step, STRIDE)->kind ? (uint32_t)stride.number : length;
    turn_touch(turn, start.number);

    bool writes = step->action == ACTION_STORES_TILE;
    Move move = {turn, shadow_begin(turn, (Access){writes}), writes,
                 fingerprint_inputs(turn, VALUES, step->input_count)};
    for (uint64_t line = 0; line < step_constant(step, LINES); line++)
        move_line(&move, lane,
                  (Sum){start.number + line * stride.number * bits / 8, start.term | stride.term},
                  (Extent){length * bits / 8, 1, writes}, line);
    end_move(&move);
}

void tile_fill(const Turn *turn)
{
    Lanes buffer;
    WarpValue address = turn_read(turn, step_input(turn->step, 0), &buffer);
    WarpValue sizes = turn_read(turn, step_input(turn->step, 1), NULL);
    // Zeros are the same whoever stores them.
    uint32_t access = shadow_begin(turn, (Access){.writes = true, STRENGTH_ATOMIC});
    EACH_LANE (lane, turn->lanes) {
        Sum size = value_at(&sizes, lane), start = value_at(&address, lane);
        Extent extent = {(uint32_t)size.number, 8, true};
        Place place;
        if (size.term || address_find(turn, lane, start, extent, &place) != ADDRESS_FOUND) {
            address_lose_track(turn);
            continue;
        }
        shared_put_data(turn->run, place, extent.size, TERM_DATA);
        shadow_touch(turn, access, lane, place, extent.size, false);
    }
}
