//! flags: --target=sm_75,sm_80,sm_90 --disable=correctness
__device__ inline unsigned warp_max(unsigned v)
{
    asm volatile("redux.sync.max.u32 %0, %0, -1;" : "+r"(v)); //! error needs-target: sm_75
    return v;
}

__device__ inline unsigned peak(const unsigned *p) { return warp_max(p[threadIdx.x]); }

__device__ inline void never_called() { asm volatile("griddepcontrol.wait;" ::: "memory"); }

__device__ inline void guard_too_low()
{
#if __CUDA_ARCH__ >= 800
    asm volatile("barrier.cluster.arrive;" ::: "memory"); //! warning needs-target: sm_80
#endif
}

template <int N> __device__ void never_instantiated(int &v)
{
    asm("dp2a.s32.s32 %0, %0, %0, %0;" : "+r"(v)); //! error unknown-instruction
}

struct Turing {};
struct Hopper {};
__device__ inline void drain(Hopper) { asm volatile("fence.proxy.async;" ::: "memory"); }
__device__ inline void drain(Turing) { asm volatile("membar.cta;" ::: "memory"); }

constexpr bool IS_HOPPER = __CUDA_ARCH__ >= 900;

__global__ void kernel(unsigned *p)
{
    p[0] = peak(p);
    drain(Turing{});
    if (IS_HOPPER)
        never_called();
    if (p[1] > threadIdx.x)
        asm volatile("cp.async.wait_all;" ::: "memory"); //! error needs-target
    NV_IF_TARGET(NV_PROVIDES_SM_90, (asm volatile("barrier.cluster.wait;" ::: "memory");))
#if __CUDA_ARCH__ >= 900
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); //! error needs-target: sm_90a
#endif
}
