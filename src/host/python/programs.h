// Finds whole programs in the strings of Python: CUDA C++ that has asm, as CuPy, PyCUDA, Warp and
// PyTorch take it, and PTX modules.
#ifndef PTXTIDY_HOST_PYTHON_PROGRAMS_H
#define PTXTIDY_HOST_PYTHON_PROGRAMS_H

#include "host/python/names.h"

// The expression that gives the text of a program with that literal in it, or else none. Moves
// `*at` past the literals that stand beside it.
Lexemes embedded_find(Evaluator *evaluator, const Lexeme **at);
// Adds the text if it is a program, or else does nothing.
void embedded_add(HostFile *file, const Lexeme *literal, const Traced *text);

#endif
