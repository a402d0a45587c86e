// Lets one checker answer for a body or section that another has read and found clean.
#ifndef PTXTIDY_CHECK_CLEARANCE_H
#define PTXTIDY_CHECK_CLEARANCE_H

#include "check/checker.h"

// It points into the memory of the checker that gave it.
typedef struct {
    Span span;
    const Global *function; // NULL for a section
    Marks marks;
    Identifiers labels; // those that a section defines, or that a body is the first to want
} Clearance;

// How far a checker has come, in what outlasts an item.
typedef struct {
    uint32_t findings, wanted_labels, doubts, addressed;
} Standing;

Standing checker_standing(const Checker *checker);

// For the item that was just visited, from `before`. Returns false if it was not clean, or did
// something rare that a clearance has no room for.
bool clearance_give(Checker *checker, const Node *item, Standing before, Clearance *clearance);

// Does to `checker`, which has visited the item without its inside, what the inside would have.
void clearance_honour(Checker *checker, Clearance *clearance);

#endif
