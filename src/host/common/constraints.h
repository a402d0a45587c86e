// LLVM's string of constraints, such as "=r,l,~{memory}", read as llc reads it for NVPTX.
#ifndef PTXTIDY_HOST_COMMON_CONSTRAINTS_H
#define PTXTIDY_HOST_COMMON_CONSTRAINTS_H

#include "host/common/site.h"

// Whether it names the registers of some other processor.
bool llvm_constraints_are_foreign(const Traced *constraints);
// Gives the statement its operands, and holds them against the site's values. The string must be
// known.
void llvm_constraints_read(const Site *site, AsmStatement *statement, Diagnostics *diagnostics);
// The constraint for a register of that type, or 0.
char llvm_constraint_for(Scalar type);

#endif
