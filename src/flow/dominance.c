// Dominators by Lengauer and Tarjan's method. Nothing recurses, since a function can be one chain
// of 100,000 blocks.
#include "flow/flow.h"

// Vertices are numbered in depth-first order from 1, and 0 is none.
typedef struct {
    Block *block;
    const Edge *unvisited;
    uint32_t parent, semidominator, dominator;
    uint32_t ancestor, lowest; // the compressed forest
    uint32_t size, next_free;  // of its subtree of the dominator tree
    uint32_t bucket, next_in_bucket;
} Vertex;

typedef struct Forest {
    Vertex *vertices;
    uint32_t count;
    uint32_t *stack;
} Forest;

static uint32_t add_vertex(Forest *forest, Block *block, uint32_t parent)
{
    uint32_t number = block->visit_start = ++forest->count;
    forest->vertices[number] = (Vertex){.block = block,
                                        .unvisited = block->out,
                                        .parent = parent,
                                        .semidominator = number,
                                        .lowest = number,
                                        .size = 1};
    return number;
}

static void number_depth_first(Forest *forest, Block *entry)
{
    for (uint32_t at = add_vertex(forest, entry, 0); at;) {
        Vertex *vertex = &forest->vertices[at];
        const Edge *edge = vertex->unvisited;
        if (!edge) {
            vertex->block->visit_end = forest->count + 1;
            at = vertex->parent;
            continue;
        }
        vertex->unvisited = edge->next_out;
        if (!edge->to->visit_start)
            at = add_vertex(forest, edge->to, at);
    }
}

// The vertex with the lowest semidominator on the forest's path to `number`.
static uint32_t lowest_above(Forest *forest, uint32_t number)
{
    Vertex *all = forest->vertices;
    uint32_t depth = 0;
    for (uint32_t at = number; all[all[at].ancestor].ancestor; at = all[at].ancestor)
        forest->stack[depth++] = at;
    while (depth) {
        Vertex *vertex = &all[forest->stack[--depth]];
        const Vertex *ancestor = &all[vertex->ancestor];
        if (all[ancestor->lowest].semidominator < all[vertex->lowest].semidominator)
            vertex->lowest = ancestor->lowest;
        vertex->ancestor = ancestor->ancestor;
    }
    return all[number].lowest;
}

static void find_semidominator(Forest *forest, uint32_t number)
{
    Vertex *all = forest->vertices;
    Vertex *vertex = &all[number];
    EDGE_EACH_IN (edge, vertex->block) {
        if (edge->from->visit_start) {
            uint32_t other = all[lowest_above(forest, edge->from->visit_start)].semidominator;
            vertex->semidominator = MIN(vertex->semidominator, other);
        }
    }
    vertex->next_in_bucket = all[vertex->semidominator].bucket;
    all[vertex->semidominator].bucket = number;
    vertex->ancestor = vertex->parent;
}

static void find_dominators(Forest *forest)
{
    Vertex *all = forest->vertices;
    for (uint32_t number = forest->count; number > 1; number--) {
        find_semidominator(forest, number);
        uint32_t parent = all[number].parent;
        for (uint32_t at = all[parent].bucket; at; at = all[at].next_in_bucket) {
            uint32_t lowest = lowest_above(forest, at);
            all[at].dominator = all[lowest].semidominator < all[at].semidominator ? lowest : parent;
        }
        all[parent].bucket = 0;
    }
    for (Vertex *vertex = all + 2; vertex <= all + forest->count; vertex++)
        if (vertex->dominator != vertex->semidominator)
            vertex->dominator = all[vertex->dominator].dominator;
}

// Gives each subtree an interval, so that dominance is a comparison.
static void lay_out_tree(const Forest *forest)
{
    Vertex *all = forest->vertices;
    for (uint32_t number = forest->count; number > 1; number--)
        all[all[number].dominator].size += all[number].size;
    for (Vertex *vertex = all + 1; vertex <= all + forest->count; vertex++) {
        uint32_t start = all[vertex->dominator].next_free;
        all[vertex->dominator].next_free += vertex->size;
        vertex->next_free = start + 1;
        vertex->block->tree_start = start;
        vertex->block->tree_end = start + vertex->size;
    }
}

static void search_graph(Flow *flow)
{
    size_t room = (size_t)flow->block_count + 1;
    Forest *forest = flow->forest = ARENA_NEW(flow->arena, Forest);
    forest->vertices = arena_allocate(flow->arena, room * sizeof(Vertex));
    forest->stack = arena_allocate(flow->arena, room * sizeof(uint32_t));
    forest->vertices[0] = (Vertex){0};
    number_depth_first(forest, flow->blocks);
}

bool flow_is_reachable(Flow *flow, const Block *block)
{
    if (!flow->forest)
        search_graph(flow);
    return block->visit_start;
}

bool flow_surely_leads_to(Flow *flow, const Block *from, const Block *to)
{
    return flow_is_reachable(flow, to) && from->visit_start <= to->visit_start &&
           to->visit_start < from->visit_end;
}

bool flow_dominates(Flow *flow, const Block *dominator, const Block *block)
{
    if (!flow_is_reachable(flow, block))
        return true;
    if (!flow->has_dominators) {
        flow->has_dominators = true;
        find_dominators(flow->forest);
        lay_out_tree(flow->forest);
    }
    return dominator->tree_start <= block->tree_start && block->tree_end <= dominator->tree_end;
}
