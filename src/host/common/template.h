// The references to operands in a template, as LLVM, its NVVM dialect and Rust write them.
#ifndef PTXTIDY_HOST_COMMON_TEMPLATE_H
#define PTXTIDY_HOST_COMMON_TEMPLATE_H

#include "host/common/site.h"

// Makes the PTX of a statement that has its operands. If the site's are unknown, it makes up as
// many as the template asks for.
void site_expand(const Site *site, AsmStatement *statement, Diagnostics *diagnostics);
// The way back.
Slice site_spell(const Site *site, Arena *arena, Slice ptx);

#endif
