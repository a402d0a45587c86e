// Tells what kind of code a file holds.
#ifndef PTXTIDY_PROJECT_LANGUAGE_H
#define PTXTIDY_PROJECT_LANGUAGE_H

#include "base/source.h"

typedef enum {
    LANGUAGE_UNKNOWN,
    LANGUAGE_PTX,          // modules
    LANGUAGE_SOURCE,       // CUDA, HIP or C++
    LANGUAGE_HEADER,       // the same, but not compiled by itself
    LANGUAGE_STATEMENTS,   // asm(...) with no function around it
    LANGUAGE_INSTRUCTIONS, // PTX with no module around it
    LANGUAGE_PYTHON,       // the first of the hosts, whose asm goes through LLVM
    LANGUAGE_RUST,
    LANGUAGE_LLVM,
    LANGUAGE_MLIR,
    LANGUAGE_JULIA,
    LANGUAGE_MOJO,
    LANGUAGE_OTHER, // one that cannot be checked
} Language;

// PTX or C++, by the extension.
Language language_of_name(const char *path);
// One of the hosts, by the extension or by an editor's name for it, which may be NULL.
Language language_of_host(const char *path, const char *editor_name);
// A quick test, for the thousands of a host's files that have none.
bool language_may_hold_asm(Language host, const char *text);
// For a file of LANGUAGE_OTHER: why it cannot be checked.
const char *language_skip_cause(Arena *arena, const char *path);
// Whether a folder's file is worth listing: by its name, or in another language by its inline asm.
bool language_is_wanted(Arena *arena, const char *path);
// A module if it starts as one; or else by the extension, or else by the text: a module, a source
// or neither.
Language language_of_file(const Source *source);
// Likewise for what may have been cut out of a file.
Language language_of_snippet(const Source *source);

static inline bool language_is_cuda(Language language)
{
    return language == LANGUAGE_SOURCE || language == LANGUAGE_HEADER ||
           language == LANGUAGE_STATEMENTS;
}

static inline bool language_is_host(Language language)
{
    return language >= LANGUAGE_PYTHON && language < LANGUAGE_OTHER;
}

#endif
