// The rules for PTX on a target whose warps are not NVIDIA's 32 lanes, and for the instructions
// that a profile lists. The profile's numbers decide which apply, and its evidence how severe they
// are.
#ifndef PTXTIDY_LINT_WAVE_WAVE_H
#define PTXTIDY_LINT_WAVE_WAVE_H

#include "lint/families.h"

typedef struct {
    Flow *flow;
    const Target *gpu;
    Diagnostics *diagnostics;
    const Step *step;      // being checked; it has a match
    bool has_ported_lanes; // a fix already has the edits of wave_keep_groups()
    Map noted;             // the entries of the profile that already have their note
} Wave;

// wave.c

// Whether the step's operand is a known number, which then goes to `number`.
bool wave_constant(const Wave *wave, const Operand *operand, uint64_t *number);
// Shows where a register got its constant.
void wave_note_origin(const Wave *wave, Diagnostic *diagnostic, const Operand *operand);
const char *wave_quote(const Wave *wave, const Operand *operand);
// Adds to a fix that keeps groups of 32: the function's lane numbers must count within the group.
void wave_keep_groups(Wave *wave, Fix *fix);

// masks.c
void wave_check_masks(Wave *wave);

// shuffle.c
void wave_check_shuffle(Wave *wave);
// The operand c of a shuffle, or NULL for any other instruction.
const Operand *shuffle_control(const Step *step);
// The c that confines the shuffle to groups of 32. NULL if it is no shuffle, or c is not known.
const char *shuffle_grouped_control(const Wave *wave);

#endif
