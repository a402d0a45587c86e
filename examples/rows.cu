// For rows of 32 cells: the sum of the cells after each one, and the count of positive cells.
// Written for NVIDIA, where a row is a warp. docs/dcu.md ports it to rows-ported.cu.

__device__ int row_prefix(int sum)
{
    for (int hop = 1; hop < 32; hop *= 2)
        asm volatile("{ .reg .pred inside; .reg .b32 left;"
                     "  shfl.sync.up.b32 left|inside, %0, %1, 0, 0xffffffff;"
                     "  @inside add.s32 %0, %0, left; }"
                     : "+r"(sum) : "r"(hop));
    return sum;
}

__global__ void rows(const int *cells, int *rests, int *positives)
{
    int cell = cells[threadIdx.x];
    int lane = threadIdx.x % 32;
    int prefix = row_prefix(cell);
    rests[threadIdx.x] = __shfl_sync(0xffffffff, prefix, 31) - prefix;
    unsigned positive = __ballot_sync(0xffffffff, cell > 0);
    if (lane == 0)
        positives[threadIdx.x / 32] = __popc(positive);
}

void sixteen_rows(const int *cells, int *rests, int *positives)
{
    rows<<<1, 512>>>(cells, rests, positives);
}
