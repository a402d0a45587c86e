#include "machine/graph.h"

#include <assert.h>

// Bounds the recursion, and the work of finding loops, which grows with their nesting.
enum { DEEPEST_LOOP = 64 };

typedef struct {
    BasicBlock block;
    Indices predecessors;
    uint32_t entered, left; // times of the depth-first search; 0 if it is unreachable
    uint32_t heads;         // the loop of which it is the header
    uint32_t mark;
    uint32_t position; // in the finished graph
} Vertex;

typedef struct {
    Arena *arena, *scratch;
    VECTOR(Vertex) vertices;
    Indices order; // reverse postorder
    Graph graph;
    Indices *members; // of each loop and then of none: its own blocks and its inner loops' headers
} GraphBuilder;

const Routine *step_callee(const Module *module, const Step *call)
{
    const Arg *target = step_input(call, 0);
    uint64_t index = target->number - FUNCTION_WINDOW;
    return target->kind == ARG_CONSTANT && index < module->routines.count
               ? module->routines.items[index]
               : NULL;
}

static bool traps(const Module *module, const Step *step)
{
    const Routine *callee = step->action == ACTION_CALLS ? step_callee(module, step) : NULL;
    return step->action == ACTION_TRAPS || (callee && callee->never_returns);
}

static bool ends_block(const Module *module, const Step *step)
{
    return (step->action >= ACTION_JUMPS && step->action <= ACTION_TRAPS &&
            step->action != ACTION_CALLS) ||
           traps(module, step);
}

static uint32_t add_vertex(GraphBuilder *builder, BasicBlock block)
{
    block.loop = block.join = NO_BLOCK;
    VECTOR_PUSH(builder->scratch, &builder->vertices, (Vertex){block, .heads = NO_BLOCK});
    return builder->vertices.count - 1;
}

static void add_successor(GraphBuilder *builder, uint32_t from, uint32_t to)
{
    VECTOR_PUSH(builder->arena, &builder->vertices.items[from].block.successors, to);
}

// A guarded return, exit or trap becomes a branch to a block that holds it alone.
static void connect(GraphBuilder *builder, const Module *module, const Routine *routine,
                    const uint32_t *vertex_at, uint32_t index)
{
    uint32_t end = builder->vertices.items[index].block.end;
    const Step *last = &routine->steps.items[end - 1];
    bool leaves = ends_block(module, last);
    if (last->action == ACTION_JUMPS || last->action == ACTION_JUMPS_BY_INDEX) {
        STEP_EACH_INPUT (arg, last)
            if (arg->kind == ARG_LABEL)
                add_successor(builder, index, vertex_at[arg->index] - 1);
    } else if (leaves && last->has_guard) {
        BasicBlock alone = {end - 1, end, .is_doomed = traps(module, last)};
        add_successor(builder, index, add_vertex(builder, alone));
    } else if (leaves) {
        builder->vertices.items[index].block.is_doomed = traps(module, last);
    }
    if (!leaves || last->has_guard)
        add_successor(builder, index, vertex_at[end] - 1);
}

static void cut_into_blocks(GraphBuilder *builder, const Module *module, const Routine *routine)
{
    uint32_t count = routine->steps.count;
    uint32_t *vertex_at = ARENA_NEW_ARRAY(builder->scratch, uint32_t, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        const Step *step = &routine->steps.items[i];
        if (!ends_block(module, step))
            continue;
        vertex_at[i + 1] = 1;
        STEP_EACH_INPUT (arg, step)
            if (arg->kind == ARG_LABEL)
                vertex_at[arg->index] = 1;
    }
    // An empty entry, so that the first instruction may be a loop's header.
    add_vertex(builder, (BasicBlock){0});
    add_successor(builder, 0, 1);
    for (uint32_t i = 0; i < count; i++) {
        if (!i || vertex_at[i])
            vertex_at[i] = add_vertex(builder, (BasicBlock){.first = i}) + 1;
        VECTOR_LAST(&builder->vertices)->block.end = i + 1;
    }
    for (uint32_t i = 1, blocks = builder->vertices.count; i < blocks; i++)
        connect(builder, module, routine, vertex_at, i);
}

// Also records the predecessors, so that unreachable blocks are nobody's.
static void search(GraphBuilder *builder)
{
    Vertex *vertices = builder->vertices.items;
    Indices stack = {0};
    uint32_t time = 1;
    vertices[0].entered = time;
    VECTOR_PUSH(builder->scratch, &stack, 0);
    while (stack.count) {
        uint32_t index = *VECTOR_LAST(&stack);
        Vertex *vertex = &vertices[index];
        if (vertex->mark == vertex->block.successors.count) {
            vertex->mark = 0;
            vertex->left = ++time;
            VECTOR_PUSH(builder->scratch, &builder->order, index);
            stack.count--;
            continue;
        }
        uint32_t next = vertex->block.successors.items[vertex->mark++];
        VECTOR_PUSH(builder->scratch, &vertices[next].predecessors, index);
        if (!vertices[next].entered) {
            vertices[next].entered = ++time;
            VECTOR_PUSH(builder->scratch, &stack, next);
        }
    }
    for (uint32_t i = 0, j = builder->order.count - 1; i < j; i++, j--) {
        uint32_t swapped = builder->order.items[i];
        builder->order.items[i] = builder->order.items[j];
        builder->order.items[j] = swapped;
    }
}

static bool descends_from(const Vertex *vertex, const Vertex *ancestor)
{
    return ancestor->entered <= vertex->entered && vertex->left <= ancestor->left;
}

// The loop of a header holds those of its descendants that lead back to it.
static void collect_loop(GraphBuilder *builder, uint32_t header, Indices *stack)
{
    Vertex *vertices = builder->vertices.items;
    uint32_t loop = builder->graph.loops.count;
    VECTOR_PUSH(builder->scratch, stack, header);
    while (stack->count) {
        const Vertex *vertex = &vertices[stack->items[--stack->count]];
        VECTOR_EACH (const uint32_t, index, &vertex->predecessors) {
            Vertex *before = &vertices[*index];
            if (before->mark == header + 1 || !descends_from(before, &vertices[header]))
                continue;
            if (loop == builder->graph.loops.count) {
                Loop found = {header, .parent = vertices[header].block.loop};
                VECTOR_PUSH(builder->arena, &builder->graph.loops, found);
                vertices[header].heads = vertices[header].block.loop = loop;
            }
            before->mark = header + 1;
            before->block.loop = loop;
            VECTOR_PUSH(builder->scratch, stack, *index);
        }
    }
}

static unsigned depth_of(const Graph *graph, uint32_t loop)
{
    unsigned depth = 0;
    for (; loop != NO_BLOCK; loop = graph->loops.items[loop].parent)
        depth++;
    return depth;
}

// Outer headers come first in reverse postorder, so a block ends up with its innermost loop.
static bool find_loops(GraphBuilder *builder)
{
    Indices stack = {0};
    VECTOR_EACH (const uint32_t, index, &builder->order) {
        collect_loop(builder, *index, &stack);
        if (depth_of(&builder->graph, builder->vertices.items[*index].heads) > DEEPEST_LOOP)
            return false;
    }
    return true;
}

static void add_latch(GraphBuilder *builder, uint32_t index)
{
    Loop *loop = &builder->graph.loops.items[index];
    loop->latch = add_vertex(builder, (BasicBlock){.is_latch = true});
    add_successor(builder, loop->latch, loop->header);
    Vertex *vertices = builder->vertices.items;
    vertices[loop->latch].block.loop = index;
    VECTOR_EACH (const uint32_t, before, &vertices[loop->header].predecessors)
        if (descends_from(&vertices[*before], &vertices[loop->header]))
            VECTOR_EACH (uint32_t, next, &vertices[*before].block.successors)
                *next = *next == loop->header ? loop->latch : *next;
    if (loop->parent != NO_BLOCK)
        builder->graph.loops.items[loop->parent].has_inner_loops = true;
}

static uint32_t place(GraphBuilder *builder, uint32_t index)
{
    Vertex *vertex = &builder->vertices.items[index];
    vertex->position = builder->graph.blocks.count;
    VECTOR_PUSH(builder->arena, &builder->graph.blocks, vertex->block);
    return vertex->position;
}

static void place_members(GraphBuilder *builder, uint32_t list)
{
    VECTOR_EACH (const uint32_t, index, &builder->members[list]) {
        uint32_t position = place(builder, *index);
        uint32_t heads = builder->vertices.items[*index].heads;
        if (heads == NO_BLOCK)
            continue;
        place_members(builder, heads);
        Loop *loop = &builder->graph.loops.items[heads];
        loop->header = position;
        loop->latch = place(builder, loop->latch);
    }
}

static void lay_out(GraphBuilder *builder)
{
    Graph *graph = &builder->graph;
    uint32_t outside = graph->loops.count;
    builder->members = ARENA_NEW_ARRAY(builder->scratch, Indices, outside + 1);
    VECTOR_EACH (const uint32_t, index, &builder->order) {
        const Vertex *vertex = &builder->vertices.items[*index];
        uint32_t loop = vertex->heads == NO_BLOCK ? vertex->block.loop
                                                  : graph->loops.items[vertex->heads].parent;
        VECTOR_PUSH(builder->scratch, &builder->members[MIN(loop, outside)], *index);
    }
    place_members(builder, outside);
    VECTOR_EACH (BasicBlock, block, &graph->blocks)
        VECTOR_EACH (uint32_t, next, &block->successors)
            *next = builder->vertices.items[*next].position;
}

static void find_doomed(Graph *graph)
{
    for (uint32_t i = graph->blocks.count; i-- > 0;) {
        BasicBlock *block = &graph->blocks.items[i];
        if (!block->successors.count)
            continue;
        block->is_doomed = true;
        VECTOR_EACH (const uint32_t, next, &block->successors)
            block->is_doomed &= graph->blocks.items[*next].is_doomed;
    }
}

// The nearest block that post-dominates both, in the tree as it stands.
static uint32_t common_join(const Graph *graph, uint32_t a, uint32_t b, uint32_t *marks,
                            uint32_t mark)
{
    for (; a != NO_BLOCK || b != NO_BLOCK;) {
        if (a != NO_BLOCK) {
            if (marks[a] == mark)
                return a;
            marks[a] = mark;
            a = graph->blocks.items[a].join;
        }
        uint32_t swapped = a;
        a = b;
        b = swapped;
    }
    return NO_BLOCK;
}

// After Cooper, Harvey and Kennedy. A block counts as endless until a way out is found for it.
static void find_joins(Graph *graph, Arena *scratch)
{
    uint32_t *marks = ARENA_NEW_ARRAY(scratch, uint32_t, graph->blocks.count);
    uint32_t mark = 0;
    VECTOR_EACH (BasicBlock, block, &graph->blocks)
        block->is_endless = block->successors.count && !block->is_doomed;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t i = graph->blocks.count; i-- > 0;) {
            BasicBlock *block = &graph->blocks.items[i];
            bool has_way_out = false;
            uint32_t join = NO_BLOCK;
            VECTOR_EACH (const uint32_t, next, &block->successors) {
                if (graph->blocks.items[*next].is_doomed || graph->blocks.items[*next].is_endless)
                    continue;
                join = has_way_out ? common_join(graph, join, *next, marks, ++mark) : *next;
                has_way_out = true;
            }
            if (has_way_out && (block->is_endless || block->join != join)) {
                assert(join != i);
                block->join = join;
                block->is_endless = false;
                has_changed = true;
            }
        }
    }
}

Graph graph_build(Arena *arena, const Module *module, const Routine *routine)
{
    GraphBuilder builder = {arena, arena_create_child(arena)};
    cut_into_blocks(&builder, module, routine);
    search(&builder);
    if (find_loops(&builder)) {
        for (uint32_t loop = 0; loop < builder.graph.loops.count; loop++)
            add_latch(&builder, loop);
        lay_out(&builder);
        find_doomed(&builder.graph);
        find_joins(&builder.graph, builder.scratch);
    } else {
        builder.graph = (Graph){.is_too_tangled = true};
    }
    arena_destroy(builder.scratch);
    return builder.graph;
}
