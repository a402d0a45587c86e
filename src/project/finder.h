// Finds and reads the files that describe a project, and notices when they change.
#ifndef PTXTIDY_PROJECT_FINDER_H
#define PTXTIDY_PROJECT_FINDER_H

#include "base/map.h"

typedef struct {
    const char *path;
    uint64_t stamp; // 0 if it does not exist
} Watched;

// Start with `Finder finder = {.arena = arena}`. All paths are absolute.
typedef struct {
    Arena *arena;
    Map answers;
    VECTOR(Watched) watched;
} Finder;

// Returns whether the file exists.
bool finder_watch(Finder *finder, const char *path);
// The first of `names` in the nearest folder from `folder` upward that has one, or NULL. `names`
// must be static, and end with NULL.
const char *finder_look_upward(Finder *finder, const char *folder, const char *const *names);
// Returns NULL, or "cannot read PATH: cause".
const char *finder_read(Finder *finder, const char *path, Slice *text);

bool finder_is_stale(const Finder *finder);

#endif
