// Finds what a misspelt word was meant to be.
#ifndef PTXTIDY_BASE_SPELLING_H
#define PTXTIDY_BASE_SPELLING_H

#include "base/text.h"

// A change of case costs 1; any other insertion, deletion, change or swap costs SPELLING_EDIT.
enum { SPELLING_EDIT = 4, SPELLING_UNRELATED = 1000 };

// SPELLING_UNRELATED if the words differ by more than typos would explain.
unsigned spelling_distance(Slice written, Slice candidate);

// Start with `Nearest nearest = {.written = word}` and offer it each candidate.
typedef struct {
    Slice written;
    const char *best; // NULL while nothing is near
    unsigned distance;
} Nearest;

// Whether `candidate` is the best so far. It must outlive `nearest`.
bool nearest_offer(Nearest *nearest, const char *candidate);

#endif
