// Finds the targets, the .version and the CUDA release that code needs. It asks the checker about
// each in turn, so the answer cannot differ from a check.
#ifndef PTXTIDY_DRIVER_REQUIREMENTS_H
#define PTXTIDY_DRIVER_REQUIREMENTS_H

#include "diag/diagnostic.h"
#include "driver/options.h"
#include "host/cuda/inline/needs.h"

// A target that takes the code, and the least that it needs for that.
typedef struct {
    const Target *target;
    PtxVersion version; // 0 for a source, whose compiler chooses it
    const Release *release;
} Demand;

// A statement, and the targets that it rules out. A target stands under one only.
typedef struct {
    Span span;
    Targets targets;
} Obstacle;

typedef struct {
    const Catalog *catalog;
    bool is_module;
    bool has_chosen_targets; // all lists are in the options' order, and otherwise oldest first
    Targets candidates;      // those that were tried
    VECTOR(Demand) demands;
    VECTOR(Obstacle) obstacles;
    const Demand *least; // the one with the lowest version, or NULL if there is none
    Span forcing;        // what keeps that from being lower; empty if its target does
    size_t other_errors; // which no target or version would lift
    Needs needs;         // of a CUDA source's functions, among `candidates`
} Requirements;

// Tries the options' targets, or else all. Their language must be known. The result lives in the
// source's arena.
Requirements requirements_find(const Options *options, Source *source);

#endif
