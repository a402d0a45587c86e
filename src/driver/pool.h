// Runs tasks on several threads, and finishes them in their order, so that the outcome does not
// depend on the number of threads.
#ifndef PTXTIDY_DRIVER_POOL_H
#define PTXTIDY_DRIVER_POOL_H

#include "driver/request.h"

typedef struct {
    const char *activity; // for the progress line: "Checking files"
    void *tasks;
    size_t task_size;
    uint32_t count;

    // On any thread. `arena` is freed after `keep`, which copies the outcome into a lasting one.
    void (*work)(void *task, Arena *arena, HeaderCache *cache);
    void (*keep)(void *task, Arena *arena);
    // One at a time, so it may print and use the pool's arena. Without `is_done`, memory ran out
    // and there is no outcome.
    void (*finish)(void *task, bool is_done, void *context);
    void *context;
} Batch;

typedef struct Worker Worker;

// Each worker keeps its headers from one batch to the next.
typedef struct {
    Arena *arena;
    Worker *workers;
    uint32_t size;
    void (*show_progress)(const char *activity, uint32_t done, uint32_t total);
} Pool;

// Wanting 0 threads means one for each core.
uint32_t pool_size(uint32_t wanted);
Pool pool_create(const Request *request);
// Returns false if memory ran out in a `finish`.
bool pool_run(Pool *pool, const Batch *batch);
void pool_destroy(Pool *pool);

#endif
