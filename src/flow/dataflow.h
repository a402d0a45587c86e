// Solves "may" problems over the graph: up to 64 facts, each of which holds at a place if some path
// brings it there. Facts only accumulate, so a block is visited at most 65 times.
#ifndef PTXTIDY_FLOW_DATAFLOW_H
#define PTXTIDY_FLOW_DATAFLOW_H

#include "flow/flow.h"

typedef uint64_t Facts;

// Each function must be monotone: more facts in, no fewer out.
typedef struct {
    bool is_backward;
    Facts boundary;      // at the entry, or backwards at the exit
    IsaEffects relevant; // only steps with one of these are passed to `through`
    Facts (*through)(void *context, const Step *step, Facts facts);
    Facts (*along)(void *context, const Edge *edge, Facts facts); // may be NULL
    Facts traced; // those for which dataflow_trace() finds a path
    void *context;
} Problem;

typedef struct Solution Solution;

Solution *dataflow_solve(Flow *flow, const Problem *problem);

// What arrives at the block or step, in the problem's direction. Asking for steps in that order
// takes one pass in all.
Facts dataflow_at_block(const Solution *solution, const Block *block);
Facts dataflow_at(Solution *solution, const Step *step);

// Of a forward problem: a path along which a traced fact comes to the block.
Path dataflow_trace(const Solution *solution, const Block *block);

#endif
