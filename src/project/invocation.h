// A compiler's command as `wrap` sees it: whether it makes PTX, and how to get that PTX with line
// information and without changing what the build gets. Nothing is run here.
#ifndef PTXTIDY_PROJECT_INVOCATION_H
#define PTXTIDY_PROJECT_INVOCATION_H

#include "project/compile_command.h"

typedef struct {
    Arena *arena;
    Strings sources;    // that become PTX; none for a probe, a link step or mere preprocessing
    const char *output; // or NULL if it cannot be told
    Toolchain toolchain;
    // Its own PTX will do, and nvcc can be told to keep that with no other effect.
    bool can_keep;

    Strings common;        // the compiler and the flags that decide what the PTX is
    Strings architectures; // clang's
} Invocation;

// `words` starts with the compiler or its launchers. nvcc takes the flags in `before` and `after`
// from the environment; the commands that are made here have them as words.
Invocation invocation_read(Arena *arena, const Catalog *catalog, const Strings *words,
                           const char *before, const char *after);

typedef VECTOR(Strings) Commands;

// They write the PTX of `source` for each target into `folder` as *.ptx, and nothing elsewhere.
// Their exit status means nothing.
Commands invocation_ptx_commands(const Invocation *invocation, const char *source,
                                 const char *folder);

#endif
