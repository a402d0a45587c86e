// What the benchmarks share.
#ifndef PTXTIDY_TOOLS_MEASURE_H
#define PTXTIDY_TOOLS_MEASURE_H

#include <stdlib.h>
#include <time.h>

enum { NOT_STARTED = 127 }; // the exit status of a command that does not exist

static inline double milliseconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static inline int compare_samples(const void *first, const void *second)
{
    double a = *(const double *)first;
    double b = *(const double *)second;
    return (a > b) - (a < b);
}

// Sorts `samples`.
static inline double percentile(double *samples, size_t count, size_t percent)
{
    qsort(samples, count, sizeof *samples, compare_samples);
    return samples[count * percent / 100];
}

#endif
