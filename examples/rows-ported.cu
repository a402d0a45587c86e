// rows.cu for warps of 32 or 64 lanes. A row stays 32 cells, so a warp of 64 works on two.

#ifdef __AMDGCN__
#define ALL_LANES (~0ull)
#else
#define ALL_LANES 0xffffffffu
#endif

__device__ int row_prefix(int sum, int place)
{
    for (int hop = 1; hop < 32; hop *= 2) {
        int left = __shfl_up_sync(ALL_LANES, sum, hop, 32);
        if (place >= hop)
            sum += left;
    }
    return sum;
}

__device__ unsigned row_ballot(bool vote)
{
    unsigned long long warp = __ballot_sync(ALL_LANES, vote);
    return warp >> (threadIdx.x % warpSize & 32);
}

__global__ void __launch_bounds__(512) rows(const int *cells, int *rests, int *positives)
{
    int cell = cells[threadIdx.x];
    int place = threadIdx.x % 32;
    int prefix = row_prefix(cell, place);
    rests[threadIdx.x] = __shfl_sync(ALL_LANES, prefix, 31, 32) - prefix;
    unsigned positive = row_ballot(cell > 0);
    if (place == 0)
        positives[threadIdx.x / 32] = __popc(positive);
}

void sixteen_rows(const int *cells, int *rests, int *positives)
{
    rows<<<1, 512>>>(cells, rests, positives);
}
