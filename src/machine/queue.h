// The queues in which a warp's asynchronous work is started, committed and awaited.
#ifndef PTXTIDY_MACHINE_QUEUE_H
#define PTXTIDY_MACHINE_QUEUE_H

#include "machine/state.h"

// The batch that takes the work which the turn starts.
Batch *queue_start(const Turn *turn, Queue queue);
void queue_commit(const Turn *turn);
void queue_await(const Turn *turn);
// Makes `event` tell of the end of all the work that the warp has started in the queue.
void queue_signal(const Turn *turn, Queue queue, Event *event);
// Reports a use of the registers of a product that has not been awaited.
void queue_check_accumulator(const Turn *turn);

#endif
