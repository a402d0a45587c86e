// The constraint letters for registers, and the C types that go with each.
#ifndef PTXTIDY_HOST_CUDA_INLINE_LETTERS_H
#define PTXTIDY_HOST_CUDA_INLINE_LETTERS_H

#include "host/cuda/unit.h"
#include "isa/scalar.h"

// Of the register that the compiler gives an operand with that constraint, or else SCALAR_NONE.
Scalar letter_register_type(char letter, bool is_for_clang);
// "a 32-bit integer"
const char *letter_takes(char letter);
// The one that a C type needs, or 0.
char letter_for_type(CType type);
// The cast or function that gets an input of that type into a register of that letter, or NULL.
const char *letter_conversion(char letter, CType type, bool is_for_shared);

#endif
