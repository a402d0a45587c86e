//! flags: -v --disable=correctness
// With no target, each branch is checked for some target or macro that enables it.
#if __CUDA_ARCH__ >= 900 && defined(__CUDA_ARCH_FEAT_SM90_ALL)
#define HAS_WGMMA
#endif
#ifndef STAGES
#define STAGES 1
#endif

__global__ void kernel(unsigned *p)
{
    asm volatile("tcgen05.fence::before_thread_sync;" ::: "memory");
    asm volatile("shfl.bfly.b32 %0, %0, 1, 31;" : "+r"(p[0])); //! warning removed-instruction
#ifdef HAS_WGMMA
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
    asm volatile("wgmma.commit_group.sync.alined;" ::: "memory"); //! error unknown-modifier
#elif __CUDA_ARCH__ == 800
    asm volatile("barrier.cluster.wait;" ::: "memory"); //! error needs-target
#elif __CUDA_ARCH__ < 700
    asm volatile("vote.ballot.b32 %0, 1;" : "=r"(p[0]));
#endif
#ifdef USE_FAST_PATH
#if __CUDA_ARCH__ >= 1000
    asm("popc.b322 %0, %0;" : "+r"(p[0])); //! error unknown-modifier
#endif
#endif
#if STAGES > 2
    asm("brev.b322 %0, %0;" : "+r"(p[0])); //! error unknown-modifier
#endif
#if CUDART_VERSION < 11060
    cudaDeviceSynchronize();
    asm("neg.s322 %0, %0;" : "+r"(p[0])); //! warning unknown-modifier
#endif
#if __CUDACC_VER_MAJOR__ == 12 && __CUDA_ARCH__ >= 900
    asm("abs.s322 %0, %0;" : "+r"(p[0])); //! warning unknown-modifier
#endif
#if CUDART_VERSION > 99000
    asm("not.b32 %0, %0;" : "+r"(p[0])); //! note not-checked: enables this branch
#endif
#if __CUDA_ARCH__ >= 800
    asm("cnot.b32 %0, %0;" : "+r"(p[0]));
#elif __CUDA_ARCH__ >= 900
    asm("clz.b322 %0, %0;" : "+r"(p[0])); //! warning unknown-modifier
#elif __CUDA_ARCH__ >= 1000
    asm("bfind.u322 %0, %0;" : "+r"(p[0])); //! warning unknown-modifier
#endif
#if 1
#else
    asm("nonsense.b32;");
#endif
#if 0
    asm("nonsense.b32;");
#endif
}
