// Recognises the files that people mistake for PTX.
#ifndef PTXTIDY_PROJECT_FOREIGN_H
#define PTXTIDY_PROJECT_FOREIGN_H

#include "base/text.h"

typedef struct {
    const char *what;   // "a cubin"
    const char *advice; // how to get PTX
} ForeignKind;

// NULL if the text may be PTX. Looks only at its start.
const ForeignKind *foreign_kind(Slice text);

#endif
