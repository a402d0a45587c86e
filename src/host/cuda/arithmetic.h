// C++'s numbers, conversions and binary operators. `int_size` is in bytes, and is 8 in #if.
#ifndef PTXTIDY_HOST_CUDA_ARITHMETIC_H
#define PTXTIDY_HOST_CUDA_ARITHMETIC_H

#include "host/cuda/unit.h"

static const CType BOOL_TYPE = {.kind = CTYPE_BOOL, .size = 1, .is_unsigned = true};

bool type_is_integral(CType type);
bool type_is_arithmetic(CType type);
// These two give no type unless theirs are arithmetic.
CType type_promote(unsigned int_size, CType type);
CType type_in_common(unsigned int_size, CType a, CType b);

// `long_size` is 0 if it is not known, and so then is the type of 1L.
CValue cvalue_of_number(const Name *spelling, unsigned long_size);
// What initialising a variable of `type` with `value` gives.
CValue cvalue_convert(CValue value, CType type);
// `word` is the operator's.
CValue cvalue_apply(unsigned int_size, uint8_t word, CValue left, CValue right);
CValue cvalue_unary(unsigned int_size, uint8_t word, CValue value);
// From 1 for ?, or 0 if the word is no binary operator.
int binary_precedence(uint8_t word);

#endif
