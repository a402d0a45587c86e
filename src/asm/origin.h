// The way back from a statement's PTX, through its template, to the source: for findings and edits.
#ifndef PTXTIDY_ASM_ORIGIN_H
#define PTXTIDY_ASM_ORIGIN_H

#include "asm/statement.h"

// From a span of the PTX to one of the template.
Span asm_written(const AsmStatement *statement, Span span);
// Of a byte of the template, which must not be empty. The last byte stands in for those beyond.
const Origin *asm_origin(AsmStatement *statement, uint32_t offset);
// From a span of the template to the source.
Location asm_locate(AsmStatement *statement, Span written);

// Reports at a span of the template, and quotes the instruction if the source does not show it.
AsmFinding asm_report(Diagnostics *diagnostics, AsmStatement *statement, RuleId rule, Span written,
                      const char *format, ...) PRINTF_LIKE(5);
// Completes the finding with the host's advice. `operand` is the one at fault, or -1.
void asm_advise(AsmFinding finding, int operand);

// These return false if the place is not the user's to edit, as in a macro.
bool asm_edit_template(AsmStatement *statement, Fix *fix, Span written, Slice text);
bool asm_edit_ptx(AsmStatement *statement, Fix *fix, Span span, Slice ptx);

#endif
