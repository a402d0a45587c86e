// Rewrites one finding in compiled PTX as a finding in the user's source.
#ifndef PTXTIDY_DRIVER_RELOCATE_H
#define PTXTIDY_DRIVER_RELOCATE_H

#include "driver/quotation.h"
#include "driver/source_files.h"

typedef struct {
    SourceFiles *sources;
    const Provenance *from;
    const Diagnostic *compiled;
    const SourceFrame *frame; // that it is to stand at
    Location place;
    Quotation quotation;
} Relocation;

// Only finds the place, which tells a copy of a known fault from a new one.
Relocation relocate_begin(SourceFiles *sources, const Provenance *from, const Diagnostic *compiled);
// It lives in the arena of the sources, and has no targets yet.
Diagnostic *relocate_diagnostic(const Relocation *relocation);

#endif
