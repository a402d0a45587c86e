#pragma once

__device__ inline unsigned lanes_sum(unsigned value)
{
    unsigned sum;
    asm volatile("redux.sync.add.u32 %0, %1, 0xffffffff;" : "=r"(sum) : "r"(value));
    return sum;
}

__device__ inline unsigned lanes_double(unsigned value)
{
#if WIDE
    asm("add.u64 %0, %0, %0;" : "+r"(value));
#endif
    return value;
}
