// Applies many fixes to one text at once, and follows the text's bytes through the changes.
#ifndef PTXTIDY_DIAG_PATCH_H
#define PTXTIDY_DIAG_PATCH_H

#include "base/names.h"
#include "diag/diagnostic.h"

// Bytes that a change left alone.
typedef struct {
    uint32_t old_start, new_start, length;
} Run;

// In the order of the text.
typedef VECTOR(Run) Runs;

// Start with `Patch patch = {.arena = arena, .source = source}`.
typedef struct {
    Arena *arena;
    const Source *source;
    VECTOR(Edit) edits;
    Names taken;      // the edits so far, spelt out
    uint8_t *claimed; // a bit for each byte and for each gap between two
} Patch;

// Takes all of the fix's edits, or none if one collides with an earlier edit. An edit that is
// already there is no collision and is made once, but only equal fixes share a removal.
bool patch_add(Patch *patch, const Fix *fix);
// The edited copy, in the patch's arena.
Source *patch_apply(Patch *patch, Runs *kept);

// Where an old span is now. It grows to hold whatever replaced a part of it.
Span runs_follow(const Runs *kept, Span old, uint32_t new_size);
// What two changes, one after the other, both left alone.
Runs runs_compose(Arena *arena, const Runs *first, const Runs *second);

// Orders edits by place, for qsort().
int edit_compare(const void *first, const void *second);

#endif
