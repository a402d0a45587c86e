// Integer formulas as C writes them: those of the fragment layouts, and a user's for lop3.
#ifndef PTXTIDY_MANUAL_FORMULA_H
#define PTXTIDY_MANUAL_FORMULA_H

#include "base/text.h"

enum { LONGEST_FORMULA = 1000 };

typedef struct {
    const char *name; // NULL ends a list
    uint64_t value;
} FormulaVariable;

// Knows | ^ & + * / % ~, parentheses and decimal numbers. Returns NULL, or what is wrong.
const char *formula_evaluate(const char *formula, const FormulaVariable *variables,
                             uint64_t *value);

// The same for a formula of a, b and c that works on bits. Gives its table as lop3 takes it.
const char *formula_to_truth_table(const char *formula, uint8_t *table);
// A short formula with that table.
const char *formula_of_truth_table(Arena *arena, uint8_t table);

#endif
