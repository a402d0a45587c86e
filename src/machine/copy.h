// Asynchronous copies. Each is an agent of its own, which reads and writes from its start until
// some thread observes its end.
#ifndef PTXTIDY_MACHINE_COPY_H
#define PTXTIDY_MACHINE_COPY_H

#include "machine/state.h"

// Of a few bytes for each lane.
void copy_small(const Turn *turn);
// All that move a block of memory or a tile of a tensor, or that signal an mbarrier.
void copy_bulk(const Turn *turn);
// Has an mbarrier see an arrival once the thread's earlier copies or products are done.
void copy_arrive_when_done(const Turn *turn);

#endif
