// A baseline lists the findings that a project has accepted for now. Each is known by its file, its
// rule and the text of its line, so it stays known when the line moves. It is accepted at the
// severity and for the targets that it had then.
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
// Drops the findings that it accepts, and returns their number.
uint32_t baseline_apply(const Baseline *baseline, Diagnostics *diagnostics);

// Appends a line for each error and warning, as the baseline at `path` is to have it.
void baseline_write_entries(Text *out, const char *path, const Diagnostics *diagnostics);

// What a run looked for in one file.
typedef struct {
    const char *path;
    const RuleSet *rules;
    bool hides_warnings;
    Strings targets; // none: all
} CheckedFile;

typedef struct {
    Text entries; // from baseline_write_entries()
    VECTOR(CheckedFile) files;
    Strings folders; // the real paths of those that were searched
} BaselineUpdate;

// Replaces what the baseline at `path` says of the things that the run looked for, and keeps the
// rest. Returns NULL, or the cause of a failure.
const char *baseline_save(const char *path, BaselineUpdate *update);

#endif
