// A baseline lists the findings that a project has accepted for now. Each is known by its file, its
// rule and the text of its line, so it stays known when the line moves.
#ifndef PTXTIDY_PROJECT_BASELINE_H
#define PTXTIDY_PROJECT_BASELINE_H

#include "base/map.h"
#include "diag/diagnostic.h"

typedef struct {
    const char *path; // absolute; the paths in it start from its folder
    Map counts;
} Baseline;

// Returns NULL, or what is wrong as "path:line: cause". `path` is absolute.
const char *baseline_read(Baseline *baseline, Arena *arena, const char *path, Slice text);
// Drops the findings that it lists, and returns their number.
uint32_t baseline_apply(const Baseline *baseline, Diagnostics *diagnostics);

// Appends a line for each error and warning, as the baseline at `path` is to have it.
void baseline_write_entries(Text *out, const char *path, const Diagnostics *diagnostics);
// Replaces the baseline at `path` with those lines. Returns NULL, or the cause of a failure.
const char *baseline_save(Arena *arena, const char *path, Slice entries);

#endif
