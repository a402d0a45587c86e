// A sum over a warp, written for NVIDIA's 32 lanes. Hygon DCU has 64.
// Choose sm_80 as the target, and the findings go away.

__device__ int warp_sum(int value)
{
    for (int hop = 16; hop > 0; hop /= 2) {
        int other;
        asm volatile("shfl.sync.down.b32 %0, %1, %2, 31, 0xffffffff;"
                     : "=r"(other) : "r"(value), "r"(hop));
        value += other;
    }
    return value;
}
