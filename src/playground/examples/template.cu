// The wrapper is right for one of its callers and wrong for the other.
// Templates are instantiated and calls are followed, with no compiler.

template <typename T>
__device__ void copy_async(unsigned to, const T *from)
{
    asm volatile("cp.async.cg.shared.global [%0], [%1], %2;"
                 :: "r"(to), "l"(from), "n"(sizeof(T)) : "memory");
}

__global__ void stage(unsigned to, const float4 *quads, const float2 *pairs)
{
    copy_async(to, quads);
    copy_async(to + 16, pairs);
    asm volatile("cp.async.wait_all;" ::: "memory");
}
