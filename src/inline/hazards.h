// The bugs that assemble, where finding them takes the C++ around a template.
#ifndef PTXTIDY_INLINE_HAZARDS_H
#define PTXTIDY_INLINE_HAZARDS_H

#include "inline/inspection.h"
#include "lint/families.h"

// One asm statement, whose template is a little function of its own.
typedef struct {
    Trial *trial;
    Snippet *snippet;
    Lint lint;
} Statement;

// hazards.c
// For the PTX of one function. Reports to the trial's `found` or, with TRIAL_REPORT_AT, `placed`.
void hazards_check_templates(Trial *trial);
// At a span of the trial's module.
Diagnostic *hazard_report(Trial *trial, RuleId rule, Span span, const char *format, ...)
    PRINTF_LIKE(4);
// Marks the operand's constraint and expression.
void hazard_note_operand(const Trial *trial, const Snippet *snippet, Diagnostic *diagnostic,
                         uint32_t operand, const char *message);
const char *hazard_spell_operand(const Trial *trial, const Snippet *snippet, uint32_t operand);
// The variable that the token names in `scope`, or NULL.
const CDeclaration *variable_at(const CUnit *unit, const CScope *scope, uint32_t token);

// roles.c
void roles_check(const Statement *statement);

// motion.c
void motion_check_statement(const Statement *statement);
// `whole` is the flow of all the function's statements, here and below.
void motion_check_carries(Trial *trial, const Lint *whole);

// pointers.c
// Also gives the operands that visibly point to __shared__ variables their values in the flow.
void pointers_check(Trial *trial, const Lint *whole);
void pointers_check_stores(Trial *trial, const Lint *whole);

// unscoped.c
void unscoped_check(Inspection *inspection);

// portable.c
void portable_check(Inspection *inspection, Fragment *fragment);

#endif
