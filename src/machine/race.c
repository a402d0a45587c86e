#include "machine/race.h"

static const char *deed_of(const Access *access)
{
    if (access->step->effects & EFFECT(INITIALISES_MBARRIER))
        return "sets it up as an mbarrier";
    if (access->strength == STRENGTH_ATOMIC && access->step->action >= ACTION_COPIES_ASYNC &&
        !access->end)
        return "uses it as an mbarrier";
    if (access->end)
        return access->writes ? "starts to write it" : "starts to read it";
    if (access->step->action == ACTION_UPDATES)
        return "updates it";
    return access->writes ? "writes it" : "reads it";
}

static const char *thread_of(const Run *run, const Access *access, unsigned lane)
{
    return run_thread_name(run, &run->warps[access->warp], lane);
}

static const char *barrier_between(const Run *run, const Access *a, const Access *b)
{
    if (a->warp == b->warp)
        return "a barrier of the warp (__syncwarp)";
    return run->warps[a->warp].block == run->warps[b->warp].block
               ? "a barrier of the block (__syncthreads)"
               : "a barrier of the cluster";
}

static bool has_been_awaited(const Event *end)
{
    bool is_awaited = end->observers.count;
    VECTOR_EACH (Event *const, later, &end->implied_by)
        is_awaited |= (*later)->observers.count;
    return is_awaited;
}

static void advise(Run *run, Finding *finding, const Collision *collision)
{
    const Access *earlier = collision->earlier, *later = collision->later;
    const char *barrier = barrier_between(run, earlier, later);
    const char *or_mbarrier =
        run->subject->kernel->traits & USES_MBARRIERS && earlier->warp != later->warp
            ? ", or an arrival on an mbarrier and a wait for that phase,"
            : "";
    bool is_own = earlier->warp == later->warp && collision->earlier_lane == collision->later_lane;
    if (earlier->end && !earlier->is_per_lane && !(earlier->step->effects & EFFECT(STARTS_WORK))) {
        finding_help(finding, "before this access, wait for the phase of the mbarrier that tells "
                              "of that work's end");
    } else if (earlier->end && !has_been_awaited(earlier->end)) {
        finding_help(finding, "before this access, commit that work and wait for its group%s%s",
                     is_own ? "" : "; then tell the other threads with ", is_own ? "" : barrier);
    } else if (earlier->end) {
        finding_help(finding,
                     "a wait tells only the thread that waits: put %s%s between that "
                     "wait and this access",
                     barrier, or_mbarrier);
    } else if (earlier->step == later->step && earlier->round == later->round) {
        finding_help(finding, "give each thread an address of its own, let one thread store, or "
                              "use an atomic operation");
    } else {
        bool is_reuse = earlier->round && later->round > earlier->round;
        finding_help(finding, "put %s%s between the two%s", barrier, or_mbarrier,
                     is_reuse ? ", so that a round ends before the next reuses its memory" : "");
    }
}

// One variable has one finding, and so has one stretch between barriers.
static void set_cause(const Run *run, Finding *finding, const Collision *collision)
{
    const Step *barrier = run->warps[collision->later->warp].last_barrier;
    const Placement *placement = layout_find(&run->subject->layout, collision->offset);
    finding->subject = placement && collision->offset < SHARED_SIZE ? placement->start : 1;
    finding->occasion = 1 + (barrier ? barrier->span.start : 0);
}

static void note_earlier(Run *run, Finding *finding, const Collision *collision)
{
    const Access *earlier = collision->earlier;
    finding_note(finding, earlier->step->span, "%s %s here%s",
                 thread_of(run, earlier, collision->earlier_lane), deed_of(earlier),
                 run_round_text(run, earlier->round));
}

static RaceAccess describe_access(const Run *run, const Access *access, unsigned lane)
{
    const Warp *warp = &run->warps[access->warp];
    return (RaceAccess){.thread = thread_of(run, access, lane),
                        .deed = deed_of(access),
                        .block = warp->block->rank,
                        .warp = warp->index,
                        .lane = lane,
                        .round = access->round,
                        .writes = access->writes};
}

static const Witness *witness_of(const Run *run, const Collision *collision)
{
    Witness witness = {WITNESS_RACE, run_place_text(run, collision->block, collision->offset),
                       .race = {describe_access(run, collision->earlier, collision->earlier_lane),
                                describe_access(run, collision->later, collision->later_lane),
                                (uint32_t)shape_count(run->launch->block)}};
    return arena_copy(run->arena, &witness, sizeof witness);
}

Finding *race_report(Run *run, const Collision *collision)
{
    const Access *earlier = collision->earlier, *later = collision->later;
    bool is_own = earlier->warp == later->warp && collision->earlier_lane == collision->later_lane;
    Finding *finding =
        run_report(run, is_own ? RULE_MISSING_WAIT : RULE_DATA_RACE, later->step->span);
    if (!finding)
        return NULL;
    const char *other = is_own ? "it" : thread_of(run, earlier, collision->earlier_lane);
    const char *deed = earlier->step->action == ACTION_UPDATES ? "update"
                       : earlier->writes                       ? "write"
                       : earlier->end || earlier->step->action < ACTION_COPIES_ASYNC ||
                               earlier->step->action == ACTION_LOADS_COLUMNS
                           ? "read"
                           : "use";
    finding->message = string_format(
        run->arena, "race on %s: %s %s%s, %s",
        run_place_text(run, collision->block, collision->offset),
        thread_of(run, later, collision->later_lane), deed_of(later),
        run_round_text(run, later->round),
        earlier->end
            ? string_format(run->arena, "while the %s that %s started may still be in flight", deed,
                            other)
            : string_format(run->arena, "and nothing orders that with the %s by %s", deed, other));
    set_cause(run, finding, collision);
    finding->warps = is_own || earlier->end ? 0 : 1 + (earlier->warp != later->warp);
    note_earlier(run, finding, collision);
    finding->witness = witness_of(run, collision);
    // A store may only repeat what is there, but not under the eyes of the async proxy.
    finding->needs_data =
        !earlier->uses_proxy && !later->uses_proxy &&
        !((earlier->step->effects | later->step->effects) & EFFECT(INITIALISES_MBARRIER));
    // One part of an array may run into the next.
    finding->depends_on_sizes = run->has_limited_threads && earlier->writes && later->writes &&
                                earlier->step != later->step;
    finding->is_about_async_work = earlier->end && !has_been_awaited(earlier->end);
    const Step *wait = NULL;
    for (Queue queue = 0; earlier->end && queue < QUEUE_COUNT; queue++) {
        const Step *last = run->warps[earlier->warp].queues[queue].last_wait;
        const IsaEffects queues =
            EFFECT(IN_COPY_QUEUE) | EFFECT(IN_BULK_QUEUE) | EFFECT(IN_PRODUCT_QUEUE);
        wait = last && last->effects & earlier->step->effects & queues ? last : wait;
    }
    if (wait)
        finding_note(finding, wait->span, "its last wait for such work was here");
    if (earlier->is_doubtful || later->is_doubtful)
        finding_note(finding, (Span){0}, "the run assumes that its data leads %s there",
                     earlier->is_doubtful ? thread_of(run, earlier, collision->earlier_lane)
                                          : thread_of(run, later, collision->later_lane));
    advise(run, finding, collision);
    return finding;
}

// Triton feeds products from asynchronous copies with no fence, and that works.
Finding *race_report_unfenced(Run *run, const Collision *collision)
{
    const Access *later = collision->later;
    Finding *finding = run_report(
        run, collision->earlier->end ? RULE_MAYBE_MISSING_PROXY_FENCE : RULE_MISSING_PROXY_FENCE,
        later->step->span);
    if (!finding)
        return NULL;
    finding->message = string_format(
        run->arena, "%s has the async proxy read %s%s, but no proxy fence follows the store by %s",
        thread_of(run, later, collision->later_lane),
        run_place_text(run, collision->block, collision->offset), run_round_text(run, later->round),
        thread_of(run, collision->earlier, collision->earlier_lane));
    set_cause(run, finding, collision);
    note_earlier(run, finding, collision);
    finding_help(finding, "put a fence for the async proxy after that store, and before the "
                          "barrier that tells the other threads of it");
    return finding;
}

Finding *race_report_exited(Run *run, const Collision *collision)
{
    const Access *access = collision->later;
    Finding *finding = run_report(run, RULE_DATA_RACE, access->step->span);
    if (!finding)
        return NULL;
    finding->message = string_format(
        run->arena, "race on %s: %s %s%s, and nothing keeps that block from exiting first",
        run_place_text(run, collision->block, collision->offset),
        thread_of(run, access, collision->later_lane), deed_of(access),
        run_round_text(run, access->round));
    set_cause(run, finding, collision);
    finding_help(finding, "a block's shared memory ends with its last thread: put a barrier of the "
                          "cluster between this access and the kernel's end");
    return finding;
}
