//! flags: --target=sm_80
// 注释（和字符串）里的全角字符没有问题；
__device__ void _syncwarp() {}

__global__ void kernel(int *p)
{
    _syncthreads(); //! error unknown-intrinsic: __syncthreads
    __syncthread(); //! error unknown-intrinsic: __syncthreads
    p[0] = __shfl_donw_sync(~0u, p[0], 1); //! error unknown-intrinsic: __shfl_down_sync
    atomicadd(p, 1); //! error unknown-intrinsic: atomicAdd
    __syncthreads（）； //! error invalid-character
    _syncwarp();
    p[1] = __syncthreads_or(p[1]) + __shfl_xor_sync(~0u, p[1], 1) + sizeof("；");
    cudaDeviceSynchronize(); //! error device-synchronize
}

__host__ __device__ inline void wait_on_host()
{
#ifndef __CUDA_ARCH__
    cudaDeviceSynchronize();
#endif
}

void run(int *p)
{
    kernel<<<1, 32>>>(p);
    cudaDeviceSynchronize();
}
