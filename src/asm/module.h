// Puts bare statements into a kernel of a module, so that the PTX checker can read them.
#ifndef PTXTIDY_ASM_MODULE_H
#define PTXTIDY_ASM_MODULE_H

#include "asm/request.h"

// What precedes the statements has this length for every target, so that spans hold for all.
enum { MODULE_HEADER_LENGTH = 128 };

// The statements are appended between these two.
Text module_begin(Arena *arena);
void module_end(Text *module);
// The findings live in `arena`, and their source is a copy of `module`.
Diagnostics module_check(const AsmRequest *request, const Target *target, CheckHooks hooks,
                         Slice module, Arena *arena);

bool is_about_availability(const Diagnostic *diagnostic);

#endif
