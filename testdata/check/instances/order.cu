//! flags: --target=sm_90a
// The rules about a whole kernel know in which order its wrappers run, outside loops.
#include <cuda/barrier>
#include <cuda/ptx>
#include <cuda_pipeline.h>
__device__ void copy(unsigned to, const void *from) { asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" :: "r"(to), "l"(from) : "memory"); }
__device__ void commit() { asm volatile("cp.async.commit_group;" ::: "memory"); }
__device__ void wait() { asm volatile("cp.async.wait_group 0;" ::: "memory"); }

__global__ void swapped(unsigned to, float *p)
{
    copy(to, p); //! warning missing-wait
    wait();
    commit();
    *p = sinf(*p);
}

__global__ void pipelined(unsigned to, const float *p, int n)
{
    copy(to, p);
    for (int i = 0; i < n; i++) {
        wait();
        commit();
        copy(to, p);
    }
    copy(to, p); //! warning missing-wait
    __pipeline_commit();
}

__device__ void add(unsigned &a) { asm volatile("add.u32 %0, %0, 1;" : "+r"(a)); }
__device__ void add_out(unsigned &a) { asm volatile("add.cc.u32 %0, %0, 1;" : "+r"(a)); }
__device__ void add_through(unsigned &a) { asm volatile("addc.cc.u32 %0, %0, 1;" : "+r"(a)); }
__global__ void unstarted(unsigned *p)
{
    add(p[0]);
    for (int i = 1; i < 4; i++)
        add_through(p[i]); //! warning missing-carry
    add_out(p[4]);
}
__global__ void started_below(unsigned *p)
{
    for (int i = 0; i < 4; i++)
        if (i)
            add_through(p[i]);
        else
            add_out(p[i]);
}

__device__ void fill(int *tile) { tile[threadIdx.x] = 1; }
__device__ void fill_and_fence(int *tile) { fill(tile); cuda::ptx::fence_proxy_async(); }
__device__ void send(int *out, const int *tile)
{
    cuda::ptx::cp_async_bulk(cuda::ptx::space_global, cuda::ptx::space_shared, out, tile, 128);
    cuda::ptx::cp_async_bulk_commit_group();
    cuda::ptx::cp_async_bulk_wait_group(cuda::ptx::n32_t<0>());
}
__global__ void stores(int *out)
{
    __shared__ int fenced[32], unfenced[32];
    fill_and_fence(fenced);
    send(out, fenced);
    fill(unfenced);
    send(out, unfenced); //! warning missing-proxy-fence
}

__global__ void barriers()
{
    __shared__ cuda::barrier<cuda::thread_scope_block> ready, forgotten;
    init(&ready, 32);
    ready.arrive_and_wait();
    forgotten.arrive_and_wait(); //! warning missing-mbarrier-init
}
