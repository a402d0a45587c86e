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
    LANGUAGE_OTHER,        // one that cannot be checked
} Language;

// By the extension, and never LANGUAGE_OTHER.
Language language_of_name(const char *path);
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

#endif
