// Edits the C++ of a source: its tokens, and the parts of an asm statement around its template.
#ifndef PTXTIDY_HOST_CUDA_INLINE_EDIT_H
#define PTXTIDY_HOST_CUDA_INLINE_EDIT_H

#include "host/cuda/inline/statement.h"

// A macro's argument may be used elsewhere too, so a statement that a macro builds is left alone.
bool is_built_by_macro(const CUnit *unit, const CAsm *syntax);

// These return false if the place is not the user's to edit. `within` is the statement that holds
// the tokens, or NULL.
bool edit_tokens(const CUnit *unit, const CAsm *within, Fix *fix, TokenRange range,
                 const char *text);
bool edit_add_volatile(const CUnit *unit, const CAsm *syntax, Fix *fix);
bool edit_add_memory_clobber(const CUnit *unit, const CAsm *syntax, Fix *fix);

// These add a fix that binds an operand in another way, if it can be made. Without `modifiers`
// the constraint keeps its own.
void offer_constraint(const CudaStatement *statement, Diagnostic *diagnostic, uint32_t operand,
                      const char *modifiers, char letter);
void offer_conversion(const CudaStatement *statement, Diagnostic *diagnostic, uint32_t operand,
                      char letter, const char *conversion);

// One with no outputs is volatile by itself.
static inline bool is_volatile(const CAsm *syntax)
{
    return syntax->is_volatile || !syntax->operands.count || !syntax->operands.items->is_output;
}

#endif
