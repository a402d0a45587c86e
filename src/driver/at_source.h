// Moves findings in compiled PTX to the source lines that .loc names. One line is compiled many
// times, for templates, unrolled loops and targets, so the findings of a whole run are gathered
// and folded before any is shown.
#ifndef PTXTIDY_DRIVER_AT_SOURCE_H
#define PTXTIDY_DRIVER_AT_SOURCE_H

#include "driver/source_files.h"

typedef struct AtSource AtSource;

// Takes those findings out of `found` that have a source line, and returns them. The rest stay in
// the PTX, with their names demangled. Any thread may do this.
Diagnostics at_source_split(Diagnostics *found);

AtSource *at_source_create(Arena *arena, Workspace *workspace);
// Copies what it needs of `traced`, which at_source_split() gave for PTX checked with `options`.
void at_source_add(AtSource *gathered, const Diagnostics *traced, const Options *options);

typedef struct {
    VECTOR(Diagnostics) files; // by their paths, and each in the order of its text
    uint32_t baselined;
    Strings problems; // with the files' configurations
} AtSourceOutcome;

// Applies each source's comments, configuration and baseline.
AtSourceOutcome at_source_conclude(AtSource *gathered);

#endif
