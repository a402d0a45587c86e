// A header has no compile command. This finds the sources that include it, whose commands serve.
#ifndef PTXTIDY_DRIVER_INCLUDERS_H
#define PTXTIDY_DRIVER_INCLUDERS_H

#include "driver/options.h"
#include "project/database.h"

typedef struct {
    Build build;
    Map *headers; // the set of those that it includes, once it has been read
} Includer;

// All the builds of a project's CUDA sources, each with its `includer` set.
typedef struct {
    Arena *arena;
    VECTOR(Includer) list;
} Includers;

// Adds to `options->builds` the nearest build that includes the header with that real path, and
// then the nearest for each target that is still missing. Sources are read with the options' cache.
void includers_add_builds(Includers *includers, const char *header, Options *options);

#endif
