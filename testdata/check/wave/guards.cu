//! flags: --target=dcu-wave64
__device__ unsigned lane_id()
{
    unsigned id;
    asm("mov.u32 %0, %%laneid;" : "=r"(id));
    return id;
}

__device__ int prefix(int sum)
{
    unsigned lane = lane_id();
    for (unsigned hop = 1; hop < 32; hop *= 2) {
        int left = __shfl_up_sync(~0ull, sum, hop, 32);
        sum += hop <= lane ? left : 0; //! warning wave-group-guard: lane goes up to 63
        sum += lane % 32 >= hop ? left : 0;
    }
    return sum;
}

__device__ void suffix(int sum, int *out)
{
    const int lane = threadIdx.x & (warpSize - 1);
    for (int hop = 1; hop < 32; hop *= 2) {
        int right = __shfl_down_sync(~0ull, sum, hop, 32);
        if (lane + hop < 32) //! warning wave-group-guard
            sum += right;
    }
    if (lane == 0) //! warning wave-group-guard
        atomicAdd(out, sum);
    if (lane < 32)
        out[lane + 1] = sum;
}

__device__ void joined(int sum, int *out)
{
    int lane = __lane_id();
    sum += __shfl_xor_sync(~0ull, sum, 1, 32);
    sum += __shfl_xor_sync(~0ull, sum, 32);
    if (lane == 0)
        *out = sum;
}
