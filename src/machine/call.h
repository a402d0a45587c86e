// Calls, returns and exits, and the frames that they make and end.
#ifndef PTXTIDY_MACHINE_CALL_H
#define PTXTIDY_MACHINE_CALL_H

#include "machine/state.h"

// Sets the path at the start of a routine. Returns false if the run had to stop.
bool call_enter(Run *run, Warp *warp, Path *path, const Routine *routine);
void call_run(const Turn *turn);
void call_return(const Turn *turn);
void call_exit(const Turn *turn);

#endif
