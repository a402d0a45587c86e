// Makes a block for asm/ of each site, and answers what asm/ asks about it.
#ifndef PTXTIDY_HOST_COMMON_STATEMENT_H
#define PTXTIDY_HOST_COMMON_STATEMENT_H

#include "asm/block.h"
#include "host/common/site.h"

// What a file may declare outside the statements that use it.
typedef struct {
    Map symbols; // the keys of its global names
    bool has_unknown_names;
} OuterNames;

// The block has this one statement. Findings that take no target go to the unit.
AsmStatement *site_statement(const HostFile *file, const OuterNames *names, const Site *site,
                             AsmUnit *unit);
// One whose template is that text, for asm/origin.h to lead back to the source.
AsmStatement traced_statement(Arena *arena, const Traced *text);

#endif
