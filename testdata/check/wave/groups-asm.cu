//! flags: --target=dcu-wave64
// The C++ must follow where only the inline PTX shows that the file is written for 32 lanes.
__device__ int total(int v, int control)
{
    for (int hop = warpSize / 2; hop; hop /= 2) //! warning wave-assumed-size: the inline PTX of this file
        asm volatile("{ .reg .b32 t; shfl.sync.down.b32 t, %0, %1, 31, -1; add.s32 %0, %0, t; }" : "+r"(v) : "r"(hop)); //! warning wave-shuffle-clamp
    // With c unknown, a wider mask alone would go to 64 lanes.
    asm volatile("shfl.sync.idx.b32 %0, %0, 0, %1, 0xffffffff;" : "+r"(v) : "r"(control)); //! error wave-shuffle-mask
    return v;
}
