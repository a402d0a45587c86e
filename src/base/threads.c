#include "base/threads.h"

#include <stdatomic.h>
#include <stdlib.h>

// Some C libraries give a thread far less than a process.
enum { STACK_SIZE = 8 * 1024 * 1024 };

bool threads_start(pthread_t *thread, void *(*work)(void *context), void *context)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    bool has_started = pthread_create(thread, &attributes, work, context) == 0;
    pthread_attr_destroy(&attributes);
    return has_started;
}

void threads_run(unsigned count, void *(*work)(void *context), void *context)
{
    pthread_t *others = count > 1 ? calloc(count - 1, sizeof *others) : NULL;
    unsigned started = 0;
    while (others && started < count - 1 && threads_start(&others[started], work, context))
        started++;
    work(context);
    while (started)
        pthread_join(others[--started], NULL);
    free(others);
}

typedef struct {
    void (*run)(void *context, unsigned index);
    void *context;
    unsigned count;
    atomic_uint next;
} JobQueue;

static void *take_jobs(void *context)
{
    JobQueue *queue = context;
    for (unsigned index; (index = queue->next++) < queue->count;)
        queue->run(queue->context, index);
    return NULL;
}

void threads_run_jobs(unsigned threads, unsigned count, void (*run)(void *context, unsigned index),
                      void *context)
{
    threads_run(threads < count ? threads : count, take_jobs, &(JobQueue){run, context, count});
}
