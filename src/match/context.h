// Answers what the expressions of the tables ask about a module and about a statement's operands.
#ifndef PTXTIDY_MATCH_CONTEXT_H
#define PTXTIDY_MATCH_CONTEXT_H

#include "match/match.h"
#include "match/signature.h"

// A context with the module's facts and nothing else.
IsaContext dialect_context(const Dialect *dialect);

// Lets a context answer questions about operands.
typedef struct {
    const Operand *by_id[ISA_MAX_OPERANDS];
    uint32_t uncertain; // a bit for each id whose operand is undeclared or of unknown value
} OperandIndex;

void operands_index(OperandIndex *index, IsaContext *context, const Instruction *instruction,
                    const Signature *signature);

#endif
