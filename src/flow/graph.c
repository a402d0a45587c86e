// Cuts a function into blocks and joins them with edges.
#include "flow/flow.h"
#include "syntax/prefetch.h"

// Ranges get arrays while they are no larger than this much text could use.
enum { BYTES_PER_REGISTER = 16, SPARE_REGISTERS = 64 };
enum { SEARCHES_PER_BLOCK = 64, MIN_SEARCH_BUDGET = 1 << 20 };

typedef struct {
    Flow *flow;
    uint32_t text_block_count; // the exit and the blocks of .branchtargets lists follow these
    Map lists;                 // from a list's symbol to its block
} Builder;

// Each junction adds at most one block to the entry and the exit.
static void allocate(Flow *flow, size_t instructions, size_t junctions)
{
    size_t steps = instructions + 1;
    size_t blocks = junctions + 2;
    flow->steps = arena_allocate(flow->arena, steps * sizeof *flow->steps);
    flow->blocks = arena_allocate(flow->arena, blocks * sizeof *flow->blocks);
    flow->exposed_uses.items = arena_allocate(flow->arena, steps * sizeof(Use));
    flow->exposed_uses.capacity = (uint32_t)steps;
    flow->range_budget = (flow->span.end - flow->span.start) / BYTES_PER_REGISTER + SPARE_REGISTERS;
}

static Block *open_block(Flow *flow, uint32_t offset)
{
    const Step *next = flow->steps + flow->step_count;
    Block *block = &flow->blocks[flow->block_count++];
    *block = (Block){.first = next, .end = next, .offset = offset};
    return block;
}

// Most labels of a debug build only mark places for its sections.
static bool starts_region(const Node *node)
{
    return node->kind == NODE_LABEL && node->is_referenced;
}

// Adds the steps from `node` on, and returns the node at which the next block starts.
static const Node *fill_block(Flow *flow, Block *block, const Node *node)
{
    Step *step = flow->steps + flow->step_count;
    IsaEffects effects = 0;
    for (const Node *end = flow->end_node; node != end && !(effects & JUMP_EFFECTS);
         node = node->next) {
        tree_prefetch_beyond(node);
        if (starts_region(node))
            break;
        if (node->kind != NODE_INSTRUCTION)
            continue;
        const Match *match = node->instruction.match;
        *step = (Step){&node->instruction, .block = block};
        if (match) {
            step->effects = match->effects;
            step->operation = match->operation;
        } else {
            flow->has_gaps = true;
        }
        flow_note_operands(flow, step);
        effects |= step++->effects;
    }
    block->end = step;
    block->effects = effects;
    flow->step_count = (uint32_t)(step - flow->steps);
    flow->effects |= effects;
    return node;
}

static void cut_into_blocks(Flow *flow)
{
    flow->region = open_block(flow, 0);
    const Node *node = fill_block(flow, flow->blocks, flow->first_node);
    while (node != flow->end_node) {
        Block *block = open_block(flow, node->span.start);
        if (starts_region(node)) {
            flow->region = block;
            node = node->next;
        }
        node = fill_block(flow, block, node);
    }
}

static Edge *join(Flow *flow, Block *from, Block *to)
{
    Edge *edge = arena_allocate(flow->arena, sizeof *edge);
    *edge = (Edge){.from = from, .to = to, .next_out = from->out, .next_in = to->in};
    from->out = to->in = edge;
    return edge;
}

static Block *block_of_label(const Builder *builder, const Symbol *label)
{
    Flow *flow = builder->flow;
    if (!label || label->kind != SYMBOL_LABEL) {
        flow->has_gaps = true;
        return flow->exit;
    }
    if (!span_holds(flow->span, label->span.start))
        return flow->exit;
    uint32_t above;
    BISECT(above, builder->text_block_count, i, flow->blocks[i].offset <= label->span.start);
    return &flow->blocks[above - 1];
}

// A list is a block of its own, so that many branches can share its edges.
static Block *block_of_list(Builder *builder, const Symbol *list)
{
    Flow *flow = builder->flow;
    void **known = map_slot(flow->arena, &builder->lists, (uintptr_t)list);
    if (*known)
        return *known;
    Block *block = open_block(flow, list->span.start);
    for (uint32_t i = 0; i < list->node->names.count; i++)
        join(flow, block, block_of_label(builder, list->labels[i]));
    return *known = block;
}

static Block *destination(Builder *builder, const Step *step)
{
    if (!step_does(step, EFFECT(BRANCHES)))
        return builder->flow->exit;
    const Operand *last = step_last_operand(step);
    return last->symbol && last->symbol->kind == SYMBOL_BRANCH_TARGETS
               ? block_of_list(builder, last->symbol)
               : block_of_label(builder, last->symbol);
}

static void add_edges(Builder *builder, Block *block)
{
    Flow *flow = builder->flow;
    if (!(block->effects & JUMP_EFFECTS)) {
        join(flow, block, block + 1);
        return;
    }
    const Step *last = block->end - 1;
    Edge *jump = join(flow, block, destination(builder, last));
    if (last->instruction->guard) {
        jump->fork = join(flow, block, block + 1)->fork = last;
        jump->is_taken = true;
    } else if (flow->is_template && !step_does(last, EFFECT(BRANCHES))) {
        join(flow, block, block + 1); // C++ may pass the statement by
    }
}

static Flow *build(Flow *flow, const Dialect *dialect)
{
    const Function *function = flow->function;
    flow->warp_width = dialect->gpu->warp_width;
    flow->is_kernel = function->is_kernel && !dialect->is_template;
    flow->has_gaps = function->is_body_broken || function->is_signature_broken;
    cut_into_blocks(flow);

    Builder builder = {.flow = flow, .text_block_count = flow->block_count};
    flow->exit = open_block(flow, flow->span.end);
    flow->steps[flow->step_count] = (Step){.block = flow->exit};
    for (Block *block = flow->blocks; block < flow->exit; block++)
        add_edges(&builder, block);
    flow->search_budget = MIN_SEARCH_BUDGET + (uint64_t)SEARCHES_PER_BLOCK * flow->block_count;
    return flow;
}

Flow *flow_create(Arena *arena, const Function *function, const Dialect *dialect)
{
    Flow flow = {arena,
                 function,
                 function->body,
                 NULL,
                 function->body_span,
                 .is_template = dialect->is_template};
    allocate(&flow, function->instruction_count, function->junction_count);
    return build(arena_copy(arena, &flow, sizeof flow), dialect);
}

Flow *flow_create_part(Arena *arena, const Function *function, const Dialect *dialect,
                       const Node *first, Span span)
{
    Flow flow = {arena, function, first, first, span};
    size_t nodes = 0;
    for (; flow.end_node && flow.end_node->span.start < span.end; nodes++)
        flow.end_node = flow.end_node->next;
    // A branch may also bring the block of a list that stands outside the part.
    allocate(&flow, nodes, 2 * nodes);
    return build(arena_copy(arena, &flow, sizeof flow), dialect);
}
