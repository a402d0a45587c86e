// Which definitions reach a use. The trees of dominance.c settle nearly every case; a search
// backwards from the use settles the rest.
#include "flow/flow.h"

// How many edges a value is followed across, if its register has several definitions.
enum { SHORT_SEARCH = 24 };

typedef enum { GOAL_ANY_DEFINITION, GOAL_SECOND_DEFINITION, GOAL_ENTRY } Goal;

typedef struct {
    Flow *flow;
    Register *reg;
    Goal goal;
    uint64_t *budget;
    Definition *found;
    bool is_done; // the goal was met
} Search;

// Returns whether a path from the block's start to `end` can leave the register as it was.
static bool passes_through(Search *search, const Block *block, const Step *end)
{
    Definition *definition = flow_definition_above(search->flow, search->reg, end);
    for (; definition && definition->step >= block->first; definition = definition->previous) {
        if (search->goal != GOAL_ENTRY) {
            bool is_another = search->found && search->found != definition;
            search->is_done |= search->goal == GOAL_ANY_DEFINITION || is_another;
            search->found = definition;
        }
        if (search->is_done || !definition->step->instruction->guard ||
            (definition->is_sure && search->goal == GOAL_ENTRY) || !*search->budget)
            return false;
        --*search->budget;
    }
    if (block == search->flow->blocks)
        search->is_done |= search->goal == GOAL_ENTRY ||
                           (search->goal == GOAL_SECOND_DEFINITION && search->reg->is_given);
    return true;
}

// Breadth first, so that the path to the entry is a shortest one. Returns false if the budget ran
// out.
static bool search_back(Search *search, const Step *start)
{
    Flow *flow = search->flow;
    if (!flow->queue)
        flow->queue = ARENA_NEW_ARRAY(flow->arena, const Block *, flow->block_count + 1);
    uint32_t queued = 0;
    flow->searches++;
    if (passes_through(search, start->block, start))
        flow->queue[queued++] = start->block;
    for (uint32_t i = 0; i < queued; i++) {
        EDGE_EACH_IN (edge, flow->queue[i]) {
            if (search->is_done || !*search->budget)
                return search->is_done;
            --*search->budget;
            Block *block = edge->from;
            if (block->search == flow->searches)
                continue;
            block->search = flow->searches;
            block->searched_edge = edge;
            if (passes_through(search, block, block->end))
                flow->queue[queued++] = block;
        }
    }
    return search->is_done || *search->budget;
}

Definition *flow_only_definition(Flow *flow, Register *reg, const Step *step)
{
    bool is_given = reg->is_given;
    if (reg->definition_count == 1 && !is_given)
        return reg->first;
    if (!reg->definition_count || (is_given && flow->effects & EFFECT(CALLS)))
        return NULL;
    uint64_t budget = SHORT_SEARCH;
    Search search = {flow, reg, GOAL_SECOND_DEFINITION, &budget};
    return search_back(&search, step) && !search.is_done ? search.found : NULL;
}

bool flow_is_never_written(Flow *flow, const Use *use)
{
    Register *reg = use->reg;
    if (reg->is_given || !reg->first)
        return !reg->is_given;
    const Step *first = reg->first->step;
    const Block *block = use->step->block;
    if (first->block == block ? first < use->step : flow_surely_leads_to(flow, first->block, block))
        return false;
    Search search = {flow, reg, GOAL_ANY_DEFINITION, &flow->search_budget};
    return search_back(&search, use->step) && !search.is_done;
}

static Path trace(const Flow *flow, const Block *end)
{
    Path path = {0};
    for (const Block *block = flow->blocks; block != end; block = block->searched_edge->to) {
        if (block->searched_edge->fork) {
            memmove(path.turns + 1, path.turns, (PATH_TURNS - 1) * sizeof(const Edge *));
            path.turns[0] = block->searched_edge;
            path.count = MIN(path.count + 1, PATH_TURNS);
        }
    }
    return path;
}

static bool surely_comes_before(Flow *flow, const Definition *definition, const Step *step)
{
    if (!definition || !definition->is_sure)
        return false;
    const Block *block = definition->step->block;
    return block == step->block ? definition->step < step
                                : flow_dominates(flow, block, step->block);
}

bool flow_is_sometimes_unwritten(Flow *flow, const Use *use, Path *path)
{
    Register *reg = use->reg;
    if (surely_comes_before(flow, reg->first, use->step) ||
        surely_comes_before(flow, flow_definition_above(flow, reg, use->step), use->step))
        return false;
    Search search = {flow, reg, GOAL_ENTRY, &flow->search_budget};
    if (!search_back(&search, use->step) || !search.is_done)
        return false;
    *path = trace(flow, use->step->block);
    return true;
}
