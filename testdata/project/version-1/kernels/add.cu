#include <names.h>

__global__ void add(unsigned *value)
{
#if WIDE && defined(LISTED) && !defined(NARROW)
    asm(ADD " %0, %0, 1;" : "+r"(*value));
#endif
}
