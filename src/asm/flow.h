// What the rules over the flow of asm statements are given.
#ifndef PTXTIDY_ASM_FLOW_H
#define PTXTIDY_ASM_FLOW_H

#include "asm/block.h"
#include "asm/origin.h"
#include "lint/families.h"

typedef struct AsmFlow {
    const AsmBlock *block;
    AsmStatement *statement; // whose flow it is, or NULL if it is the whole block's
    Lint lint;
    bool is_whole_kernel;
    Diagnostics *found; // a list for each statement, with places in the source
} AsmFlow;

// Reports at a span of the module.
static inline AsmFinding asm_flow_report(const AsmFlow *flow, RuleId rule, Span span,
                                         const char *message)
{
    AsmStatement *statement = asm_block_statement_at(flow->block, span.start);
    return asm_report(&flow->found[statement->index], statement, rule,
                      asm_written(statement, asm_span_within(statement, span)), "%s", message);
}

#define ASM_FLOW_REPORT(flow, rule, span, ...)                                                     \
    asm_flow_report(flow, rule, span, string_format((flow)->lint.arena, __VA_ARGS__))

// roles.c, for one statement: operands that are used otherwise than their constraints promise.
void asm_check_roles(const AsmFlow *flow);
// motion.c: statements that the compiler may move, merge or drop. One at a time, and then all.
void asm_check_motion(const AsmFlow *flow);
void asm_check_carries(const AsmFlow *flow);
// hazards.c: runs these and the rules of lint/, as far as each may assume that it sees all.
void asm_check_hazards(AsmFlow whole, const Function *kernel);

#endif
