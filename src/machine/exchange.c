#include "machine/exchange.h"

enum { MASK, OFFER, SOURCE_LANE, CLAMP };

typedef struct {
    Meeting meeting;
    WarpValue offers;
    Lanes offer_lanes;
} Exchange;

// The lanes that `lane` names. Without a mask that is known, it is those that have come.
static LaneMask members_of(const Turn *turn, const WarpValue *masks, unsigned lane)
{
    Sum mask = value_at(masks, lane);
    if (mask.term || !step_input(turn->step, MASK)->kind)
        return turn->lanes;
    return (LaneMask)mask.number;
}

static bool has_known_mask(const Turn *turn, const WarpValue *masks, unsigned lane)
{
    return step_input(turn->step, MASK)->kind && !value_at(masks, lane).term;
}

static Sum undefined_source(const Turn *turn, unsigned lane, unsigned source, LaneMask members)
{
    Run *run = turn->run;
    if (turn->is_doubtful || run->has_guessed_sync)
        return (Sum){0, run_fresh_data(run)};
    run->wants_data = true;
    if (run->detail != DETAIL_DATA)
        return (Sum){0, TERM_DATA};
    Finding *finding = run_report(run, RULE_INACTIVE_LANE, turn->step->span);
    if (finding) {
        uint64_t thread = (uint64_t)turn->warp->index * WARP_SIZE + source;
        const char *cause = !(members >> source & 1)
                                ? string_format(run->arena, "the mask 0x%08x leaves out", members)
                            : thread >= shape_count(run->launch->block) ? "the block does not have"
                                                                        : "has exited";
        finding->message =
            string_format(run->arena, "%s reads lane %u%s, which %s, so its result is undefined",
                          run_thread_name(run, turn->warp, lane), source,
                          run_round_text(run, turn_round(turn, lane)), cause);
        finding->is_pending = true;
        finding->subject = members;
        finding_help(finding, "give the shuffle a width that keeps it among the lanes that take "
                              "part, or ignore its result in the lanes that reach past them");
    }
    return (Sum){0, run_undefined(run, RULE_INACTIVE_LANE, turn->step->span)};
}

// Returns whether the source is in range. If not, it is the lane itself.
static bool find_source(IsaAction action, unsigned lane, uint64_t given, uint64_t clamp,
                        unsigned *source)
{
    int offset = given & 31, segment = clamp >> 8 & 31, self = (int)lane;
    int bound = (self & segment) | (int)(clamp & 31 & ~(unsigned)segment);
    int other = action == ACTION_SHUFFLES_UP       ? self - offset
                : action == ACTION_SHUFFLES_DOWN   ? self + offset
                : action == ACTION_SHUFFLES_BY_XOR ? self ^ offset
                                                   : (self & segment) | (offset & ~segment);
    bool is_in_range = action == ACTION_SHUFFLES_UP ? other >= bound : other <= bound;
    *source = is_in_range ? (unsigned)other : lane;
    return is_in_range;
}

static void shuffle(const Turn *turn, const Exchange *exchange, const WarpValue *masks,
                    WarpValue *results)
{
    WarpValue sources = turn_read(turn, step_input(turn->step, SOURCE_LANE), NULL);
    WarpValue clamps = turn_read(turn, step_input(turn->step, CLAMP), NULL);
    bool is_uniform = exchange->offers.spread == SPREAD_UNIFORM;
    EACH_LANE (lane, turn->lanes) {
        Sum given = value_at(&sources, lane), clamp = value_at(&clamps, lane);
        unsigned source = lane;
        Sum in_range = {find_source(turn->step->action, lane, given.number, clamp.number, &source)};
        LaneMask members = members_of(turn, masks, lane);
        Sum taken = value_at(&exchange->offers, source);
        if (given.term || clamp.term) {
            in_range.term = run_fresh_data(turn->run);
            taken = is_uniform ? taken : (Sum){0, in_range.term};
        } else if (!((members & exchange->meeting.lanes) >> source & 1)) {
            taken = has_known_mask(turn, masks, lane)
                        ? undefined_source(turn, lane, source, members)
                        : (Sum){0, run_fresh_data(turn->run)};
        }
        if (term_is_data(taken.term) && taken.term != TERM_DATA && !term_is_undefined(taken.term))
            taken.term |= TERM_EXCHANGED;
        value_put(&results[0], lane, taken);
        value_put(&results[1], lane, in_range);
    }
    results[0].is_by_thread = !is_uniform || exchange->offers.is_by_thread;
}

static Sum collect(const Turn *turn, const WarpValue *offers, LaneMask members)
{
    Sum ballot = {0};
    EACH_LANE (lane, members) {
        Sum vote = value_at(offers, lane);
        if (term_is_data(vote.term))
            return (Sum){0, run_fresh_data(turn->run)};
        if (vote.term && (lane == first_lane(members) || lane == last_lane(members)))
            solver_commit(turn->run->solver, vote);
        ballot.number |= (uint64_t)solver_holds(turn->run->solver, vote) << lane;
    }
    return ballot;
}

static Sum reduce(const Turn *turn, const WarpValue *offers, LaneMask members)
{
    IsaCalculation how = turn->step->calculation;
    how.input_bits = how.result_bits;
    Sum total = value_at(offers, first_lane(members));
    if (offers->spread == SPREAD_UNIFORM && total.term == TERM_DATA)
        return total;
    EACH_LANE (lane, members & (members - 1)) {
        Sum inputs[ISA_MAX_INPUTS] = {total, value_at(offers, lane)};
        total = how.operation ? terms_calculate(turn->run->terms, how, inputs)
                              : (Sum){0, term_mix(term_mix(0, total), inputs[1])};
    }
    return total;
}

static Sum find_equals(const Turn *turn, const WarpValue *offers, LaneMask members, unsigned lane)
{
    Sum own = value_at(offers, lane), equals = {0};
    EACH_LANE (other, members) {
        Sum theirs = value_at(offers, other);
        if (theirs.term != own.term || term_is_data(own.term))
            return (Sum){0, run_fresh_data(turn->run)};
        equals.number |= (uint64_t)(theirs.number == own.number) << other;
    }
    return equals;
}

static void combine(const Turn *turn, const Exchange *exchange, const WarpValue *masks,
                    WarpValue *results)
{
    LaneMask done_for = 0;
    Sum outcome = {0};
    EACH_LANE (lane, turn->lanes) {
        LaneMask members =
            (members_of(turn, masks, lane) & exchange->meeting.lanes) | lane_bit(lane);
        if (turn->step->action == ACTION_PICKS_LANE)
            outcome = (Sum){first_lane(members)};
        else if (step_input(turn->step, MASK)->kind && !has_known_mask(turn, masks, lane))
            outcome = (Sum){0, run_fresh_data(turn->run)};
        else if (turn->step->action == ACTION_FINDS_EQUALS)
            outcome = find_equals(turn, &exchange->offers, members, lane);
        else if (members != done_for && turn->step->action == ACTION_COLLECTS)
            outcome = collect(turn, &exchange->offers, members);
        else if (members != done_for)
            outcome = reduce(turn, &exchange->offers, members);
        done_for = members;
        value_put(&results[0], lane, outcome);
        value_put(&results[1], lane,
                  turn->step->action == ACTION_PICKS_LANE ? (Sum){lane == outcome.number}
                                                          : (Sum){0, TERM_DATA});
    }
}

// A pipeline's scheduler often finds its next tile by votes and shuffles on data. If all lanes get
// the same, that can be assumed, and the threads that are told of it then agree.
static void assume_agreed(const Turn *turn, WarpValue *result)
{
    const Step *step = turn->step;
    WarpValue sources = turn_read(turn, step_input(step, SOURCE_LANE), NULL);
    WarpValue clamps = turn_read(turn, step_input(step, CLAMP), NULL);
    value_simplify(&sources, turn->lanes);
    bool is_agreed = step->action == ACTION_COLLECTS ||
                     (step->action == ACTION_SHUFFLES_BY_INDEX &&
                      sources.spread == SPREAD_UNIFORM && sources.term != TERM_DATA &&
                      clamps.spread == SPREAD_UNIFORM && clamps.number == WARP_SIZE - 1);
    TermId term = value_at(result, 0).term;
    if (is_agreed && turn->lanes == ALL_LANES && term_is_data(term) && !term_is_undefined(term) &&
        turn->run->subject->kernel->traits & USES_MBARRIERS)
        *result = value_uniform(
            turn_input(turn, key_with_number(turn_occurrence(turn), step->span.start), 32));
}

static bool has_results(const Step *step)
{
    STEP_EACH_RESULT (result, step)
        if (result->kind)
            return true;
    return false;
}

static void take(const Turn *turn, const Exchange *exchange)
{
    const Step *step = turn->step;
    WarpValue masks = turn_read(turn, step_input(step, MASK), NULL);
    bool is_shuffle = step->action <= ACTION_SHUFFLES_BY_XOR;
    bool are_all_there = exchange->meeting.lanes == ALL_LANES && masks.spread == SPREAD_UNIFORM &&
                         (LaneMask)masks.number == ALL_LANES;
    if (!has_results(step) && (!is_shuffle || are_all_there))
        return;
    Lanes buffers[2];
    WarpValue results[] = {value_in(&buffers[0]), value_in(&buffers[1])};
    if (is_shuffle)
        shuffle(turn, exchange, &masks, results);
    else
        combine(turn, exchange, &masks, results);
    assume_agreed(turn, results);
    for (unsigned i = 0; i < MIN(step->result_count, COUNT_OF(results)); i++) {
        value_simplify(&results[i], turn->lanes);
        turn_write(turn, &step->args[i], &results[i]);
    }
    turn->run->terms->work += count_lanes(turn->lanes) / 2;
}

// Lanes with different masks are in different groups, each with a barrier of its own.
static void sync_groups(const Turn *turn, const WarpValue *masks, LaneMask present)
{
    for (LaneMask rest = turn->lanes, group; rest; rest &= ~group) {
        unsigned lane = first_lane(rest);
        group = (members_of(turn, masks, lane) & present) | lane_bit(lane);
        clock_sync_lanes(&turn->run->clocks, &turn->warp->timeline, group);
    }
}

void exchange_run(const Turn *turn)
{
    WarpValue masks = turn_read(turn, step_input(turn->step, MASK), NULL);
    LaneMask members = 0;
    EACH_LANE (lane,
               masks.spread == SPREAD_UNIFORM ? lane_bit(first_lane(turn->lanes)) : turn->lanes)
        members |= members_of(turn, &masks, lane);
    Exchange exchange;
    if (!turn_meet(turn, turn->run->clocks.is_lockstep ? turn->lanes : members, &exchange.meeting))
        return;
    const Turn *turns = exchange.meeting.turns;
    exchange.offers = (WarpValue){.lanes = &exchange.offer_lanes};
    for (uint32_t i = 0; i < exchange.meeting.count; i++) {
        WarpValue offer = turn_read(&turns[i], step_input(turns[i].step, OFFER), NULL);
        value_assign(turn->run->arena, &exchange.offers, &offer, turns[i].lanes);
    }
    value_simplify(&exchange.offers, exchange.meeting.lanes);
    for (uint32_t i = 0; i < exchange.meeting.count; i++) {
        masks = turn_read(&turns[i], step_input(turns[i].step, MASK), NULL);
        if (turn->step->action == ACTION_SYNCS_WARP)
            sync_groups(&turns[i], &masks, exchange.meeting.lanes);
        else
            take(&turns[i], &exchange);
    }
    meeting_end(&exchange.meeting);
}
