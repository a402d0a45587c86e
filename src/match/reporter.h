// What the files that word each kind of fault have in common.
#ifndef PTXTIDY_MATCH_REPORTER_H
#define PTXTIDY_MATCH_REPORTER_H

#include "match/describe.h"
#include "match/miss.h"

// What the reporters of each sort of fault work from.
typedef struct {
    Diagnostics *diagnostics;
    const Diagnosis *diagnosis;
    Arena *arena;
    const Instruction *instruction;
    const Miss *miss;
    const Fault *fault;
} Reporter;

// What a message calls the statement: its opcode, or only the op's name if that is very long.
const char *report_subject(const Reporter *reporter);

Diagnostic *report_modifier_fault(const Reporter *reporter);
Diagnostic *report_operand_count(const Reporter *reporter);
Diagnostic *report_operand_fault(const Reporter *reporter);
Diagnostic *report_unavailable(const Reporter *reporter);

// The last modifier or the first operand that an expression names, or else the opcode. The other
// modifiers that it names are added to `others`.
Span expression_span(const Reporter *reporter, IsaExprId id, Spans *others);

#endif
