#include "machine/deadlock.h"

#include "machine/mbarrier.h"

enum { MAX_NOTES = 5 };

// The threads that wait at one step for one thing.
typedef struct {
    const Warp *warp;
    const Path *path; // of the first
    uint32_t threads;
    unsigned blame; // how likely it is that the cause lies here
} Waiters;

typedef VECTOR(Waiters) AllWaiters;

static const Path *path_of(const Warp *warp, LaneMask lanes)
{
    for (const Path *path = warp->paths; path < warp->paths + warp->path_count; path++)
        if (path->lanes & lanes)
            return path;
    return NULL;
}

static LaneMask absent_lanes(const Waiters *waiters)
{
    return waiters->path->awaited_lanes & waiters->warp->timeline.live & ~waiters->path->lanes;
}

// Most waits are only the result of another. One that has had part of what it needs is not.
static unsigned blame_of(const Waiters *waiters)
{
    const Path *path = waiters->path;
    if (path->wait == WAIT_MBARRIER) {
        const Mbarrier *mbarrier = path->object;
        if (!mbarrier->setup)
            return 9;
        return !mbarrier->pending ? 7 : mbarrier->pending < mbarrier->count ? 6 : 4;
    }
    if (path->wait == WAIT_LANES) {
        const Path *absent = path_of(waiters->warp, absent_lanes(waiters));
        bool is_barrier = path->step->action == ACTION_SYNCS_BLOCK;
        return absent && absent->wait == WAIT_LANES ? 8 - is_barrier : 1;
    }
    if (path->wait == WAIT_BARRIER)
        return ((const BarrierRound *)path->object)->counts_exited ? 2 : 5;
    return path->wait == WAIT_REGISTERS ? 7 : 3;
}

static AllWaiters find_waiters(Run *run)
{
    AllWaiters all = {0};
    for (const Warp *warp = run->warps; warp < run->warps + run->clocks.warp_count; warp++) {
        for (const Path *path = warp->paths; path < warp->paths + warp->path_count; path++) {
            Waiters *same = NULL;
            VECTOR_EACH (Waiters, waiters, &all)
                same = waiters->path->step == path->step && waiters->path->object == path->object
                           ? waiters
                           : same;
            Waiters waiters = {warp, path, count_lanes(path->lanes)};
            waiters.blame = blame_of(&waiters);
            if (same)
                same->threads += waiters.threads;
            else
                VECTOR_PUSH(run->arena, &all, waiters);
        }
    }
    return all;
}

static const char *mbarrier_lack(const Run *run, const Mbarrier *mbarrier)
{
    const char *name = run_place_text(run, mbarrier->place.block, mbarrier->place.offset);
    if (!mbarrier->setup)
        return string_format(run->arena, "the mbarrier %s, which no thread has set up", name);
    const char *lack = mbarrier->pending
                           ? string_format(run->arena, "which has %u of its %u arrival%s",
                                           mbarrier->count - mbarrier->pending, mbarrier->count,
                                           plural(mbarrier->count))
                       : mbarrier->bytes > 0
                           ? string_format(run->arena, "of which %lld bytes never come",
                                           (long long)mbarrier->bytes)
                           : string_format(run->arena, "which got %lld bytes more than it expects",
                                           -(long long)mbarrier->bytes);
    return string_format(run->arena, "phase %u of the mbarrier %s, %s", mbarrier->number, name,
                         lack);
}

static const char *barrier_lack(const Run *run, const BarrierRound *round)
{
    const char *name = round->number == CLUSTER_BARRIER ? "the barrier of the cluster"
                       : round->number == WARPGROUP_BARRIER
                           ? "the rest of the warpgroup"
                           : string_format(run->arena, "barrier %u", round->number);
    return string_format(run->arena, "%s, with %u of %u arrivals", name, round->arrived,
                         round->expected);
}

static const char *lack_of(const Run *run, const Waiters *waiters)
{
    const Path *path = waiters->path;
    switch (path->wait) {
    case WAIT_MBARRIER:
        return mbarrier_lack(run, path->object);
    case WAIT_BARRIER:
        return barrier_lack(run, path->object);
    case WAIT_LANES:
        return string_format(run->arena, "%s of the warp",
                             run_lanes_text(run, absent_lanes(waiters)));
    case WAIT_REGISTERS:
        return string_format(run->arena,
                             "%u more registers each, of which the block has %u to spare",
                             step_constant(path->step, 0) - waiters->warp->registers,
                             waiters->warp->block->spare_registers);
    default:
        return "a flag in shared memory that no thread changes any more";
    }
}

static const char *describe(Run *run, const Waiters *waiters)
{
    const Path *path = waiters->path;
    unsigned lane = first_lane(path->lanes);
    const char *who = run_thread_name(run, waiters->warp, lane);
    if (waiters->threads > 1)
        who = string_format(run->arena, "%s and %u more", who, waiters->threads - 1);
    uint32_t round = turn_round(&(Turn){run, NULL, (Path *)path, path->step}, lane);
    return string_format(run->arena, "%s wait%s here%s%s for %s", who,
                         waiters->threads > 1 ? "" : "s", run_round_text(run, round),
                         round ? "," : "", lack_of(run, waiters));
}

static RuleId rule_for(const Waiters *cause, const char **help)
{
    const Path *path = cause->path;
    const Mbarrier *mbarrier = path->wait == WAIT_MBARRIER ? path->object : NULL;
    if (mbarrier && !mbarrier->setup) {
        *help = "let one thread set it up, and put a barrier between that and its first use";
        return RULE_MISSING_MBARRIER_INIT;
    }
    if (path->wait == WAIT_LANES && path->step->effects & EFFECT(MEETS_MEMBERS)) {
        *help = "name in the mask only the lanes that come here, or let all of them come";
        return RULE_INACTIVE_LANE;
    }
    if (path->wait == WAIT_LANES) {
        *help = "all lanes of a warp must come to this instruction together";
        return path->step->action >= ACTION_SYNCS_BLOCK ? RULE_DIVERGENT_BARRIER
                                                        : RULE_PARTIAL_WARP;
    }
    if (mbarrier && !mbarrier->pending)
        *help = "make the bytes that are expected those that are copied";
    else if (mbarrier)
        *help = "make the count that of the threads that arrive, and check the parity of each wait";
    else if (path->wait == WAIT_REGISTERS)
        *help = "let the other warps give up as many registers as these take";
    else if (path->wait == WAIT_BARRIER)
        *help = "make the count that of the threads that come, and let them come equally often";
    else
        *help = "let another thread set the flag before it waits itself";
    return RULE_DEADLOCK;
}

static bool has_seen_last_phase(const Mbarrier *mbarrier, const Warp *warp)
{
    VECTOR_EACH (const Stamp, observer, &mbarrier->done->end.observers)
        if (observer->warp == warp->timeline.warp)
            return true;
    return false;
}

void deadlock_report(Run *run)
{
    AllWaiters all = find_waiters(run);
    const Waiters *cause = all.items;
    VECTOR_EACH (const Waiters, waiters, &all)
        cause = waiters->blame > cause->blame ? waiters : cause;
    Span span = cause->path->step->span;
    if (run->has_guessed_sync) {
        run_stop(run, OUTCOME_GAVE_UP, span,
                 "threads wait here in vain, but only after a guess about data");
        return;
    }
    const char *help = NULL;
    Finding *finding = run_report(run, rule_for(cause, &help), span);
    run_stop(run, OUTCOME_FAULTED, span, "no thread can move");
    if (!finding)
        return;
    finding->message = string_format(run->arena, "no thread can move: %s", describe(run, cause));
    finding->subject = 1;
    const Mbarrier *mbarrier = cause->path->wait == WAIT_MBARRIER ? cause->path->object : NULL;
    if (mbarrier && mbarrier->setup)
        finding_note(finding, mbarrier->setup->span, "that mbarrier is set up here");
    if (mbarrier && mbarrier->number && !has_seen_last_phase(mbarrier, cause->warp))
        finding_note(finding, (Span){0},
                     "phase %u was complete before they looked, so they may have missed the one "
                     "that they want, or ask for the wrong parity",
                     mbarrier->number - 1);
    VECTOR_EACH (const Waiters, waiters, &all)
        if (waiters != cause && finding->notes.count < MAX_NOTES)
            finding_note(finding, waiters->path->step->span, "%s", describe(run, waiters));
    uint32_t exited = run->clocks.warp_count - run->live_warps;
    if (exited)
        finding_note(finding, (Span){0}, "%u of the %u warps %s exited", exited,
                     run->clocks.warp_count, exited == 1 ? "has" : "have");
    finding_help(finding, "%s", help);
}
