//! flags: --target=sm_80
// The toolkit's functions count as their instructions. All of this compiles for sm_100a.
#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/ptx>
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline.h>
namespace ptx = cuda::ptx;
namespace cg = cooperative_groups;
namespace cde = cuda::device::experimental;
using Barrier = cuda::barrier<cuda::thread_scope_block>;

__global__ void older(uint64_t *b, unsigned *p, float *f)
{
    ptx::mbarrier_init(b, 32);
    uint64_t state = ptx::mbarrier_arrive(b);
    p[0] = ptx::mbarrier_test_wait(b, state) + ptx::mbarrier_test_wait_parity(b, 0);
    p[1] = ptx::mbarrier_arrive_no_complete(b, 1) + __mbarrier_try_wait(b, state, 10);
    ptx::cp_async_mbarrier_arrive(b);
    ptx::fence(ptx::sem_sc, ptx::scope_gpu);
    ptx::fence_proxy_alias();
    p[2] = __reduce_add_sync(~0U, p[2]) + __match_any_sync(~0U, p[3]) + ptx::get_sreg_laneid();
    atomicAdd(f, 1.0F);
    __nanosleep(10);
}

__global__ void runtime(unsigned *p, float2 *f)
{
    cudaGridDependencySynchronize(); //! error needs-target: cudaGridDependencySynchronize needs sm_90
    cudaTriggerProgrammaticLaunchCompletion(); //! error needs-target
    __threadfence_cluster(); //! error needs-target
    p[0] = __clusterRelativeBlockRank(); //! error needs-target
    atomicAdd(f, f[1]); //! error needs-target
    f[2] = __ffma2_rz(f[3], f[4], f[5]); //! error needs-target: __ffma2_rz needs sm_100
    auto cluster = cg::this_cluster();
    cluster.sync(); //! error needs-target
}

__global__ void barriers(uint64_t *b, unsigned *p, Barrier *c)
{
    ptx::mbarrier_init(b, 32);
    ptx::mbarrier_arrive(b, 2); //! error needs-target
    ptx::mbarrier_arrive(ptx::sem_release, ptx::scope_cta, ptx::space_shared, b); //! error needs-target
    ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, b, 16); //! error needs-target
    while (!ptx::mbarrier_try_wait_parity(b, 0)) {} //! error needs-target
    while (!ptx::mbarrier_try_wait_parity(ptx::sem_acquire, ptx::scope_cluster, b, 0)) {} //! error needs-target
    ptx::fence(ptx::sem_sc, ptx::scope_cluster); //! error needs-target
    ptx::fence_mbarrier_init(ptx::sem_release, ptx::scope_cluster); //! error needs-target
    ptx::barrier_cluster_arrive(); //! error needs-target
    ptx::st_async(p, 1U, b); //! error needs-target
    p[0] = ptx::get_sreg_cluster_nctaid_y(); //! error needs-target
    c->wait(cuda::device::barrier_arrive_tx(*c, 1, 16)); //! error needs-target
}

__global__ void copies(uint64_t *b, int *p, int *q, const CUtensorMap *map, Barrier *c)
{
    int at[2] = {};
    ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, p, q, 16, b); //! error needs-target
    ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, p, q, 16); //! error needs-target
    ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, p, map, at, b); //! error needs-target
    ptx::cp_async_bulk_tensor(ptx::space_global, ptx::space_shared, map, at, p); //! error needs-target
    ptx::cp_reduce_async_bulk(ptx::space_global, ptx::space_shared, ptx::op_add, p, q, 16); //! error needs-target
    ptx::cp_async_bulk_commit_group(); //! error needs-target
    ptx::cp_async_bulk_wait_group(ptx::n32_t<0>{}); //! error needs-target
    cde::cp_async_bulk_tensor_2d_global_to_shared(p, map, 0, 0, *c); //! error needs-target
    cde::cp_async_bulk_wait_group_read<0>(); //! error needs-target
    ptx::tensormap_replace_global_address(ptx::space_global, p, q); //! error needs-target: sm_90a
}

__global__ void tensor_memory(uint32_t *p, uint64_t *b)
{
    using namespace cuda::ptx;
    uint32_t row[2];
    tcgen05_alloc(cta_group_1, p, 32); //! error needs-target
    tcgen05_ld_16x64b(row, *p); //! error needs-target: tcgen05_ld_16x64b needs
    tcgen05_commit(cta_group_1, b); //! error needs-target
    tcgen05_dealloc(cta_group_1, *p, 32); //! error needs-target
}

template <bool Bulk> __device__ void publish()
{
    if constexpr (Bulk)
        ptx::fence_proxy_async(); //! error needs-target
    else
        ptx::fence_proxy_async(ptx::space_global);
}
__device__ void uncalled() { cudaGridDependencySynchronize(); }

__global__ void guarded()
{
    publish<true>();
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
#endif
    NV_IF_TARGET(NV_PROVIDES_SM_90, (publish<false>();))
}

// As in a copy of libcu++ whose headers are read.
extern "C" __device__ void __cuda_ptx_pause_is_not_supported_before_SM_90__();
template <class = void> __device__ void pause_thread()
{
#if __CUDA_ARCH__ < 900
    __cuda_ptx_pause_is_not_supported_before_SM_90__();
#endif
}
__global__ void own_copy() { pause_thread(); } //! error needs-target: does not have pause_thread
