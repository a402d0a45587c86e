// Reads the calls that a line was inlined at from the comment that LLVM puts after its .loc.
// Triton's PTX has them only there:
//     .loc 2 170 27 // standard.py:170:27 @[ standard.py:191:40 @[ softmax.py:16:42 ] ]
#ifndef PTXTIDY_CHECK_CALLERS_H
#define PTXTIDY_CHECK_CALLERS_H

#include "diag/diagnostic.h"

// `after` is the text that follows the .loc, and `paths` are those of the .file directives. A call
// is left out unless its file is just one of those, or is the outermost and so lies in `home`.
SourceFrames callers_read(Arena *arena, Slice after, const Strings *paths, const char *home);

#endif
