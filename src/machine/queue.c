#include "machine/queue.h"

// Work that only mbarriers tell of is never awaited here, so its oldest batches are let go.
enum { MAX_SIGNALLED_BATCHES = 16 };

static WorkQueue *queue_of(const Turn *turn)
{
    IsaEffects effects = turn->step->effects;
    return &turn->warp->queues[effects & EFFECT(IN_COPY_QUEUE)   ? QUEUE_COPY
                               : effects & EFFECT(IN_BULK_QUEUE) ? QUEUE_BULK
                                                                 : QUEUE_PRODUCT];
}

Batch *queue_start(const Turn *turn, Queue queue)
{
    Arena *arena = turn->run->arena;
    WorkQueue *work = &turn->warp->queues[queue];
    if (!work->is_open) {
        Batch *batch = ARENA_NEW(arena, Batch);
        batch->end = ARENA_NEW(arena, Event);
        memcpy(batch->groups, work->commits, sizeof batch->groups);
        VECTOR_PUSH(arena, &work->batches, batch);
        work->is_open = true;
        turn->run->terms->work += 8;
    }
    Batch *batch = *VECTOR_LAST(&work->batches);
    batch->pending |= turn->lanes;
    return batch;
}

void queue_commit(const Turn *turn)
{
    WorkQueue *work = queue_of(turn);
    EACH_LANE (lane, turn->lanes)
        work->commits[lane]++;
    work->is_open = false;
}

void queue_await(const Turn *turn)
{
    WorkQueue *work = queue_of(turn);
    if (turn->step->effects & EFFECT(COMMITS_WORK))
        queue_commit(turn);
    uint32_t left_pending = step_constant(turn->step, 0), kept = 0;
    VECTOR_EACH (Batch *const, each, &work->batches) {
        Batch *batch = *each;
        LaneMask done = 0;
        EACH_LANE (lane, batch->pending & turn->lanes)
            if (work->commits[lane] - batch->groups[lane] > left_pending)
                done |= lane_bit(lane);
        event_observe(&turn->run->clocks, batch->end, &turn->warp->timeline, done);
        batch->pending &= ~done;
        if (batch->pending)
            work->batches.items[kept++] = batch;
    }
    turn->run->terms->work += 4 * (uint64_t)work->batches.count;
    work->batches.count = kept;
    work->last_wait = turn->step;
}

void queue_signal(const Turn *turn, Queue queue, Event *event)
{
    WorkQueue *work = &turn->warp->queues[queue];
    VECTOR_EACH (Batch *const, batch, &work->batches)
        if ((*batch)->pending & turn->lanes)
            event_imply(&turn->run->clocks, (*batch)->end, event);
    if (work->batches.count > MAX_SIGNALLED_BATCHES)
        memmove(work->batches.items, work->batches.items + 1,
                --work->batches.count * sizeof(Batch *));
    work->is_open = false;
}

static void report_accumulator(const Turn *turn, const Step *product)
{
    Run *run = turn->run;
    Finding *finding = run_report(run, RULE_MISSING_WAIT, turn->step->span);
    if (!finding)
        return;
    unsigned lane = first_lane(turn->lanes);
    finding->message = string_format(
        run->arena,
        "%s uses an accumulator%s, but the product that writes it may still be in flight",
        run_thread_name(run, turn->warp, lane), run_round_text(run, turn_round(turn, lane)));
    finding->subject = (uint64_t)product->accumulator << 32;
    finding_note(finding, product->span, "the product starts here");
    const Step *wait = turn->warp->queues[QUEUE_PRODUCT].last_wait;
    if (wait)
        finding_note(finding, wait->span, "the last wait for products was here");
    finding_help(finding, "commit the product and wait for its group before this instruction");
}

void queue_check_accumulator(const Turn *turn)
{
    VECTOR_EACH (Batch *const, batch, &turn->warp->queues[QUEUE_PRODUCT].batches)
        VECTOR_EACH (const Step *const, product, &(*batch)->products)
            if ((*product)->accumulator == turn->step->accumulator && !turn->is_doubtful)
                report_accumulator(turn, *product);
}
