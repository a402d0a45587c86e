// Judges several modules as one program, as nvlink does. It takes two passes, since each module's
// findings depend on all the others. The first collects every module's symbols. Once those are
// resolved, the ordinary check of a module reports what was found about its own.
#ifndef PTXTIDY_LINK_LINK_H
#define PTXTIDY_LINK_LINK_H

#include "check/check.h"

typedef struct Link Link;
typedef struct LinkModule LinkModule;

Link *link_create(Arena *arena);

// Adds the module at `span` of the source, in the order of the link. One that `has_siblings` for
// other targets, as in a fatbin, is linked only with modules for its own.
LinkModule *link_add(Link *link, CheckOptions options, Source *source, Span span,
                     bool has_siblings);
// Some module cannot be read, so no symbol is reported as undefined.
void link_note_gap(Link *link);
void link_resolve(Link *link);

// For CheckHooks.on_program, with a LinkModule of the resolved link. Any thread may call it.
void link_report(void *module, Checker *checker, const struct Program *program);

#endif
