//! flags: --target=dcu-wave64
// One fix takes every shuffle, vote and lane number of the file to groups of 32.
#define WARP 32
#define SWAP(v) __shfl_xor(v, 1)
#define LARGER(a, b) ((a) > (b) ? (a) : (b))

__device__ unsigned hardware_lane()
{
    unsigned id;
    asm("mov.u32 %0, %%laneid;" : "=r"(id));
    return id;
}

__device__ unsigned place() { return threadIdx.x % WARP; }

__device__ bool pair_agrees(bool vote)
{
    auto votes = __ballot_sync(__activemask(), vote); //! warning wave-ballot-variable: gives votes a mask of 64 lanes
    return (votes >> (place() & ~1) & 3) == 3;
}

__device__ unsigned copied(bool vote)
{
    const auto votes = __ballot_sync(~0ull, vote); //! warning wave-ballot-variable
    unsigned kept = votes; //! warning wave-ballot-variable: kept has 32 bits
    return kept;
}

__device__ int counted(bool vote)
{
    auto votes = __ballot_sync(~0ull, vote);
    return __popcll(votes);
}

__device__ int total(int v, unsigned members, int width = warpSize)
{
    for (int hop = warpSize / 2; hop; hop /= 2)
        v += __shfl_down_sync(0xffffffff, v, hop); //! warning wave-intrinsic-mask
    v += __shfl_sync(members | 1, v, 0, width); //! warning wave-intrinsic-mask
    return LARGER(v, __shfl_up(v, 1)) + SWAP(v);
}

__global__ void tickets(unsigned *next, int *out)
{
    unsigned lane;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    unsigned first = lane == 0 ? atomicAdd(next, warpSize) : 0;
    int sum = __shfl_sync(~0ull, first, 0) + 2 * hardware_lane();
    asm volatile("shfl.sync.up.b32 %0, %0, 1, 0, 0xffffffff;" : "+r"(sum)); //! error wave-shuffle-mask
    if (__any(sum) && !__all(sum > 1) && __any_sync(~0ull, sum))
        out[threadIdx.x / warpSize] = sum;
}

// This one was written for 64 lanes.
__device__ int own_half(bool vote)
{
    auto votes = __ballot_sync(~0ull, vote);
    return __popc(votes >> (threadIdx.x % warpSize & 32));
}
