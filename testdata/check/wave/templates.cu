//! flags: --target=dcu-wave64 --disable=unconfirmed-instruction
#define FULL 0xffffffff

__global__ void operands(unsigned *cell, unsigned members)
{
    const unsigned control = (32 - 8) << 8 | 31;
    unsigned v = cell[threadIdx.x];
    asm volatile("shfl.sync.up.b32 %0, %0, 1, 0, 0xffffffff;" : "+r"(v)); //! error wave-shuffle-mask
    asm volatile("shfl.sync.up.b32 %0, %0, 1, 0, %1;" : "+r"(v) : "r"(FULL)); //! error wave-mask-register
    asm volatile("shfl.sync.up.b32 %0, %0, 1, 0, %1;" : "+r"(v) : "r"(members)); //! error wave-mask-register
    asm volatile("shfl.sync.up.b32 %0, %0, 1, 0, %1;" : "+r"(v) : "l"(~0ull));
    asm volatile("bar.warp.sync %0;" :: "n"(FULL)); //! error wave-member-mask
    asm volatile("bar.warp.sync %0;" :: "n"(-1));
    asm volatile("shfl.sync.idx.b32 %0, %0, 0, %1, -1;" : "+r"(v) : "r"(control)); //! warning wave-shuffle-segment
    asm volatile("shfl.idx.b32 %0, %0, 0, 31;" : "+r"(v)); //! warning wave-shuffle-clamp
    asm volatile("bar.sync 1, %0;" :: "n"(96)); //! warning wave-barrier-count
    asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(v)); //! warning wave-fixed-layout
    asm volatile("setmaxnreg.inc.sync.aligned.u32 232;"); //! warning wave-fixed-layout
#if __CUDA_ARCH__ >= 800 || !defined(__AMDGCN__)
    asm volatile("bar.warp.sync 0xffffffff;");
#endif
    cell[threadIdx.x] = v;
}
