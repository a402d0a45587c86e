#include "machine/state.h"

#include <assert.h>

enum { MAX_FINDINGS = 4096 };

static WarpValue variable_address(const Turn *turn, const Arg *arg)
{
    Run *run = turn->run;
    const uint32_t *start = map_find(&run->subject->layout.starts, arg->index);
    if (start) {
        uint64_t window = arg->is_address && arg->space == SPACE_NONE ? SHARED_WINDOW : 0;
        return value_known(window + (turn->warp->block->rank << RANK_SHIFT) + *start + arg->number);
    }
    Input address = {INPUT_MEMORY, 64, .span = turn->step->span, .value = 1 << 16,
                     .is_frozen = true};
    return value_uniform((Sum){
        arg->number, terms_input(run->terms, key_with_number(ARG_VARIABLE, arg->index), address)});
}

WarpValue turn_read(const Turn *turn, const Arg *arg, Lanes *buffer)
{
    const Frame *frame = turn->path->frame;
    switch (arg->kind) {
    case ARG_REGISTER:
        break;
    case ARG_VARIABLE:
        return variable_address(turn, arg);
    case ARG_FRAME:
        return value_known(LOCAL_WINDOW + frame->base + arg->number);
    default:
        return value_known(arg->kind ? arg->number : 0);
    }
    WarpValue value = frame->registers[arg->index];
    if (value.spread == SPREAD_UNSET)
        return (WarpValue){0, turn->run->detail == DETAIL_DATA ? TERM_DATA | 1 : TERM_DATA,
                           SPREAD_UNIFORM, true};
    Terms *terms = turn->run->terms;
    if (value.spread == SPREAD_UNIFORM && term_is_expression(value.term) &&
        terms->terms.items[value.term].is_pinned) {
        value.number = terms_evaluate(terms, value_at(&value, 0)) & bits_mask(arg->bits);
        value.term = 0;
    }
    if (!arg->number)
        return value;
    WarpValue addends[ISA_MAX_INPUTS] = {value, value_known(arg->number)};
    IsaCalculation add = {ISA_ADDS, KIND_UNSIGNED, arg->bits, arg->bits};
    return value_calculate(turn->run->terms, add, addends, turn->lanes, buffer);
}

void turn_write(const Turn *turn, const Arg *arg, const WarpValue *value)
{
    if (arg->kind != ARG_REGISTER)
        return;
    Frame *frame = turn->path->frame;
    bool is_whole = arg->index < frame->visit->code->temporary_count || turn->lanes == frame->lanes;
    if (!frame->registers[arg->index].lanes && (value->spread > SPREAD_UNIFORM || !is_whole))
        turn->run->terms->work += sizeof(Lanes) / BYTES_OF_WORK;
    value_assign(turn->run->arena, &frame->registers[arg->index], value,
                 is_whole ? ALL_LANES : turn->lanes);
}

TermId run_fresh_data(Run *run)
{
    return run->detail == DETAIL_DATA ? term_of_fingerprint(key_with_number(1, ++run->fresh_data))
                                      : TERM_DATA;
}

void turn_write_data(const Turn *turn, unsigned first)
{
    const Arg *end = turn->step->args + turn->step->result_count;
    for (const Arg *result = turn->step->args + first; result < end; result++) {
        if (!result->kind)
            continue;
        WarpValue data = {0, run_fresh_data(turn->run), SPREAD_UNIFORM, true};
        Lanes buffer;
        if (data.term != TERM_DATA) {
            data.spread = SPREAD_NUMBERS;
            data.lanes = &buffer;
            for (unsigned lane = 0; lane < WARP_SIZE; lane++)
                buffer.numbers[lane] = lane;
        }
        turn_write(turn, result, &data);
    }
    turn->run->terms->work += turn->step->result_count / 4;
}

Sum turn_input(const Turn *turn, uint64_t key, unsigned bits)
{
    Input input = {INPUT_MEMORY, (uint8_t)MIN(bits, 64), .span = turn->step->span, .value = 1};
    return (Sum){0, terms_input(turn->run->terms, key_with_number(key, bits), input)};
}

uint32_t turn_occurrence(const Turn *turn)
{
    uint64_t key = (uint64_t)turn->warp->timeline.warp << 32 | turn->step->span.start;
    return (*MAP_OBTAIN(turn->run->arena, &turn->run->counters, key, uint32_t))++;
}

uint32_t turn_round(const Turn *turn, unsigned lane)
{
    const Frame *frame = turn->path->frame;
    const Graph *graph = frame->visit->code->graph;
    uint32_t loop = graph->blocks.items[turn->step->block].loop;
    // The rounds of a loop that only waits say nothing to a reader.
    bool is_wait = turn->step->is_poll || turn->step->action == ACTION_TESTS_STATE ||
                   turn->step->action == ACTION_TESTS_PARITY;
    if (loop != NO_BLOCK && is_wait && !graph->loops.items[loop].has_inner_loops)
        loop = graph->loops.items[loop].parent;
    return loop == NO_BLOCK ? frame->round : frame->loops[loop].rounds[lane] + 1;
}

void turn_touch(const Turn *turn, uint64_t address)
{
    if (!turn_round(turn, first_lane(turn->lanes)))
        return;
    uint64_t site = (uint64_t)turn->warp->timeline.warp << 32 | turn->step->span.start;
    turn->warp->novelties +=
        map_add(turn->run->arena, &turn->run->touched, key_with_number(site, address));
    turn->run->terms->work += 2;
}

static bool settle(const Turn *turn, Sum sum, const Arg *arg, uint64_t *number)
{
    if (term_is_data(sum.term)) {
        run_stop(turn->run, OUTCOME_GAVE_UP, turn->step->span,
                 "an operand of this synchronisation depends on data");
        return false;
    }
    *number = sum.term ? solver_pin(turn->run->solver, sum) : sum.number;
    if (arg->kind == ARG_REGISTER)
        *number &= bits_mask(arg->bits);
    return true;
}

bool turn_need_lane(const Turn *turn, unsigned input, unsigned lane, uint64_t *number)
{
    Arg plain = *step_input(turn->step, input);
    uint64_t offset = plain.kind == ARG_REGISTER ? plain.number : 0;
    plain.number -= offset;
    WarpValue value = turn_read(turn, &plain, NULL);
    Sum sum = value_at(&value, lane);
    sum.number += offset;
    return settle(turn, sum, &plain, number);
}

bool turn_need(const Turn *turn, unsigned input, uint64_t *number)
{
    Lanes buffer;
    WarpValue value = turn_read(turn, step_input(turn->step, input), &buffer);
    if (value_peers(&value, turn->lanes) == turn->lanes)
        return settle(turn, value_at(&value, first_lane(turn->lanes)),
                      step_input(turn->step, input), number);
    run_stop(turn->run, OUTCOME_GAVE_UP, turn->step->span,
             "the lanes of a warp give this synchronisation different operands");
    return false;
}

Path *warp_split(Warp *warp, Path *path, LaneMask lanes)
{
    assert(lanes && lanes != path->lanes && warp->path_count < WARP_SIZE);
    Path *split = &warp->paths[warp->path_count++];
    *split = *path;
    split->lanes = lanes;
    path->lanes &= ~lanes;
    return split;
}

void turn_wait(const Turn *turn, Wait wait, const uint32_t *watched, void *object)
{
    assert(turn->lanes == turn->path->lanes);
    turn->path->wait = wait;
    turn->path->watched = watched;
    turn->path->seen = watched ? *watched : 0;
    turn->path->object = object;
}

bool turn_meet(const Turn *turn, LaneMask lanes, Meeting *meeting)
{
    Warp *warp = turn->warp;
    meeting->turns[0] = *turn;
    meeting->count = 1;
    meeting->lanes = turn->lanes;
    for (Path *path = warp->paths; path < warp->paths + warp->path_count; path++) {
        if (path->wait != WAIT_LANES || path->step->action != turn->step->action ||
            !(path->lanes & lanes) || !(path->awaited_lanes & turn->lanes))
            continue;
        meeting->turns[meeting->count++] =
            (Turn){turn->run, warp, path, path->step, path->lanes, path->guess != NULL};
        meeting->lanes |= path->lanes;
        lanes |= path->awaited_lanes;
    }
    if (!(lanes & warp->timeline.live & ~meeting->lanes))
        return true;
    turn_wait(turn, WAIT_LANES, NULL, NULL);
    turn->path->awaited_lanes = lanes;
    return false;
}

void meeting_end(Meeting *meeting)
{
    for (uint32_t i = 1; i < meeting->count; i++) {
        meeting->turns[i].path->wait = WAIT_NONE;
        meeting->turns[i].path->step++;
    }
}

bool turn_converge(const Turn *turn)
{
    if (turn->warp->timeline.live & ~turn->lanes) {
        turn_wait(turn, WAIT_LANES, NULL, NULL);
        turn->path->awaited_lanes = ALL_LANES;
        return false;
    }
    clock_sync_lanes(&turn->run->clocks, &turn->warp->timeline, turn->lanes);
    return true;
}

void run_stop(Run *run, Outcome outcome, Span span, const char *format, ...)
{
    if (run->outcome != OUTCOME_RUNNING)
        return;
    va_list arguments;
    va_start(arguments, format);
    run->outcome = outcome;
    run->cause = string_vformat(run->arena, format, arguments);
    run->cause_span = span;
    va_end(arguments);
}

void run_speculate(Run *run, Span span, const char *cause)
{
    if (!run->speculation) {
        run->speculation = cause;
        run->speculation_span = span;
    }
}

static uint32_t *report_slot(Run *run, RuleId rule, Span span)
{
    return MAP_OBTAIN(run->arena, &run->reported, (uint64_t)rule << 32 | span.start, uint32_t);
}

Finding *run_report(Run *run, RuleId rule, Span span)
{
    // Other rules count even if they are off, since they tell a wrong launch and explain each
    // other.
    bool is_unwanted =
        rule == RULE_MAYBE_MISSING_PROXY_FENCE && !run->subject->rules->enabled[rule];
    uint32_t *slot = report_slot(run, rule, span);
    if (*slot || run->findings.count == MAX_FINDINGS || is_unwanted)
        return NULL;
    if (run->speculation) {
        run->has_dropped_findings = true;
        return NULL;
    }
    Finding *finding = ARENA_NEW(run->arena, Finding);
    *finding = (Finding){run->arena, rule, span, ""};
    VECTOR_PUSH(run->arena, &run->findings, finding);
    *slot = run->findings.count;
    return finding;
}

TermId run_undefined(Run *run, RuleId rule, Span span)
{
    uint32_t slot = *report_slot(run, rule, span);
    return slot ? TERM_DATA | TERM_UNDEFINED | (slot - 1) : run_fresh_data(run);
}

void turn_use(const Turn *turn, const WarpValue *value)
{
    Run *run = turn->run;
    if (turn->is_doubtful || run->detail != DETAIL_DATA || run->speculation)
        return;
    EACH_LANE (lane,
               value->spread == SPREAD_SUMS ? turn->lanes : lane_bit(first_lane(turn->lanes))) {
        TermId term = value_at(value, lane).term;
        Finding *finding =
            term_is_undefined(term) ? run->findings.items[term & TERM_FINGERPRINT] : NULL;
        if (finding && finding->is_pending) {
            finding->is_pending = false;
            finding_note(finding, turn->step->span, "%s then uses that value here",
                         run_thread_name(run, turn->warp, lane));
        }
    }
}

const char *run_thread_name(const Run *run, const Warp *warp, unsigned lane)
{
    Shape block = run->launch->block;
    uint32_t thread = warp->index * WARP_SIZE + lane;
    Text name = {.arena = run->arena};
    if (block.z > 1)
        text_format(&name, "thread (%u,%u,%u)", thread % block.x, thread / block.x % block.y,
                    thread / block.x / block.y);
    else if (block.y > 1)
        text_format(&name, "thread (%u,%u)", thread % block.x, thread / block.x);
    else
        text_format(&name, "thread %u", thread);
    if (run->block_count > 1)
        text_format(&name, " of block %u", warp->block->rank);
    return text_string(&name);
}

const char *run_round_text(const Run *run, uint32_t round)
{
    return round ? string_format(run->arena, ", in round %u of the loop", round) : "";
}

const char *run_lanes_text(const Run *run, LaneMask lanes)
{
    unsigned first = first_lane(lanes), last = last_lane(lanes);
    if (first == last)
        return string_format(run->arena, "lane %u", first);
    if (count_lanes(lanes) == last - first + 1)
        return string_format(run->arena, "lanes %u to %u", first, last);
    return string_format(run->arena, "lanes 0x%08x", lanes);
}

const char *run_place_text(const Run *run, const ThreadBlock *block, uint32_t offset)
{
    const char *place = layout_describe(run->arena, &run->subject->layout, offset);
    return run->block_count > 1 ? string_format(run->arena, "%s in block %u", place, block->rank)
                                : place;
}
