// Characters that word processors, web pages and input methods put in the place of ASCII.
#ifndef PTXTIDY_BASE_LOOKALIKE_H
#define PTXTIDY_BASE_LOOKALIKE_H

#include "base/text.h"

typedef struct {
    uint32_t length; // in bytes; 0 if the text does not start with a look-alike
    uint32_t code_point;
    char twin;        // the ASCII character; NUL for an invisible one, which is best deleted
    const char *name; // "no-break space"
} Lookalike;

// The look-alike that starts `text`, in UTF-8 or, where that cannot be meant, GBK or Windows-1252.
Lookalike lookalike_at(Slice text);

#endif
