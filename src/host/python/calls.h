// The functions through which Python's libraries, and Mojo, take inline asm.
#ifndef PTXTIDY_HOST_PYTHON_CALLS_H
#define PTXTIDY_HOST_PYTHON_CALLS_H

#include "host/python/names.h"

typedef struct AsmFunction AsmFunction;

// NULL unless a call of one starts with that name.
const AsmFunction *asm_function_at(Language language, const Lexeme *name);
// Fills in the site from the call's arguments, for the evaluation under way.
void asm_function_read(const AsmFunction *function, Context context, const Lexeme *name,
                       Site *site);

#endif
