// Writes a change as a unified diff, for `git apply` or `patch -p1`.
#ifndef PTXTIDY_REPORT_DIFF_H
#define PTXTIDY_REPORT_DIFF_H

#include "diag/patch.h"

// `kept` says which bytes the two texts share, so nothing has to be searched for.
void diff_write(Text *out, const char *path, Slice old_text, Slice new_text, const Runs *kept);

#endif
