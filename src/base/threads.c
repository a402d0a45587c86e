#define _GNU_SOURCE // for the affinity of threads

#include "base/threads.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

// Some C libraries give a thread far less than a process.
enum { STACK_SIZE = 8 * 1024 * 1024 };

#ifdef __linux__
// Linux may start a thread on its creator's core, and leave it there for longer than a whole check
// takes. So it is sent elsewhere once, and is then free to move again.
static void send_to_another_core(pthread_t thread)
{
    cpu_set_t allowed;
    int here = sched_getcpu();
    if (here < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    cpu_set_t others = allowed;
    CPU_CLR((size_t)here, &others);
    if (pthread_setaffinity_np(thread, sizeof others, &others) == 0)
        pthread_setaffinity_np(thread, sizeof allowed, &allowed);
}
#else
static void send_to_another_core(pthread_t thread)
{
    (void)thread;
}
#endif

unsigned threads_count_cores(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 1 ? (unsigned)online : 1;
}

void threads_run(unsigned count, void *(*work)(void *context), void *context)
{
    pthread_t *others = count > 1 ? calloc(count - 1, sizeof *others) : NULL;
    unsigned started = 0;
    pthread_attr_t attributes;
    if (others && pthread_attr_init(&attributes) == 0) {
        pthread_attr_setstacksize(&attributes, STACK_SIZE);
        while (started < count - 1 &&
               pthread_create(&others[started], &attributes, work, context) == 0)
            send_to_another_core(others[started++]);
        pthread_attr_destroy(&attributes);
    }
    work(context);
    while (started)
        pthread_join(others[--started], NULL);
    free(others);
}
