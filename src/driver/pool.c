#include "driver/pool.h"

#include <pthread.h>

#include "base/os.h"
#include "base/threads.h"
#include "driver/sources.h"

enum { MOST_THREADS = 1024 };

typedef struct {
    bool has_ended;
    Arena *outcome; // NULL if memory ran out
} Slot;

typedef struct {
    const Batch *batch;
    const Pool *pool;
    pthread_mutex_t lock; // guards the rest, the pool's arena and the output
    Worker *idle;
    Slot *slots;
    uint32_t started, ended, finished;
    bool is_exhausted;
} Progress;

struct Worker {
    Progress *progress;
    Arena *arena, *scratch;
    HeaderCache *cache;
    void *task;
};

static void *task_at(const Batch *batch, uint32_t index)
{
    return (char *)batch->tasks + index * batch->task_size;
}

static void work(Arena *arena, void *context)
{
    Worker *worker = context;
    if (!worker->cache) {
        worker->scratch = arena_create_child(arena);
        worker->cache = header_cache_create(arena);
    }
    worker->progress->batch->work(worker->task, worker->scratch, worker->cache);
}

static void keep(Arena *arena, void *context)
{
    const Worker *worker = context;
    worker->progress->batch->keep(worker->task, arena);
}

static void reset_worker(Worker *worker)
{
    arena_destroy(worker->arena);
    worker->arena = NULL;
    worker->cache = NULL;
}

// The outcome may have to wait for a slower task's, so all else is freed at once.
static Arena *run_task(Worker *worker)
{
    if (!worker->arena)
        worker->arena = arena_create(NULL);
    Arena *outcome = arena_create(NULL);
    if (arena_try(worker->arena, work, worker) && arena_try(outcome, keep, worker)) {
        arena_reset(worker->scratch);
        return outcome;
    }
    arena_destroy(outcome);
    reset_worker(worker);
    return NULL;
}

static void finish_next(Arena *arena, void *context)
{
    (void)arena;
    const Progress *progress = context;
    const Batch *batch = progress->batch;
    batch->finish(task_at(batch, progress->finished), progress->slots[progress->finished].outcome,
                  batch->context);
}

static void *work_through(void *context)
{
    Progress *progress = context;
    const Batch *batch = progress->batch;
    pthread_mutex_lock(&progress->lock);
    Worker *worker = progress->idle++;
    worker->progress = progress;
    while (progress->started < batch->count) {
        uint32_t index = progress->started++;
        pthread_mutex_unlock(&progress->lock);
        worker->task = task_at(batch, index);
        Arena *outcome = run_task(worker);
        pthread_mutex_lock(&progress->lock);
        progress->slots[index] = (Slot){true, outcome};
        while (progress->finished < batch->count && progress->slots[progress->finished].has_ended) {
            progress->is_exhausted |= !arena_try(progress->pool->arena, finish_next, progress);
            arena_destroy(progress->slots[progress->finished++].outcome);
        }
        progress->pool->show_progress(batch->activity, ++progress->ended, batch->count);
    }
    pthread_mutex_unlock(&progress->lock);
    return NULL;
}

uint32_t pool_size(uint32_t wanted)
{
    return MIN(wanted ? wanted : os_count_cores(), MOST_THREADS);
}

Pool pool_create(const Request *request)
{
    uint32_t size = pool_size(request->jobs);
    return (Pool){request->arena, ARENA_NEW_ARRAY(request->arena, Worker, size), size,
                  request->output.progress};
}

bool pool_run(Pool *pool, const Batch *batch)
{
    Progress progress = {batch, pool, PTHREAD_MUTEX_INITIALIZER, pool->workers,
                         ARENA_NEW_ARRAY(pool->arena, Slot, batch->count)};
    threads_run(MIN(pool->size, batch->count), work_through, &progress);
    assert(progress.finished == batch->count);
    for (uint32_t i = 0; i < pool->size; i++)
        pool->workers[i].progress = NULL;
    return !progress.is_exhausted;
}

void pool_destroy(Pool *pool)
{
    for (uint32_t i = 0; i < pool->size; i++)
        reset_worker(&pool->workers[i]);
}
