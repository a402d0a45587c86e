// The state of one run, and the few things that every kind of step does to it.
#ifndef PTXTIDY_MACHINE_STATE_H
#define PTXTIDY_MACHINE_STATE_H

#include "machine/clock.h"
#include "machine/code.h"
#include "machine/finding.h"
#include "machine/layout.h"
#include "machine/memory.h"
#include "machine/solver.h"

enum { BARRIER_COUNT = 16, CLUSTER_BARRIER = BARRIER_COUNT, WARPGROUP_BARRIER };

typedef struct Frame Frame;

typedef struct {
    uint32_t rounds[WARP_SIZE]; // completed, by each lane
    uint32_t novel_rounds;      // up to the last that touched a new address
    uint32_t novelties;         // the warp's count of those when this round began
    uint64_t steps;             // and its count of steps when the loop began
} LoopState;

// What a run learns of one routine.
typedef struct {
    const Code *code;
    bool *has_entered;    // each block
    struct Fork **forks;  // of each block that has had to choose a side
    uint32_t *cut_rounds; // of each loop that was cut short
    Frame *spare_frames;
} Visit;

// The lanes that make a call together share a frame.
struct Frame {
    Visit *visit;
    WarpValue *registers;
    LoopState *loops;
    Frame *caller; // or the next spare one
    const Step *call;
    uint32_t depth;
    uint32_t base, end; // in local memory
    uint32_t round;     // of the innermost loop around the call, from 1; 0 outside loops
    LaneMask lanes;     // that have not returned
};

// A branch on data, which the machine had to guess. Until its sides meet again, what the lanes do
// is doubtful, since the kernel may rely on few of them going there.
typedef struct Guess {
    struct Guess *outer;
    Frame *frame;
    uint32_t block;
    Spans stores; // the ranges of local memory written since
} Guess;

typedef enum {
    WAIT_NONE,
    WAIT_LANES,    // for other lanes of the warp
    WAIT_BARRIER,  // `object` is its BarrierRound
    WAIT_MBARRIER, // `object` is the Mbarrier
    WAIT_FLAG,     // polls shared memory
    WAIT_GLOBAL,   // polls global memory, which another block will change
    WAIT_REGISTERS,
} Wait;

// Lanes of a warp that are at the same step. One that has waited carries that step out again.
typedef struct {
    Frame *frame;
    const Step *step;
    LaneMask lanes;
    Guess *guess;

    Wait wait;
    LaneMask awaited_lanes;
    const uint32_t *watched; // the wait ends when this is no longer `seen`
    uint32_t seen;
    void *object;
    uint32_t idle_polls; // in a row
    uint64_t last_poll;  // tells whether a poll of memory is the same as the one before
    bool is_nudged;      // it was woken since nothing else could move, so a poll must return
} Path;

typedef enum { QUEUE_COPY, QUEUE_BULK, QUEUE_PRODUCT, QUEUE_COLUMNS, QUEUE_COUNT } Queue;

// The asynchronous work that a warp starts in one queue between two commits.
typedef struct {
    Event *end;
    LaneMask pending;           // the lanes that have not awaited it
    uint32_t groups[WARP_SIZE]; // how often each had committed before
    VECTOR(const Step *) products;
} Batch;

typedef struct {
    VECTOR(Batch *) batches; // that some lane has not awaited
    bool is_open;            // the last takes more work
    uint32_t commits[WARP_SIZE];
    const Step *last_wait;
} WorkQueue;

typedef struct ThreadBlock ThreadBlock;

typedef struct {
    ThreadBlock *block;
    uint32_t index; // in its block
    Timeline timeline;
    Path paths[WARP_SIZE];
    uint32_t path_count;
    Memory local;
    WorkQueue queues[QUEUE_COUNT];
    uint64_t steps;
    bool makes_way; // for the others, who are to see a flag as soon as it is set
    uint32_t novelties;
    uint32_t registers;
    const Tick *fenced;                         // what it had done and known at its last fence
    const Step *last_barrier, *skipped_barrier; // the second is where others waited meanwhile
    struct BarrierRound *cluster_round;         // that it has arrived in and not awaited
    struct BarrierRound *group_round;           // of the first warp of a warpgroup: the open one
    Event *products;                            // the end of its latest row of products
    bool leads_products; // and it makes their accesses for the whole warpgroup
} Warp;

// One use of a barrier.
typedef struct BarrierRound {
    uint32_t number;            // of the barrier, or one of the two after those
    uint32_t arrived, expected; // threads, in whole warps
    bool counts_exited;
    bool is_for_all; // of a block, and no arrival has given a count
    uint32_t is_complete;
    Tick *clock;
    Sum vote;
    VECTOR(Warp *) warps;
    Event products; // those that a warpgroup starts after it has met
} BarrierRound;

struct ThreadBlock {
    uint32_t rank;
    Warp *warps;
    uint32_t live_warps;
    Tick *exited; // what its threads had done when they exited
    BarrierRound *barriers[BARRIER_COUNT];
    Memory shared;
    uint32_t lapses; // stores to it that the run could not follow
    struct ShadowPage **shadow;
    uint32_t spare_registers; // for each thread of a warp
    uint32_t next_column;
};

typedef enum {
    OUTCOME_RUNNING,
    OUTCOME_FINISHED,
    OUTCOME_FAULTED, // it ended in a finding
    OUTCOME_MISFIT,  // the kernel cannot be meant for this launch
    OUTCOME_GAVE_UP,
} Outcome;

typedef enum {
    PURPOSE_SEARCH,
    PURPOSE_TRIAL,       // of an inferred launch, which a store out of bounds rules out
    PURPOSE_REPLAY,      // with the values that a search settled on, to confirm what that saw
    PURPOSE_SMALL_SIZES, // it raises no assumed size that it need not
} Purpose;

// What all runs of a kernel share.
typedef struct {
    const Module *module;
    const Routine *kernel;
    const RuleSet *rules;
    CodeCache *own_code, *called_code;
    Arena *attempt_arena, *run_arena; // each is reset when the next begins
    Layout layout;
    unsigned thread_axes; // the traits of those that have fed an address or a branch
    Map covered;          // the blocks that earlier runs have entered
    Map parameters;       // from an offset among the parameters to its given uint64_t
    uint64_t work_left;
    bool infers_block;
} Subject;

typedef struct {
    Arena *arena;
    Arena *scratch; // for the work of one step
    Subject *subject;
    const Launch *launch;
    Solver *solver;
    Terms *terms; // the solver's; it also counts the work
    Detail detail;
    Purpose purpose;
    bool follows_shared; // the values in shared memory

    ThreadBlock *blocks;
    Warp *warps;
    uint32_t block_count, warps_per_block, live_warps;
    Clocks clocks;
    Map visits;
    BarrierRound *cluster_round;
    struct Mbarriers *mbarriers;
    struct Shadow *shadow;
    struct Costs *costs; // NULL unless they are watched
    const Placement *recent_placement;
    Map flags;    // from an address to the clock that was released there
    Map matrices; // from a descriptor and a shape to their ChunkSet
    Map counters, touched;
    uint32_t stores;   // to shared memory; polls watch it
    uint32_t progress; // counts what could end a wait
    uint32_t fresh_data;

    Outcome outcome;
    const char *cause; // of a misfit or of giving up
    Span cause_span;
    Findings findings;
    Map reported;
    bool wants_data; // only a run with DETAIL_DATA can settle something that it saw
    bool reads_outside, writes_outside; // of a variable
    bool may_be_written;      // a store that it could not follow may have set any shared byte
    bool has_limited_threads; // an assumed size of the block's own work has let threads in
    bool has_guessed_sync;    // so threads that do not meet prove nothing
    const char *speculation;  // why nothing from here on proves anything
    Span speculation_span;
    bool has_dropped_findings;
} Run;

// Some lanes of a warp carry out a step.
typedef struct {
    Run *run;
    Warp *warp;
    Path *path;
    const Step *step;
    LaneMask lanes;
    bool is_doubtful;
    BarrierRound *passed; // if the path has waited for that at this step
} Turn;

// The paths of a warp that have come together for a step, perhaps at different instructions.
typedef struct {
    Turn turns[WARP_SIZE];
    uint32_t count;
    LaneMask lanes;
} Meeting;

// The result may borrow `buffer`, or the lanes of a register.
WarpValue turn_read(const Turn *turn, const Arg *arg, Lanes *buffer);
void turn_write(const Turn *turn, const Arg *arg, const WarpValue *value);
// Gives the results of the step, from the one at `first` on, data that equals no other.
void turn_write_data(const Turn *turn, unsigned first);
// Data that equals no other.
TermId run_fresh_data(Run *run);
// An input from memory, the same for all threads that ask with this key.
Sum turn_input(const Turn *turn, uint64_t key, unsigned bits);
// Counts from 0 how often the warp has asked at this step.
uint32_t turn_occurrence(const Turn *turn);
// The round of the innermost loop, from 1. 0 outside loops.
uint32_t turn_round(const Turn *turn, unsigned lane);
// Notes that the step touches this address, so that loops can tell when they repeat themselves.
void turn_touch(const Turn *turn, uint64_t address);

// These get an operand that the run cannot go on without. They give up if it is data, or if the
// second finds that the lanes disagree.
bool turn_need_lane(const Turn *turn, unsigned input, unsigned lane, uint64_t *number);
bool turn_need(const Turn *turn, unsigned input, uint64_t *number);

// Takes the lanes out of `path` into a new one at the same step.
Path *warp_split(Warp *warp, Path *path, LaneMask lanes);
void turn_wait(const Turn *turn, Wait wait, const uint32_t *watched, void *object);
// Returns false, and makes the path wait, until all of `lanes` that have not exited are at a step
// with this action. The other paths of the meeting are then the caller's to move on.
bool turn_meet(const Turn *turn, LaneMask lanes, Meeting *meeting);
// Moves the others past the step. The one whose turn it is moves on by itself.
void meeting_end(Meeting *meeting);
// For a step that a whole warp makes at one instruction. It orders the lanes.
bool turn_converge(const Turn *turn);

void run_stop(Run *run, Outcome outcome, Span span, const char *format, ...) PRINTF_LIKE(4);
// From here on, what the run shows may be due to an assumption that the kernel rules out.
void run_speculate(Run *run, Span span, const char *cause);
// NULL if the rule has reported this step already, or if the run proves nothing any more.
Finding *run_report(Run *run, RuleId rule, Span span);
// A pending finding, as a value that confirms it where it is used. Plain data if there is none.
TermId run_undefined(Run *run, RuleId rule, Span span);
// Confirms the findings behind the undefined lanes of a value.
void turn_use(const Turn *turn, const WarpValue *value);

// For messages: "thread 5", "thread (3,1) of block 1"; ", in round 2 of the loop" or nothing.
const char *run_thread_name(const Run *run, const Warp *warp, unsigned lane);
const char *run_round_text(const Run *run, uint32_t round);
const char *run_lanes_text(const Run *run, LaneMask lanes);
const char *run_place_text(const Run *run, const ThreadBlock *block, uint32_t offset);

#endif
