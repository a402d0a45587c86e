#include <lanes.cuh>
#include <vendor.cuh>

__global__ void copy(unsigned *to, const unsigned *from)
{
    *to = lanes_double(*from);
    asm volatile(FENCE SCOPE ";" ::: "memory");
}
