// Takes every way through the conditions that a text depends on, one evaluation for each.
//
// An evaluation asks whenever it meets a condition that it cannot decide, and is told yes or no.
// The same condition gets the same answer all through one evaluation, and so two holes that hang on
// it go together.
#ifndef PTXTIDY_HOST_PYTHON_CHOICES_H
#define PTXTIDY_HOST_PYTHON_CHOICES_H

#include "host/python/object.h"

// Whether the unknown `subject` equals the value with the key `other`, or with 0 whether it is
// true.
typedef struct {
    uint64_t subject, other;
    bool answer;
    Object value; // that `other` is the key of
} Choice;

// Start with `Choices choices = {.arena = arena}`.
typedef struct {
    Arena *arena;
    VECTOR(Choice) made;
    uint32_t replayed;  // how many of them this evaluation has come to
    bool is_impossible; // the program cannot go this way
} Choices;

bool choose_truth(Choices *choices, Object object);
bool choose_equal(Choices *choices, Object left, Object right);
// The value that an unknown one has been chosen to equal, or else itself.
Object choices_resolve(const Choices *choices, Object object);
// One of the list's items, for an unknown that must be one. The same `subject` picks the same.
uint32_t choose_index(Choices *choices, uint64_t subject, uint32_t count);
// Prepares the next evaluation. Returns false once every way has been taken.
bool choices_advance(Choices *choices);

#endif
