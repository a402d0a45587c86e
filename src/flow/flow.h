// One checked function as a control-flow graph, with the definitions and uses of its registers.
// Building it takes one pass. Everything else in this folder is worked out on demand.
#ifndef PTXTIDY_FLOW_FLOW_H
#define PTXTIDY_FLOW_FLOW_H

#include "base/map.h"
#include "flow/hints.h"
#include "match/match.h"
#include "syntax/ast.h"

typedef struct Block Block;
typedef struct Edge Edge;
typedef struct Definition Definition;
typedef struct Value Value;

// Steps lie in one array in the order of the text, so their addresses can be compared.
typedef struct {
    const Instruction *instruction; // its `match` is NULL if it has an error
    IsaEffects effects;             // with those of the special registers that it reads
    Block *block;
    IsaOperation operation; // its match's, so that most steps need no look at the tree
    bool has_address, has_large_constant; // among its operands
} Step;

struct Edge {
    Block *from, *to;
    const Step *fork; // the guarded branch, return or exit that chooses this edge, or NULL
    bool is_taken;    // the fork's guard holds
    const Edge *next_out, *next_in;
};

struct Block {
    const Step *first, *end;
    IsaEffects effects; // of all its steps
    const Edge *out, *in;
    uint32_t offset; // in the text

    // Its subtrees of a depth-first search and of the dominator tree. Empty if it is unreachable.
    uint32_t visit_start, visit_end, tree_start, tree_end;
    uint32_t search; // the last one that came here, and the edge that it came by
    const Edge *searched_edge;
};

struct Definition {
    const Step *step;
    const Operand *operand;
    Definition *previous; // of the same register, in the text
    bool is_sure;         // it has no guard, or the one before it has the opposite guard
    const Value *value;   // NULL until it is asked for
};

typedef struct {
    const Symbol *symbol;
    const Name *name;

    Definition *first, *last;
    uint32_t definition_count;
    Hints hints;             // of all its definitions
    bool is_given;           // it has a value at the entry, as a parameter or an operand of asm has
    const Block *settled_in; // the last region that has a sure definition
    Definition **in_order;
    const Value *any_value; // what all its definitions have in common; NULL until it is asked for
} Register;

// A read that no sure definition precedes in its region, which is the code since the last label
// that anything refers to.
typedef struct {
    const Step *step;
    const Operand *operand;
    Register *reg;
} Use;

enum { RECENT_SYMBOLS = 32 };

typedef struct {
    const Symbol *symbol;
    Register *members;
    uint32_t count; // 1 unless the symbol is a range
} RecentSymbol;

typedef struct {
    Arena *arena;
    const Function *function;
    const Node *first_node, *end_node; // all of its body, or one asm statement
    Span span;                         // of those
    unsigned warp_width;
    bool is_kernel; // its threads end when they come to the exit
    // The text is pieced together from asm statements, and C++ decides in which order they run.
    bool is_template;
    bool has_gaps;      // an error hides what some statement does
    IsaEffects effects; // of all steps

    Step *steps;
    Block *blocks; // the entry first, then in the order of the text
    Block *exit;   // returns and exits lead to it; its `first` has no instruction
    uint32_t step_count, block_count;
    Map singles, ranges; // from symbols to where their registers are
    RecentSymbol recent[RECENT_SYMBOLS];
    uint32_t range_budget; // in registers
    const Block *region;   // while the graph is built: the first block of the open one
    VECTOR(Use) exposed_uses;

    struct Forest *forest;
    bool has_dominators;
    uint32_t searches;
    uint64_t search_budget; // in edges
    const Block **queue;
    struct Evaluator *evaluator;
    struct LaneAnalysis *lanes;
} Flow;

#define FLOW_EACH_STEP(step, flow)                                                                 \
    for (const Step *step = (flow)->steps; step < (flow)->steps + (flow)->step_count; step++)

#define EDGE_EACH_OUT(edge, block)                                                                 \
    for (const Edge *edge = (block)->out; edge; edge = edge->next_out)
#define EDGE_EACH_IN(edge, block) for (const Edge *edge = (block)->in; edge; edge = edge->next_in)

#define FLOW_EACH_NODE(node, flow)                                                                 \
    for (const Node *node = (flow)->first_node; node != (flow)->end_node; node = node->next)

Flow *flow_create(Arena *arena, const Function *function, const Dialect *dialect);
// For the nodes from `first` on that start within `span`, as if they were a function of their own.
Flow *flow_create_part(Arena *arena, const Function *function, const Dialect *dialect,
                       const Node *first, Span span);

static inline bool step_does(const Step *step, IsaEffects any)
{
    return step->effects & any;
}

// The step must have one.
static inline const Operand *step_last_operand(const Step *step)
{
    const Operand *last = step->instruction->operands;
    while (last->next)
        last = last->next;
    return last;
}

static inline uint32_t block_index(const Flow *flow, const Block *block)
{
    return (uint32_t)(block - flow->blocks);
}

// registers.c
// Records what the step reads and writes. Steps come in order.
void flow_note_operands(Flow *flow, Step *step);
// NULL unless the operand names a register that the function uses.
Register *flow_register(Flow *flow, const Operand *operand);
// What flow_value() might find for the operand, at any step.
Hints flow_hints(Flow *flow, const Operand *operand);
// The register's last definition in the text before `step`, or NULL.
Definition *flow_definition_above(Flow *flow, Register *reg, const Step *step);

// dominance.c
bool flow_is_reachable(Flow *flow, const Block *block);
// A quick test that some path leads from one to the other. It holds at least for dominators.
bool flow_surely_leads_to(Flow *flow, const Block *from, const Block *to);
// Whether every path from the entry to `block` leads through `dominator`.
bool flow_dominates(Flow *flow, const Block *dominator, const Block *block);

// reaching.c
enum { PATH_TURNS = 3 };

// The last forks on some path, nearest first.
typedef struct {
    const Edge *turns[PATH_TURNS];
    unsigned count;
} Path;

// The definition that `step` reads, if a short search shows that there is only one.
Definition *flow_only_definition(Flow *flow, Register *reg, const Step *step);
// These two share a budget that grows with the function, and say no once it is spent.
bool flow_is_never_written(Flow *flow, const Use *use);
// Whether some path from the entry has no sure definition. That path goes to `path`.
bool flow_is_sometimes_unwritten(Flow *flow, const Use *use, Path *path);

#endif
