// The patterns by which a configuration names files.
#ifndef PTXTIDY_PROJECT_PATTERN_H
#define PTXTIDY_PROJECT_PATTERN_H

#include "base/text.h"

// Matches a relative path, or a folder above it, as a line of .gitignore would.
bool pattern_matches_path(const char *pattern, const char *path);

#endif
