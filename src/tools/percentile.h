// What the benchmarks report of their samples.
#ifndef PTXTIDY_TOOLS_PERCENTILE_H
#define PTXTIDY_TOOLS_PERCENTILE_H

#include <stdlib.h>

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
