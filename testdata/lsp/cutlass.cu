// For `make bench-lsp`: a source whose headers take a compiler many seconds.
#include <cute/tensor.hpp>
#include <cutlass/gemm/collective/collective_builder.hpp>
#include <cutlass/gemm/device/gemm.h>
#include <cutlass/gemm/device/gemm_universal_adapter.h>

__global__ void add_lane(unsigned *values)
{
    unsigned lane;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    values[threadIdx.x] += lane;
}
