// Which lane and register hold each element of a matrix, from the formulas in
// grammar/manual/fragments.txt.
#ifndef PTXTIDY_MANUAL_FRAGMENTS_H
#define PTXTIDY_MANUAL_FRAGMENTS_H

#include "manual/spelling.h"

typedef struct {
    uint16_t thread, reg;
    bool is_set;
} FragmentCell;

typedef struct {
    const char *operands; // "d and c": those that lie alike share a fragment
    const Section *section;
    unsigned registers, lanes; // that hold one matrix between them
    unsigned rows, columns;
    unsigned parts; // elements in a register
} Fragment;

typedef VECTOR(Fragment) Fragments;

// One for each operand that holds a part of a matrix. None unless the spelling is whole.
Fragments fragments_find(const Spelling *spelling);
// Row by row. Where several lanes hold an element, the cell has the lowest.
const FragmentCell *fragment_cells(const Spelling *spelling, const Fragment *fragment);
// As text for a fixed-width font.
void fragments_draw(Text *out, const Spelling *spelling);

#endif
