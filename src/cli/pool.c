#include "cli/pool.h"

#include <pthread.h>
#include <unistd.h>

#include "api/sources.h"
#include "cli/console.h"

// Some C libraries give a thread far less stack than a process.
enum { STACK_SIZE = 8 * 1024 * 1024, MOST_THREADS = 1024 };

typedef struct {
    bool has_ended;
    Arena *outcome; // NULL if memory ran out
} Slot;

typedef struct {
    const Batch *batch;
    Arena *arena;
    pthread_mutex_t lock; // guards the rest, that arena and the console
    Slot *slots;
    uint32_t started, ended, finished;
    bool is_exhausted;
} Progress;

struct Worker {
    pthread_t thread;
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

static void dismiss(Worker *worker)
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
    dismiss(worker);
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
    Worker *worker = context;
    Progress *progress = worker->progress;
    const Batch *batch = progress->batch;
    pthread_mutex_lock(&progress->lock);
    while (progress->started < batch->count) {
        uint32_t index = progress->started++;
        pthread_mutex_unlock(&progress->lock);
        worker->task = task_at(batch, index);
        Arena *outcome = run_task(worker);
        pthread_mutex_lock(&progress->lock);
        progress->slots[index] = (Slot){true, outcome};
        while (progress->finished < batch->count && progress->slots[progress->finished].has_ended) {
            progress->is_exhausted |= !arena_try(progress->arena, finish_next, progress);
            arena_destroy(progress->slots[progress->finished++].outcome);
        }
        console_show_progress(batch->activity, ++progress->ended, batch->count);
    }
    pthread_mutex_unlock(&progress->lock);
    return NULL;
}

Pool pool_create(Arena *arena, uint32_t size)
{
    long wanted = size ? size : sysconf(_SC_NPROCESSORS_ONLN);
    size = (uint32_t)MIN(MAX(wanted, 1), MOST_THREADS);
    return (Pool){arena, ARENA_NEW_ARRAY(arena, Worker, size), size};
}

// This thread works too, so the batch is done even if no other can be started.
bool pool_run(Pool *pool, const Batch *batch)
{
    Progress progress = {batch, pool->arena, PTHREAD_MUTEX_INITIALIZER,
                         ARENA_NEW_ARRAY(pool->arena, Slot, batch->count)};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    uint32_t count = 1;
    for (; count < MIN(pool->size, batch->count); count++) {
        Worker *worker = &pool->workers[count];
        worker->progress = &progress;
        if (pthread_create(&worker->thread, &attributes, work_through, worker) != 0)
            break;
    }
    pthread_attr_destroy(&attributes);
    pool->workers[0].progress = &progress;
    work_through(&pool->workers[0]);
    while (--count)
        pthread_join(pool->workers[count].thread, NULL);
    for (uint32_t i = 0; i < pool->size; i++)
        pool->workers[i].progress = NULL;
    console_hide_progress();
    return !progress.is_exhausted;
}

void pool_destroy(Pool *pool)
{
    for (uint32_t i = 0; i < pool->size; i++)
        dismiss(&pool->workers[i]);
}
