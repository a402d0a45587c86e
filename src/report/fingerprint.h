// The fingerprints by which GitHub's code scanning follows an alert when its line moves.
#ifndef PTXTIDY_REPORT_FINGERPRINT_H
#define PTXTIDY_REPORT_FINGERPRINT_H

#include "base/map.h"
#include "base/source.h"

typedef struct {
    uint64_t hash;
    uint32_t occurrence; // counts the lines that have this hash, from 1
} Fingerprint;

// Start with `Fingerprints known = {.arena = arena, .source = source}`.
typedef struct {
    Arena *arena;
    Source *source;
    VECTOR(Fingerprint) lines;
    Map counts; // of the lines so far, by their hash
} Fingerprints;

// The value of primaryLocationLineHash.
const char *fingerprint_of_line(Fingerprints *known, uint32_t line);

#endif
