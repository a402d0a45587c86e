// Checks the asm statements that a reader has found, and moves the findings of embedded programs.
#ifndef PTXTIDY_HOST_COMMON_CHECK_H
#define PTXTIDY_HOST_COMMON_CHECK_H

#include "asm/results.h"
#include "host/common/site.h"

// Drops the sites that are for other processors, and says why each of the others is skipped.
void sites_select(HostFile *file);
// If the request has no target, it takes the one that the file names. Adds to `outcome`.
void sites_check(const HostFile *file, AsmRequest request, Diagnostics *diagnostics,
                 AsmOutcome *outcome);
// `found` and `counts` are those of a source with the program's text. Adds them to the file's.
void embedded_move_findings(const EmbeddedProgram *program, const Diagnostics *found,
                            const AsmOutcome *counts, Diagnostics *diagnostics,
                            AsmOutcome *outcome);

#endif
