#include "machine/fork.h"

typedef struct {
    Run *run;
    const Code *code;
    Fork *fork;
    uint8_t *marks; // a bit for each side that has reached the block
    bool *is_written;
} Walk;

static void list_written(Walk *walk, const CodeBlock *block)
{
    for (const Step *step = block->first; step <= block->last; step++) {
        STEP_EACH_RESULT (result, step) {
            if (result->kind != ARG_REGISTER || result->index < walk->code->temporary_count ||
                walk->is_written[result->index])
                continue;
            walk->is_written[result->index] = true;
            VECTOR_PUSH(walk->run->arena, &walk->fork->written, result->index);
        }
    }
}

static void weigh(Walk *walk, Arena *scratch, uint32_t start, uint32_t join, unsigned side)
{
    Weight *weight = &walk->fork->sides[side];
    Indices stack = {0};
    VECTOR_PUSH(scratch, &stack, start);
    while (stack.count) {
        uint32_t index = stack.items[--stack.count];
        if (index == join || walk->marks[index] >> side & 1)
            continue;
        const CodeBlock *block = &walk->code->blocks[index];
        if (!walk->marks[index])
            list_written(walk, block);
        walk->marks[index] |= 1 << side;
        walk->fork->traits |= block->traits;
        weight->sites += block->sites;
        weight->steps += (uint32_t)(block->last - block->first);
        if (block->sites && !map_find(&walk->run->subject->covered, block_key(walk->code, index)))
            weight->new_sites += block->sites;
        VECTOR_EACH (const uint32_t, next, &block->successors)
            VECTOR_PUSH(scratch, &stack, *next);
    }
    walk->run->terms->work += 4 + weight->steps / 4;
}

const Fork *fork_at(Run *run, Visit *visit, uint32_t block)
{
    if (visit->forks[block])
        return visit->forks[block];
    const Code *code = visit->code;
    Arena *scratch = run->scratch;
    Walk walk = {run, code, ARENA_NEW(run->arena, Fork),
                 ARENA_NEW_ARRAY(scratch, uint8_t, code->graph->blocks.count),
                 ARENA_NEW_ARRAY(scratch, bool, code->register_count)};
    const Indices *successors = &code->blocks[block].successors;
    for (uint32_t i = 0; i < successors->count; i++)
        weigh(&walk, scratch, successors->items[i], code->graph->blocks.items[block].join, i > 0);
    run->terms->work += (code->graph->blocks.count + code->register_count) / 128;
    arena_reset(scratch);
    return visit->forks[block] = walk.fork;
}

int weight_compare(Weight a, Weight b)
{
    if (a.new_sites != b.new_sites)
        return a.new_sites > b.new_sites ? 1 : -1;
    if (a.sites != b.sites)
        return a.sites > b.sites ? 1 : -1;
    return (a.steps > b.steps) - (a.steps < b.steps);
}
