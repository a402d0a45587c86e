// Finds a statement of compiled PTX in the inline asm that it was copied from, so that a finding
// can stand on its opcode and a fix can be made there.
#ifndef PTXTIDY_DRIVER_QUOTATION_H
#define PTXTIDY_DRIVER_QUOTATION_H

#include "diag/diagnostic.h"

typedef struct {
    Span compiled;    // the opcode in the PTX
    Location written; // the same in the source; its source is NULL if it is not there
} Quotation;

// The part of its line that holds the statement at `place`.
Span quotation_statement(Location place);

// `near` is where .loc says that the statement comes from.
Quotation quotation_find(Location compiled, Location near);

// Whether `span` of the PTX lies in the opcode, which was found. If so, it is moved to the source.
bool quotation_move(const Quotation *quotation, Span *span);

#endif
