// Branches and loops: which side the lanes take where the kernel does not say, and how often they
// go round.
#ifndef PTXTIDY_MACHINE_BRANCH_H
#define PTXTIDY_MACHINE_BRANCH_H

#include "machine/state.h"

void branch_jump(const Turn *turn);
void branch_jump_by_index(const Turn *turn);
// Ends the innermost guess of the turn's path: what its sides may have written becomes data.
void branch_end_guess(const Turn *turn);

#endif
