// The types and values of simple C++ expressions. Whatever is not certain is unknown.
#ifndef PTXTIDY_HOST_CUDA_EXPRESSION_H
#define PTXTIDY_HOST_CUDA_EXPRESSION_H

#include "host/cuda/unit.h"

// Names are those that `scope` has declared before `range`.
CValue expression_evaluate(const CUnit *unit, const CScope *scope, TokenRange range);
// For #if, whose tokens have no names and whose integers all have 64 bits.
bool expression_is_true(const CToken *tokens, uint32_t count);

#endif
