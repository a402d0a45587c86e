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
    const Step *step; // being checked; it has a match
    Map noted;        // the entries of the profile that already have their note
} Wave;

// wave.c

// Whether the step's operand is a known number, which then goes to `number`.
bool wave_constant(const Wave *wave, const Operand *operand, uint64_t *number);
// Shows where a register got its constant.
void wave_note_origin(const Wave *wave, Diagnostic *diagnostic, const Operand *operand);
const char *wave_quote(const Wave *wave, const Operand *operand);

// masks.c
void wave_check_masks(const Wave *wave);

// shuffle.c
void wave_check_shuffle(const Wave *wave);
// The operand c of a shuffle, or NULL for any other instruction.
const Operand *shuffle_control(const Step *step);
// If the shuffle spans the whole warp: the c that confines it to groups of 32. Otherwise NULL.
const char *shuffle_grouped_control(const Wave *wave);

#endif
