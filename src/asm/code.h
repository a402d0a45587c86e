// Quick looks at PTX text that need no parser. The text ends in a NUL.
#ifndef PTXTIDY_ASM_CODE_H
#define PTXTIDY_ASM_CODE_H

#include "base/ascii.h"
#include "base/source.h"

#define CODE_BLANKS " \t\r\n"

// Past the name at `at`, which may start with a %.
const char *code_skip_name(const char *at);
// The first comment or string from `at` on, less the line end after //. Empty if there is none.
Slice code_find_comment(const char *at);
// A copy with blanks for comments and strings. The functions below take such a copy.
char *code_without_comments(Arena *arena, Slice text);

// The instruction or directive around that offset: from past any braces and labels, to past its
// semicolon.
Span code_instruction_at(const char *code, uint32_t offset);
// With `as_stem`, a number may follow the name, as for a range of registers.
bool code_mentions(const char *code, const char *name, bool as_stem);
// Whether it is empty, or begins as only PTX is likely to.
bool code_starts_like_ptx(const char *code);
// Whether it sets the carry flag, and no later instruction of its own reads that.
bool code_leaves_carry(const char *code);

#endif
