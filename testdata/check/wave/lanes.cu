//! flags: --target=dcu-wave64
#define WARP 32

__device__ float total(float v)
{
    for (int hop = 16; hop > 0; hop >>= 1) //! warning wave-assumed-size: from distance 16
        v += __shfl_down_sync(~0ull, v, hop);
    return v;
}

__device__ float named(float v)
{
    for (int hop = WARP / 2; hop; hop /= 2) //! warning wave-assumed-size
        v += __shfl_xor_sync(~0ull, v, hop);
    return v;
}

__device__ float unrolled(float v)
{
    v += __shfl_xor(v, 16); //! warning wave-assumed-size
    v += __shfl_xor(v, 8);
    v += __shfl_xor(v, 4);
    v += __shfl_xor(v, 2);
    return v + __shfl_xor(v, 1);
}

__device__ int transposed(int v)
{
    return __shfl_xor(__shfl_xor(v, 8), 16);
}

__device__ float completed(float v)
{
    for (int hop = 16; hop > 0; hop >>= 1)
        v += __shfl_xor_sync(~0ull, v, hop);
    return v + __shfl_xor_sync(~0ull, v, 32);
}

__global__ void scan(int *cell, int *sums)
{
    int id = threadIdx.x;
    int place = id & 31; //! warning wave-assumed-size
    int warp = id >> 5;
    int v = cell[id];
    for (int hop = 1; hop < 32; hop *= 2) { //! warning wave-assumed-size
        int left = __shfl_up_sync(~0ull, v, hop);
        v += place >= hop ? left : 0;
    }
    sums[warp] = __shfl_sync(~0ull, v, (place + 1) % 32); //! warning wave-assumed-size
}

__global__ void caller(float *cell)
{
    float v = completed(cell[threadIdx.x]);
    if (threadIdx.x % 32 == 0) //! warning wave-assumed-size: completed spans 64
        cell[threadIdx.x] = v;
}

// A place in a word of bits is no lane, and neither is one without a shuffle that spans the warp.
__global__ void bitmap(const unsigned *bits, int *cell)
{
    int bit = threadIdx.x % 32;
    cell[threadIdx.x] = __shfl_sync(~0ull, bits[threadIdx.x / 32] >> bit & 1, 0);
}

__global__ void groups(int *cell)
{
    int lane = threadIdx.x % 32;
    int v = cell[threadIdx.x];
    for (int hop = 16; hop > 0; hop /= 2)
        v += __shfl_down_sync(~0ull, v, hop, WARP);
    if (lane == 0)
        cell[threadIdx.x] = v;
}

constexpr int kWarpSize = 32, kWarps = 32;

__device__ int last(int v, int *sums)
{
    sums[kWarps - 1] = v;
    return __shfl_sync(~0ull, v, kWarpSize - 1); //! warning wave-assumed-size: kWarpSize is 32 lanes
}
