// What the operations of the tables' `computes` lines give. Only this folder includes it.
#ifndef PTXTIDY_FLOW_ARITHMETIC_H
#define PTXTIDY_FLOW_ARITHMETIC_H

#include "flow/value.h"

enum { MAX_INPUTS = 3 };

typedef struct {
    IsaOperation operation; // ISA_NO_OPERATION if the result cannot be worked out
    const Match *match;
    const Operand *inputs[MAX_INPUTS];
    unsigned input_count;
    unsigned input_bits, result_bits;
    bool is_signed;     // of the inputs
    bool is_complement; // the result is the q of p|q
    uint8_t true_for;   // of a comparison: a bit each for less, equal and greater; 0 until needed
} Calculation;

Calculation calculation_of(const Definition *definition);
// Returns false where the result is not defined.
bool calculate(Calculation *calculation, const uint64_t inputs[MAX_INPUTS], uint64_t *result);
// As much of the result as follows from what is known of the inputs.
Value calculate_value(Calculation *calculation, const Value inputs[MAX_INPUTS]);

// 64 for 0.
unsigned trailing_zeros(uint64_t number);

#endif
