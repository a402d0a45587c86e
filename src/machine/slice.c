#include "machine/slice.h"

// The post-dominance frontiers of a tangled graph can be quadratic. Past this many entries for
// each block, every branch is decided.
enum { CONTROLLERS_PER_BLOCK = 32 };

// Memories whose stores are kept as a whole once some load from them is.
typedef enum { FROM_FRAME = 1, FROM_SHARED = 2 } Origin;

typedef struct {
    Arena *arena;
    const Routine *routine;
    const Graph *graph;
    Detail detail;
    Selection selection;
    uint32_t *last_definition;    // of each register: one more than a step's index, or 0
    uint32_t *earlier_definition; // likewise, for each result of each step
    uint32_t *definer;            // the step of each such result
    uint32_t *block_of;           // of each step; NO_BLOCK if it is never run
    Indices *controllers;         // of each block: the branches that decide whether it runs
    bool *needs_block;
    Indices registers, blocks; // still to be followed
    unsigned origins;
} Slicer;

static bool is_memory_action(const Step *step)
{
    return step->action >= ACTION_LOADS && step->action <= ACTION_FILLS;
}

static unsigned origins_of(const Step *step)
{
    const Arg *address = step_input(step, 0);
    switch (address->space) {
    case SPACE_NONE:
        return FROM_FRAME | FROM_SHARED;
    case SPACE_SHARED:
        return FROM_SHARED;
    case SPACE_LOCAL:
        return FROM_FRAME;
    case SPACE_PARAM:
        return address->kind == ARG_FRAME ? FROM_FRAME : 0;
    default:
        return 0;
    }
}

bool step_is_site(const Step *step)
{
    if (is_memory_action(step))
        return origins_of(step) & FROM_SHARED;
    return (step->action >= ACTION_COPIES_ASYNC && step->action <= ACTION_SYNCS_WARP) ||
           step->action == ACTION_IS_UNKNOWN;
}

// The position of the first input that is a value to store, or the number of inputs.
static unsigned first_stored(const Step *step)
{
    switch (step->action) {
    case ACTION_STORES:
    case ACTION_UPDATES:
    case ACTION_STORES_ROWS:
        return 3;
    case ACTION_STORES_TILE:
        return 5;
    default:
        return step->input_count;
    }
}

static void need_register(Slicer *slicer, uint32_t reg)
{
    if (!slicer->selection.needs_register[reg]) {
        slicer->selection.needs_register[reg] = true;
        VECTOR_PUSH(slicer->arena, &slicer->registers, reg);
    }
}

static void need_block(Slicer *slicer, uint32_t block)
{
    if (!slicer->needs_block[block]) {
        slicer->needs_block[block] = true;
        VECTOR_PUSH(slicer->arena, &slicer->blocks, block);
    }
}

static void need_inputs(Slicer *slicer, const Step *step, unsigned from, unsigned to)
{
    for (unsigned i = from; i < to; i++)
        if (step_input(step, i)->kind == ARG_REGISTER)
            need_register(slicer, step_input(step, i)->index);
}

// Without the data, an instruction that the machine cannot compute gives an unknown at once, and
// a shuffle whose result is idle needs only its mask. A copy's source only tells equal copies.
static unsigned needed_inputs(const Slicer *slicer, const Step *step, bool feeds_result)
{
    if (slicer->detail == DETAIL_DATA)
        return step->input_count;
    if (step->action == ACTION_NO_ACTION)
        return 0;
    if (step->action == ACTION_COPIES_ASYNC && slicer->detail == DETAIL_ORDER)
        return 1;
    bool is_exchange =
        step->action >= ACTION_SHUFFLES_BY_INDEX && step->action <= ACTION_PICKS_LANE;
    return is_exchange && !feeds_result ? 1 : first_stored(step);
}

static void keep_step(Slicer *slicer, uint32_t index, bool feeds_result)
{
    const Step *step = &slicer->routine->steps.items[index];
    if (slicer->block_of[index] == NO_BLOCK)
        return;
    slicer->selection.keeps_step[index] = true;
    need_block(slicer, slicer->block_of[index]);
    if (step->has_guard)
        need_register(slicer, step->guard);
    need_inputs(slicer, step, 0, needed_inputs(slicer, step, feeds_result));
    if (step->action >= ACTION_SHUFFLES_BY_INDEX && step->action <= ACTION_SHUFFLES_BY_XOR)
        need_inputs(slicer, step, 2, step->input_count);
    if (feeds_result && is_memory_action(step))
        slicer->origins |= origins_of(step);
    if (step->action == ACTION_CALLS)
        slicer->origins |= FROM_FRAME | FROM_SHARED;
}

static void decide_block(Slicer *slicer, uint32_t index)
{
    const BasicBlock *block = &slicer->graph->blocks.items[index];
    slicer->selection.decides_block[index] = true;
    if (block->successors.count > 1) {
        const Step *branch = &slicer->routine->steps.items[block->end - 1];
        if (branch->has_guard)
            need_register(slicer, branch->guard);
        if (branch->action == ACTION_JUMPS_BY_INDEX)
            need_inputs(slicer, branch, 0, 1);
    }
    need_block(slicer, index);
}

static void propagate(Slicer *slicer)
{
    while (slicer->registers.count || slicer->blocks.count) {
        if (slicer->registers.count) {
            uint32_t reg = slicer->registers.items[--slicer->registers.count];
            for (uint32_t d = slicer->last_definition[reg]; d; d = slicer->earlier_definition[d])
                keep_step(slicer, slicer->definer[d], true);
        } else {
            uint32_t block = slicer->blocks.items[--slicer->blocks.count];
            VECTOR_EACH (const uint32_t, controller, &slicer->controllers[block])
                decide_block(slicer, *controller);
        }
    }
}

static void index_definitions(Slicer *slicer)
{
    const Routine *routine = slicer->routine;
    size_t results = 1;
    VECTOR_EACH (const Step, step, &routine->steps)
        results += step->result_count;
    slicer->last_definition = ARENA_NEW_ARRAY(slicer->arena, uint32_t, routine->register_count);
    slicer->earlier_definition = ARENA_NEW_ARRAY(slicer->arena, uint32_t, results);
    slicer->definer = ARENA_NEW_ARRAY(slicer->arena, uint32_t, results);
    uint32_t count = 0;
    for (uint32_t i = 0; i < routine->steps.count; i++) {
        STEP_EACH_RESULT (arg, &routine->steps.items[i]) {
            if (arg->kind != ARG_REGISTER)
                continue;
            slicer->definer[++count] = i;
            slicer->earlier_definition[count] = slicer->last_definition[arg->index];
            slicer->last_definition[arg->index] = count;
        }
    }
}

static void index_blocks(Slicer *slicer)
{
    const BasicBlock *blocks = slicer->graph->blocks.items;
    uint32_t count = slicer->graph->blocks.count;
    uint64_t allowance = (uint64_t)count * CONTROLLERS_PER_BLOCK;
    memset(slicer->block_of, 0xFF, slicer->routine->steps.count * sizeof *slicer->block_of);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t step = blocks[i].first; step < blocks[i].end && !blocks[i].is_doomed; step++)
            slicer->block_of[step] = i;
        if (blocks[i].successors.count < 2 || blocks[i].is_doomed)
            continue;
        VECTOR_EACH (const uint32_t, next, &blocks[i].successors) {
            // A check that ends in a trap tells what the kernel's author assumed.
            if (blocks[*next].is_doomed || blocks[*next].is_endless || !allowance)
                decide_block(slicer, i);
            for (uint32_t b = *next; b != blocks[i].join && b != NO_BLOCK && allowance;
                 b = blocks[b].join, allowance--)
                VECTOR_PUSH(slicer->arena, &slicer->controllers[b], i);
        }
        if (!allowance)
            decide_block(slicer, i);
    }
}

static bool is_root(const Slicer *slicer, const Step *step)
{
    if (step_is_site(step) || step->action == ACTION_CALLS || step->effects & EFFECT(MEETS_MEMBERS))
        return true;
    if (step->action == ACTION_EXITS)
        return !slicer->routine->is_kernel;
    if (!is_memory_action(step))
        return false;
    // A flag in global memory can order the warps of a block too.
    bool is_strong = step->action <= ACTION_UPDATES && step_constant(step, 2);
    bool is_store = step->action != ACTION_LOADS;
    return is_strong || slicer->detail == DETAIL_COST ||
           (slicer->detail == DETAIL_DATA && is_store);
}

static void keep_stores(Slicer *slicer, unsigned origins)
{
    for (uint32_t i = 0; i < slicer->routine->steps.count; i++) {
        const Step *step = &slicer->routine->steps.items[i];
        bool stores_value = step->action == ACTION_STORES || step->action == ACTION_UPDATES;
        if (stores_value && origins_of(step) & origins && slicer->block_of[i] != NO_BLOCK) {
            keep_step(slicer, i, false);
            need_inputs(slicer, step, first_stored(step), step->input_count);
        }
    }
}

Selection slice_find(Arena *arena, const Routine *routine, const Graph *graph, Detail detail)
{
    Arena *scratch = arena_create_child(arena);
    uint32_t blocks = graph->blocks.count;
    Slicer slicer = {
        scratch,
        routine,
        graph,
        detail,
        {ARENA_NEW_ARRAY(arena, bool, routine->steps.count), ARENA_NEW_ARRAY(arena, bool, blocks),
         ARENA_NEW_ARRAY(arena, bool, routine->register_count)},
        .block_of = ARENA_NEW_ARRAY(scratch, uint32_t, routine->steps.count),
        .controllers = ARENA_NEW_ARRAY(scratch, Indices, blocks),
        .needs_block = ARENA_NEW_ARRAY(scratch, bool, blocks),
    };
    index_definitions(&slicer);
    index_blocks(&slicer);
    for (uint32_t i = 0; i < routine->steps.count; i++)
        if (is_root(&slicer, &routine->steps.items[i]))
            keep_step(&slicer, i, false);
    // A function's caller may read whatever it leaves behind.
    VECTOR_EACH (const Arg, result, &routine->results)
        if (result->kind == ARG_REGISTER)
            need_register(&slicer, result->index);
    if (!routine->is_kernel || detail == DETAIL_DATA)
        slicer.origins = FROM_FRAME | FROM_SHARED;

    unsigned kept = 0;
    for (propagate(&slicer); kept != slicer.origins; propagate(&slicer)) {
        kept = slicer.origins;
        keep_stores(&slicer, kept);
    }
    slicer.selection.follows_shared = kept & FROM_SHARED;
    arena_destroy(scratch);
    return slicer.selection;
}
