// Runs functions on other threads.
#ifndef PTXTIDY_BASE_THREADS_H
#define PTXTIDY_BASE_THREADS_H

#include <pthread.h>
#include <stdbool.h>

// Returns false if the system has no thread to give. The caller joins it.
bool threads_start(pthread_t *thread, void *(*work)(void *context), void *context);

// Returns when all have. The caller's thread is one of them, and may be the only one if the system
// has no more to give, so `work` must take its tasks from a shared supply.
void threads_run(unsigned count, void *(*work)(void *context), void *context);

// Calls `run` once for each index below `count`, on at most `threads` threads, and waits for all.
// An arena belongs to one thread, so a job that allocates needs a root arena of its own.
void threads_run_jobs(unsigned threads, unsigned count, void (*run)(void *context, unsigned index),
                      void *context);

#endif
