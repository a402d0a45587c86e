#include "machine/code.h"

#define NO_SEGMENT UINT32_MAX

// A segment is a stretch of one block in which a warp cannot turn to other lanes.
typedef struct {
    uint32_t segment; // the only one that names the register, or NO_SEGMENT; 0 before the first
    const Arg *last_use;
    uint32_t slot;        // one more than its new number, or 0
    uint32_t accumulator; // of the last product that writes it
    const Step *user;     // the last step of the whole routine that reads it
    bool has_several_users;
} RegisterUse;

typedef struct {
    Arena *arena, *scratch;
    const Module *module;
    const Routine *routine;
    const Graph *graph;
    Selection selection;
    Code *code;
    VECTOR(Step) steps;
    RegisterUse *uses;
} Emitter;

static uint32_t accumulator_of(const Step *product)
{
    return (uint32_t)key_with_number(product->args->index, product->result_count) | 1;
}

static void find_accumulators(Emitter *emitter)
{
    VECTOR_EACH (const Step, step, &emitter->routine->steps)
        if (step->action == ACTION_MULTIPLIES_TO_REGISTERS)
            STEP_EACH_RESULT (arg, step)
                if (arg->kind == ARG_REGISTER)
                    emitter->uses[arg->index].accumulator = accumulator_of(step);
}

static void find_users(Emitter *emitter)
{
    VECTOR_EACH (const Step, step, &emitter->routine->steps) {
        STEP_EACH_INPUT (arg, step) {
            if (arg->kind != ARG_REGISTER)
                continue;
            RegisterUse *use = &emitter->uses[arg->index];
            use->has_several_users |= use->user || arg->is_address;
            use->user = step;
        }
    }
}

static uint32_t only_user_of(const Emitter *emitter, const Step *load)
{
    const Step *user =
        load->args->kind == ARG_REGISTER ? emitter->uses[load->args->index].user : NULL;
    STEP_EACH_RESULT (arg, load)
        if (arg->kind != ARG_REGISTER || emitter->uses[arg->index].has_several_users ||
            emitter->uses[arg->index].user != user)
            return 0;
    return user && user->action == ACTION_STORES ? user->span.start : 0;
}

// A whole register, or a part as it is packed or unpacked.
static bool is_copy(const Step *step)
{
    unsigned operation = step->calculation.operation;
    return step->action == ACTION_CALCULATES &&
           (operation == ISA_COPIES || (step->effects & EFFECT(MOVES_BITS) &&
                                        operation != ISA_SELECTS && operation != ISA_PERMUTES));
}

// Triton unpacks an accumulator of halves just to name them in its wait, and ptxas drops that too.
static bool is_used_before_wait(const Step *copy, const Step *end)
{
    enum { FARTHEST = 512 };
    end = copy + MIN(end - copy, FARTHEST);
    for (const Step *step = copy + 1; step < end && !(step->effects & EFFECT(AWAITS_WORK)); step++)
        STEP_EACH_INPUT (arg, step)
            if (arg->kind == ARG_REGISTER && arg->index == copy->args->index && !is_copy(step))
                return true;
    return false;
}

// Compilers copy an accumulator in flight where paths meet, and ptxas drops those copies. Where
// they keep it in memory, ptxas makes the product wait.
static void note_accumulator_use(Emitter *emitter, const Step *step, uint32_t block)
{
    const Step *end = emitter->routine->steps.items + emitter->graph->blocks.items[block].end;
    bool is_spill = step->action == ACTION_STORES && step_input(step, 0)->space == SPACE_LOCAL;
    if (step->has_guard || is_spill || emitter->module->is_debug ||
        (step->action == ACTION_CALCULATES && step->calculation.operation == ISA_COPIES))
        return;
    STEP_EACH_INPUT (arg, step) {
        uint32_t used = arg->kind == ARG_REGISTER ? emitter->uses[arg->index].accumulator : 0;
        if (used && is_copy(step) && !is_used_before_wait(step, end))
            continue;
        const Step *last = emitter->steps.count ? VECTOR_LAST(&emitter->steps) : NULL;
        if (used && !(last && last->action == ACTION_USES_ACCUMULATOR && last->accumulator == used))
            VECTOR_PUSH(emitter->scratch, &emitter->steps,
                        (Step){ACTION_USES_ACCUMULATOR, .span = step->span, .block = block,
                               .accumulator = used});
    }
}

// Registers that the slice does not need become absent.
static void emit_step(Emitter *emitter, Step step, uint32_t block)
{
    size_t count = (size_t)step.result_count + step.input_count;
    if (step.action == ACTION_MULTIPLIES_TO_REGISTERS)
        step.accumulator = accumulator_of(&step);
    if (step.action == ACTION_LOADS)
        step.only_user = only_user_of(emitter, &step);
    step.block = block;
    step.args = arena_copy(emitter->arena, step.args, count * sizeof *step.args);
    for (size_t i = 0; i < count; i++)
        if (step.args[i].kind == ARG_REGISTER &&
            !emitter->selection.needs_register[step.args[i].index])
            step.args[i].kind = ARG_ABSENT;
    VECTOR_PUSH(emitter->scratch, &emitter->steps, step);
}

static void count_step(const Emitter *emitter, CodeBlock *block, const Step *step)
{
    block->sites += step_is_site(step);
    block->traits |= step_traits(step);
    const Loop *loops = emitter->graph->loops.items;
    uint32_t loop = emitter->graph->blocks.items[block - emitter->code->blocks].loop;
    if (step_traits(step) & SYNCS_BY_COUNT && step->action < ACTION_TESTS_STATE)
        while (loop != NO_BLOCK && (loop = loops[loop].parent) != NO_BLOCK)
            emitter->code->nests_pipeline[loop] = true;
    if (step->action == ACTION_CALLS) {
        const Routine *callee = step_callee(emitter->module, step);
        block->sites += !callee || callee->has_body;
        block->traits |= callee ? callee->traits : SYNCS_BLOCK;
    }
}

static bool leaves_block(const Step *step)
{
    return step->action >= ACTION_JUMPS && step->action <= ACTION_TRAPS &&
           step->action != ACTION_CALLS;
}

static void emit_ending(Emitter *emitter, uint32_t index, const Step *last)
{
    const BasicBlock *block = &emitter->graph->blocks.items[index];
    CodeBlock *emitted = &emitter->code->blocks[index];
    Step ending = {ACTION_JUMPS, .span = last->span, .args = last->args};
    emitted->successors = block->successors;
    if (block->is_doomed) {
        ending.action = ACTION_TRAPS;
        emitted->successors.count = 0;
    } else if (!block->successors.count) {
        ending.action = last->action;
    } else if (block->successors.count > 1 && emitter->selection.decides_block[index]) {
        ending.has_guard = last->has_guard;
        ending.is_guard_inverted = last->is_guard_inverted;
        ending.guard = last->guard;
        ending.input_count = last->action == ACTION_JUMPS_BY_INDEX;
        ending.action = ending.input_count ? ACTION_JUMPS_BY_INDEX : ACTION_JUMPS;
    } else if (block->successors.count > 1) {
        emitted->successors = (Indices){(uint32_t *)&block->join, block->join != NO_BLOCK};
        ending.action = block->join == NO_BLOCK ? ACTION_RETURNS : ACTION_JUMPS;
    }
    emit_step(emitter, ending, index);
}

static void emit_block(Emitter *emitter, uint32_t index)
{
    const BasicBlock *block = &emitter->graph->blocks.items[index];
    const Step *steps = emitter->routine->steps.items;
    bool is_branch = block->successors.count > 1;
    for (uint32_t i = block->first; i < block->end - is_branch && !block->is_doomed; i++) {
        note_accumulator_use(emitter, &steps[i], index);
        if (emitter->selection.keeps_step[i] && !leaves_block(&steps[i])) {
            emit_step(emitter, steps[i], index);
            count_step(emitter, &emitter->code->blocks[index], &steps[i]);
        }
    }
    emit_ending(emitter, index, &steps[block->end ? block->end - 1 : 0]);
}

// A strong load in a loop is a poll if the loop's condition follows from it in a few steps.
static bool decides_loop(const Emitter *emitter, const Step *load)
{
    enum { MAX_FOLLOWED = 8, FURTHEST = 24 };
    uint32_t loop = emitter->graph->blocks.items[load->block].loop;
    uint32_t followed[MAX_FOLLOWED] = {load->args->index};
    unsigned count = 1;
    const Step *end = MIN(load + FURTHEST, emitter->steps.items + emitter->steps.count);
    for (const Step *step = load + 1; loop != NO_BLOCK && step < end; step++) {
        bool uses_load = false;
        for (unsigned i = 0; i < count; i++) {
            uses_load |= step->has_guard && step->guard == followed[i];
            STEP_EACH_INPUT (arg, step)
                uses_load |= arg->kind == ARG_REGISTER && arg->index == followed[i];
        }
        if (uses_load && step->result_count && count < MAX_FOLLOWED)
            followed[count++] = step->args->index;
        if (uses_load && step->action == ACTION_JUMPS)
            VECTOR_EACH (const uint32_t, next, &emitter->code->blocks[step->block].successors)
                if (!loop_holds(&emitter->graph->loops.items[loop], *next))
                    return true;
    }
    return false;
}

static bool is_strong_load(const Step *step)
{
    return (step->action == ACTION_LOADS || step->action == ACTION_UPDATES) && step->result_count &&
           step->args->kind == ARG_REGISTER && step_constant(step, 2);
}

static void note_use(Emitter *emitter, const Arg *arg, uint32_t segment, bool defines)
{
    if (arg->kind != ARG_REGISTER)
        return;
    RegisterUse *use = &emitter->uses[arg->index];
    use->segment = use->segment == segment || (!use->segment && defines) ? segment : NO_SEGMENT;
    use->last_use = arg;
}

bool step_may_wait(const Step *step)
{
    return (step->action >= ACTION_LOADS_ROWS && step->action != ACTION_COPIES_ASYNC &&
            step->action != ACTION_USES_ACCUMULATOR) ||
           (step->action >= ACTION_LOADS && step->action <= ACTION_UPDATES &&
            step_constant(step, 2));
}

static void find_temporaries(Emitter *emitter)
{
    uint32_t segment = 1;
    VECTOR_EACH (const Arg, formal, &emitter->routine->results)
        note_use(emitter, formal, NO_SEGMENT, false);
    VECTOR_EACH (const Arg, formal, &emitter->routine->parameters)
        note_use(emitter, formal, NO_SEGMENT, false);
    VECTOR_EACH (Step, step, &emitter->steps) {
        // Lanes may wait at such a step and run it later, so it shares a segment with no other.
        bool is_alone = step_may_wait(step);
        if (step->has_guard)
            emitter->uses[step->guard].segment = NO_SEGMENT;
        STEP_EACH_INPUT (arg, step)
            note_use(emitter, arg, is_alone ? NO_SEGMENT : segment, false);
        STEP_EACH_RESULT (arg, step)
            note_use(emitter, arg, segment, !step->has_guard && !is_alone);
        segment += is_alone;
    }
}

static bool is_temporary(const Emitter *emitter, const Arg *arg)
{
    return arg->kind == ARG_REGISTER && emitter->uses[arg->index].segment != NO_SEGMENT;
}

// A temporary's number is free again after the step of its last use.
static void number_temporaries(Emitter *emitter)
{
    Indices spare = {0};
    VECTOR_EACH (Step, step, &emitter->steps) {
        STEP_EACH_RESULT (arg, step)
            if (is_temporary(emitter, arg) && !emitter->uses[arg->index].slot)
                emitter->uses[arg->index].slot =
                    spare.count ? spare.items[--spare.count] : ++emitter->code->temporary_count;
        for (Arg *arg = step->args; arg < step->args + step->result_count + step->input_count;
             arg++)
            if (is_temporary(emitter, arg) && emitter->uses[arg->index].last_use == arg)
                VECTOR_PUSH(emitter->scratch, &spare, emitter->uses[arg->index].slot);
    }
    emitter->code->register_count = emitter->code->temporary_count;
}

static uint32_t renumbered(Emitter *emitter, uint32_t reg)
{
    if (!emitter->uses[reg].slot)
        emitter->uses[reg].slot = ++emitter->code->register_count;
    return emitter->uses[reg].slot - 1;
}

static void renumber_args(Emitter *emitter, Arg *args, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (args[i].kind == ARG_REGISTER)
            args[i].index = renumbered(emitter, args[i].index);
}

static Args renumbered_formals(Emitter *emitter, Args formals)
{
    if (formals.count)
        VECTOR_UNSHARE(emitter->arena, &formals);
    renumber_args(emitter, formals.items, formals.count);
    return formals;
}

static void finish(Emitter *emitter)
{
    Code *code = emitter->code;
    VECTOR_EACH (Step, step, &emitter->steps) {
        step->is_poll = is_strong_load(step) && decides_loop(emitter, step);
        code->blocks[step->block].traits |= step->is_poll ? MAY_POLL : 0;
    }
    find_temporaries(emitter);
    number_temporaries(emitter);
    code->results = renumbered_formals(emitter, emitter->routine->results);
    code->parameters = renumbered_formals(emitter, emitter->routine->parameters);
    VECTOR_UNSHARE(emitter->arena, &emitter->steps);
    VECTOR_EACH (Step, step, &emitter->steps) {
        renumber_args(emitter, step->args, (size_t)step->result_count + step->input_count);
        if (step->has_guard)
            step->guard = renumbered(emitter, step->guard);
        CodeBlock *block = &code->blocks[step->block];
        block->first = block->first ? block->first : step;
        block->last = step;
    }
}

static Code *emit(const CodeCache *cache, const Routine *routine, const Graph *graph, Detail detail)
{
    Arena *arena = cache->arena;
    Arena *scratch = arena_create_child(arena);
    Emitter emitter = {arena,
                       scratch,
                       cache->module,
                       routine,
                       graph,
                       slice_find(scratch, routine, graph, detail),
                       ARENA_NEW(arena, Code)};
    *emitter.code = (Code){routine, graph, ARENA_NEW_ARRAY(arena, CodeBlock, graph->blocks.count),
                           ARENA_NEW_ARRAY(arena, bool, graph->loops.count),
                           .follows_shared = emitter.selection.follows_shared};
    emitter.uses = ARENA_NEW_ARRAY(scratch, RegisterUse, routine->register_count);
    find_accumulators(&emitter);
    find_users(&emitter);
    for (uint32_t i = 0; i < graph->blocks.count; i++)
        emit_block(&emitter, i);
    finish(&emitter);
    arena_destroy(scratch);
    return emitter.code;
}

const Code *code_of(CodeCache *cache, const Routine *routine, Detail detail)
{
    uint64_t key = (uint64_t)routine->index * DETAIL_COUNT + detail;
    Code *code = map_find(&cache->codes, key);
    if (code)
        return code;
    Graph *graph = MAP_OBTAIN(cache->arena, &cache->graphs, routine->index, Graph);
    if (!graph->blocks.count && !graph->is_too_tangled)
        *graph = graph_build(cache->arena, cache->module, routine);
    if (graph->is_too_tangled)
        return NULL;
    code = emit(cache, routine, graph, detail);
    *map_slot(cache->arena, &cache->codes, key) = code;
    return code;
}
