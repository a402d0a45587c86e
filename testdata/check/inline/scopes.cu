//! flags: --target=sm_80 --disable=correctness
__device__ __forceinline__ int triple(int v)
{
    asm(".reg .s32 twice; add.s32 twice, %0, %0; add.s32 %0, twice, %0;" : "+r"(v)); //! error duplicate-name
    return v;
}

__device__ __noinline__ int negate(int v)
{
    asm(".reg .s32 minus; neg.s32 minus, %0; mov.s32 %0, minus;" : "+r"(v));
    return v;
}

__global__ void inlined(int *p)
{
    p[0] = triple(p[1]) ^ triple(p[2]) ^ negate(p[3]) ^ negate(p[4]);
}

__global__ void unrolled(int *p)
{
#pragma unroll
    for (int i = 0; i < 4; i++)
        asm volatile("bra over; not.b32 %0, %0; over:" : "+r"(p[i])); //! error duplicate-name: unrolled
}

__global__ void unrolled_by_16(int *p)
{
#pragma unroll 16
    for (int i = 0; i < 32; i++)
        asm volatile("bra over; not.b32 %0, %0; over:" : "+r"(p[i])); //! error duplicate-name: unrolled
}

__global__ void neighbours(unsigned *p)
{
    asm volatile(".reg .u32 t; shl.b32 t, %0, 1; add.u32 %0, %0, t;" : "+r"(p[0]));
    asm volatile(".reg .u32 t; shr.u32 t, %0, 1; xor.b32 %0, %0, t;" : "+r"(p[1])); //! error duplicate-name
}

template <bool Up> __device__ void alternatives(unsigned &v)
{
    if constexpr (Up)
        asm(".reg .u32 u; shl.b32 u, %0, 1; mov.u32 %0, u;" : "+r"(v));
    else
        asm(".reg .u32 u; shr.u32 u, %0, 1; mov.u32 %0, u;" : "+r"(v));
}

__global__ void names(unsigned *p, float *f, float gain)
{
    asm volatile("{ .reg .pred big;");
    asm volatile("setp.gt.u32 big, %0, 99;" : : "r"(p[0]));
    asm volatile("}");
    asm volatile("@big mov.u32 %0, 99;" : "+r"(p[0])); //! error undeclared-name: { } block
    asm("mul.f32 %0, %0, gain;" : "+f"(f[0])); //! error undeclared-name
    asm("mov.u32 %0, %%r1;" : "=r"(p[1])); //! warning undeclared-name
}

__global__ void unclosed(unsigned *p)
{
    asm("{ .reg .u32 t; not.b32 t, %0; mov.u32 %0, t;" : "+r"(p[0])); //! error asm-braces
}
