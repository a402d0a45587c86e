//! flags: --target=site.ini
__global__ void kernel(unsigned *cell)
{
    unsigned v = *cell;
#if SITE == 2 && __CUDA_ARCH__ == 800 && defined(__gfx936__) && !defined(__AMDGCN__)
    asm("prmt.b32 %0, %0, 0, 0x4441;" : "+r"(v));
    asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(v));
    asm("lop3.b32 %0, %0, 1, 2, 0xb8;" : "+r"(v)); //! error refused-instruction: refused by our DTK
    asm("brev.b32 %0, %0;" : "+r"(v)); //! note unconfirmed-instruction: our DTK takes brev or bar.warp
    asm volatile("redux.sync.add.u32 %0, %0, -1;" : "+r"(v)); //! warning wave-fixed-layout
    asm volatile("shfl.sync.down.b32 %0, %0, 1, 31, 0xffffffff;" : "+r"(v)); //! warning wave-shuffle-mask
    asm volatile("bar.warp.sync 0xffffffff;"); //! error wave-member-mask: on dtk-site, but
#endif
    *cell = v;
}

void launch(unsigned *cell)
{
    kernel<<<1, 512>>>(cell);
    kernel<<<1, 513>>>(cell); //! warning wave-launch-bounds: at most 512
}
