// Recognises the files that people mistake for PTX.
#ifndef PTXTIDY_PROJECT_FOREIGN_H
#define PTXTIDY_PROJECT_FOREIGN_H

#include "base/source.h"

typedef struct {
    const char *what;   // "a cubin"
    const char *advice; // how to get PTX
} ForeignKind;

// NULL if it may be PTX. Looks only at its start.
const ForeignKind *foreign_kind(const Source *source);
// The kind that its first bytes announce, or NULL.
const ForeignKind *foreign_binary_kind(Slice bytes);

#endif
