// Turns the names that C++ compilers make back into those that the user wrote.
#ifndef PTXTIDY_BASE_DEMANGLE_H
#define PTXTIDY_BASE_DEMANGLE_H

#include "base/text.h"

// A copy of `text` with each mangled name in it demangled. A very long one loses its end.
const char *demangle_all(Arena *arena, const char *text);

#endif
