#include "machine/call.h"

#include "machine/barrier.h"
#include "machine/branch.h"
#include "machine/cost.h"

enum { DEEPEST_CALL = 200, FRAME_ALIGNMENT = 128, LARGEST_STACK = 4 << 20 };

static Visit *visit_of(Run *run, const Routine *routine)
{
    Subject *subject = run->subject;
    Visit *visit = MAP_OBTAIN(run->arena, &run->visits, routine->index, Visit);
    if (visit->code)
        return visit;
    visit->code = code_of(routine == subject->kernel ? subject->own_code : subject->called_code,
                          routine, run->detail);
    if (!visit->code)
        return NULL;
    const Graph *graph = visit->code->graph;
    visit->has_entered = ARENA_NEW_ARRAY(run->arena, bool, graph->blocks.count);
    visit->forks = ARENA_NEW_ARRAY(run->arena, struct Fork *, graph->blocks.count);
    visit->cut_rounds = ARENA_NEW_ARRAY(run->arena, uint32_t, graph->loops.count);
    return visit;
}

static Frame *take_frame(Run *run, Visit *visit)
{
    const Code *code = visit->code;
    Frame *frame = visit->spare_frames;
    run->terms->work += 4 + code->register_count / (frame ? 8 : 2);
    if (frame) {
        visit->spare_frames = frame->caller;
        for (uint32_t i = 0; i < code->register_count; i++)
            frame->registers[i].spread = SPREAD_UNSET;
        return frame;
    }
    frame = ARENA_NEW(run->arena, Frame);
    frame->visit = visit;
    frame->registers = ARENA_NEW_ARRAY(run->arena, WarpValue, code->register_count);
    frame->loops = ARENA_NEW_ARRAY(run->arena, LoopState, code->graph->loops.count);
    run->terms->work += 8 * (uint64_t)code->graph->loops.count;
    return frame;
}

// Lanes that are in different calls get different addresses, so they never share a word.
static uint32_t top_of_stack(const Warp *warp)
{
    uint32_t top = 0;
    for (const Path *path = warp->paths; path < warp->paths + warp->path_count; path++)
        top = MAX(top, path->frame && path->lanes ? path->frame->end : 0);
    return (top + FRAME_ALIGNMENT - 1) / FRAME_ALIGNMENT * FRAME_ALIGNMENT;
}

bool call_enter(Run *run, Warp *warp, Path *path, const Routine *routine)
{
    Frame *caller = path->frame;
    uint32_t base = top_of_stack(warp);
    Visit *visit = routine->has_gaps ? NULL : visit_of(run, routine);
    if (!visit) {
        run_stop(run, OUTCOME_GAVE_UP, routine->span,
                 routine->has_gaps ? "%s has a statement that could not be checked"
                                   : "the loops of %s are nested too deep",
                 routine->name);
        return false;
    }
    if (caller && (caller->depth == DEEPEST_CALL || base > LARGEST_STACK)) {
        run_stop(run, OUTCOME_GAVE_UP, path->step->span, "its calls are nested too deep");
        return false;
    }
    Frame *frame = take_frame(run, visit);
    frame->caller = caller;
    frame->call = path->step;
    frame->depth = caller ? caller->depth + 1 : 0;
    frame->base = base;
    frame->end = base + routine->frame_size;
    frame->lanes = path->lanes;
    frame->round =
        caller ? turn_round(&(Turn){run, warp, path, path->step}, first_lane(path->lanes)) : 0;
    path->frame = frame;
    path->step = visit->code->blocks->first;
    return true;
}

// Copies an argument or a result. Either side is a register or a variable in its frame.
static void pass(const Turn *turn, Frame *to_frame, const Arg *to, Frame *from_frame,
                 const Arg *from)
{
    Memory *local = &turn->warp->local;
    LaneMask lanes = turn->lanes == turn->warp->timeline.live ? ALL_LANES : turn->lanes;
    uint32_t source = from_frame->base + (uint32_t)from->number;
    uint32_t destination = to_frame->base + (uint32_t)to->number;
    if (to->kind == ARG_FRAME && from->kind == ARG_FRAME) {
        memory_copy(local, destination, source, to->index ? MIN(to->index, from->index) : 0, lanes);
        return;
    }
    Lanes buffer;
    Path side = {from_frame};
    Turn there = {turn->run, turn->warp, &side, turn->step, turn->lanes};
    WarpValue value = from->kind == ARG_FRAME ? memory_load(local, source, MIN(from->index, 8),
                                                            (Sum){0}, lanes, &buffer)
                                              : turn_read(&there, from, &buffer);
    side.frame = to_frame;
    if (to->kind == ARG_FRAME && to->index)
        memory_store(local, destination, MIN(to->index, 8), &value, lanes);
    else
        turn_write(&there, to, &value);
}

static void note_pointers(const Turn *turn)
{
    STEP_EACH_INPUT (arg, turn->step) {
        if (!turn->run->costs || arg->kind != ARG_FRAME || arg->index != sizeof(uint64_t))
            continue;
        Lanes buffer;
        WarpValue value =
            memory_load(&turn->warp->local, turn->path->frame->base + (uint32_t)arg->number,
                        arg->index, (Sum){0}, turn->lanes, &buffer);
        cost_of_argument(turn, &value);
    }
}

static void call_harmless(const Turn *turn)
{
    STEP_EACH_RESULT (result, turn->step)
        if (result->kind == ARG_FRAME)
            memory_forget(&turn->warp->local, turn->path->frame->base + (uint32_t)result->number,
                          result->index, turn->lanes, false);
    turn_write_data(turn, 0);
    turn->path->step++;
}

void call_run(const Turn *turn)
{
    Run *run = turn->run;
    const Module *module = run->subject->module;
    WarpValue targets = turn_read(turn, step_input(turn->step, 0), NULL);
    Turn call = *turn;
    call.lanes = value_peers(&targets, turn->lanes);
    if (call.lanes != turn->lanes)
        warp_split(turn->warp, turn->path, turn->lanes & ~call.lanes);
    Sum target = value_at(&targets, first_lane(call.lanes));
    uint64_t index = target.number - FUNCTION_WINDOW;
    if (target.term || index >= module->routines.count) {
        run_stop(run, OUTCOME_GAVE_UP, turn->step->span,
                 "it calls through a pointer that is not known");
        return;
    }
    const Routine *callee = module->routines.items[index];
    Frame *caller = turn->path->frame;
    if (callee->is_harmless) {
        call_harmless(&call);
    } else if (!callee->has_body) {
        run_stop(run, OUTCOME_GAVE_UP, turn->step->span, "it calls %s, which is not in this module",
                 callee->name);
    } else {
        note_pointers(&call);
        if (!call_enter(run, turn->warp, turn->path, callee))
            return;
        const Args *formals = &turn->path->frame->visit->code->parameters;
        for (uint32_t i = 0; i < formals->count; i++)
            pass(&call, turn->path->frame, &formals->items[i], caller,
                 step_input(turn->step, 1 + i));
    }
}

static void leave_frame(Frame *frame, LaneMask lanes)
{
    frame->lanes &= ~lanes;
    if (!frame->lanes) {
        frame->caller = frame->visit->spare_frames;
        frame->visit->spare_frames = frame;
    }
}

void call_return(const Turn *turn)
{
    Path *path = turn->path;
    Frame *frame = path->frame;
    if (!frame->caller) {
        call_exit(turn);
        return;
    }
    while (path->guess && path->guess->frame == frame)
        branch_end_guess(turn);
    const Args *formals = &frame->visit->code->results;
    for (uint32_t i = 0; i < MIN(formals->count, frame->call->result_count); i++)
        pass(turn, frame->caller, &frame->call->args[i], frame, &formals->items[i]);
    path->frame = frame->caller;
    path->step = frame->call + 1;
    leave_frame(frame, turn->lanes);
}

void call_exit(const Turn *turn)
{
    Run *run = turn->run;
    Warp *warp = turn->warp;
    ThreadBlock *block = warp->block;
    if (!block->exited)
        block->exited = clock_create(&run->clocks, NULL);
    clock_release(&run->clocks, &warp->timeline, turn->lanes, block->exited);
    for (Frame *frame = turn->path->frame; frame; frame = frame->caller)
        frame->lanes &= ~turn->lanes;
    turn->path->lanes = 0;
    warp->timeline.live &= ~turn->lanes;
    run->progress++;
    for (Path *path = warp->paths; path < warp->paths + warp->path_count; path++)
        path->wait = path->wait == WAIT_LANES ? WAIT_NONE : path->wait;
    if (!warp->timeline.live) {
        block->live_warps--;
        run->live_warps--;
        barrier_note_exit(run, warp);
    }
}
