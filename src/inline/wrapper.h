// Puts bare statements into a kernel of a module, so that the PTX checker can read them.
#ifndef PTXTIDY_INLINE_WRAPPER_H
#define PTXTIDY_INLINE_WRAPPER_H

#include "check/check.h"

// What precedes the statements has this length for every target, so that spans hold for all.
enum { WRAPPER_LENGTH = 128 };

typedef VECTOR(const Target *) TargetList;

// The statements are appended between these two.
Text wrapper_begin(Arena *arena);
void wrapper_end(Text *module);
// Checks `module` for `options.gpu`, and makes `found->source` a copy of it.
void wrapper_check(CheckOptions options, Slice module, Diagnostics *found);

// The one that judges.
const Release *wrapper_release(const CheckOptions *options);
// Those that code may be meant for when none is named: today's, oldest first, then dropped ones.
TargetList wrapper_default_targets(const CheckOptions *options, Arena *arena);
bool is_about_availability(const Diagnostic *diagnostic);

#endif
