// Names files as CI systems need them: from the top of the repository.
#ifndef PTXTIDY_REPORT_REPOSITORY_H
#define PTXTIDY_REPORT_REPOSITORY_H

#include "base/text.h"

// The top is that of the git work tree around the working directory, or else that directory. A
// file outside it gets its absolute path, and one that does not exist keeps its name.
const char *repository_path(Arena *arena, const char *path);

#endif
