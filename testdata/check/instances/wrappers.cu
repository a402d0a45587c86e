//! flags: --target=sm_90a
// What only the calls show: operands, pointers, and the rules about a whole kernel.
#include <cuda/ptx>
#include <cuda_pipeline.h>
template <int Bytes> __device__ void copy(unsigned to, const void *from)
{
    asm volatile("cp.async.cg.shared.global [%0], [%1], %2;" ::"r"(to), "l"(from), "n"(Bytes) : "memory"); //! error operand-value
}
template <class T> __device__ void copy_one(unsigned to, const T *from) { copy<sizeof(T)>(to, from); }
__device__ void commit() { asm volatile("cp.async.commit_group;" ::: "memory"); }
template <int N> __device__ void wait() { asm volatile("cp.async.wait_group %0;" ::"n"(N) : "memory"); }

__global__ void sizes(unsigned to, const float2 *narrow, const float4 *wide)
{
    copy_one(to, wide);
    copy_one(to, narrow);
    commit();
    wait<0>();
}

__global__ void uncommitted(unsigned to, const float4 *from)
{
    copy<16>(to, from); //! warning missing-wait
    wait<0>();
}

__global__ void with_intrinsics(unsigned to, const float4 *from)
{
    copy<16>(to, from);
    __pipeline_commit();
    __pipeline_wait_prior(0);
}

__global__ void intrinsic_uncommitted(const float4 *from)
{
    __shared__ float4 tile[32];
    __pipeline_memcpy_async(tile, from, 16); //! warning missing-wait
    wait<0>();
}

__device__ void elsewhere();
__global__ void with_unseen_call(unsigned to, const float4 *from)
{
    copy<16>(to, from);
    elsewhere();
}

template <class T> __device__ T load(const T *p)
{
    T value;
    asm volatile("ld.shared.b32 %0, [%1];" //! warning wrong-address-space
                 : "=r"(value) //! error asm-operand-type
                 : "l"(p) : "memory");
    return value;
}

__global__ void pointers(int *out, const short *in)
{
    __shared__ int tile[32];
    out[0] = load(tile + threadIdx.x) + load(in);
}

__device__ unsigned offset_of(const void *p) { return __cvta_generic_to_shared(p); }
__device__ void arrive(uint64_t &barrier)
{
    asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(offset_of(&barrier)) : "memory");
}

__global__ void barriers()
{
    __shared__ uint64_t ready, forgotten;
    cuda::ptx::mbarrier_init(&ready, 32);
    arrive(ready);
    arrive(forgotten); //! warning missing-mbarrier-init
}

__global__ void unfenced(int *out)
{
    __shared__ int tile[32];
    tile[threadIdx.x] = 1;
    __syncthreads();
    cuda::ptx::cp_async_bulk(cuda::ptx::space_global, cuda::ptx::space_shared, out, tile, 128); //! warning missing-proxy-fence
    cuda::ptx::cp_async_bulk_commit_group();
    cuda::ptx::cp_async_bulk_wait_group_read(cuda::ptx::n32_t<0>());
}

__device__ void add(unsigned &a, unsigned b) { asm volatile("add.u32 %0, %0, %1;" : "+r"(a) : "r"(b)); }
__device__ void add_carry(unsigned &a, unsigned b) { asm volatile("addc.u32 %0, %0, %1;" : "+r"(a) : "r"(b)); }
__global__ void carries(unsigned *p)
{
    add(p[0], p[2]);
    add_carry(p[1], p[3]); //! warning missing-carry
}

template <bool Up> struct Rounding { static constexpr char text[] = ".rp"; };
template <> struct Rounding<false> { static constexpr char text[] = ".rq"; };
template <bool Up> __device__ void round(float &a)
{
    asm("add%1.f32 %0, %0, %0;" : "+f"(a) : "C"(Rounding<Up>::text)); //! error unknown-modifier
}
__global__ void texts(float *p) { round<true>(p[0]); round<false>(p[1]); }
