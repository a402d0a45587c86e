#pragma once
#include <cstdint>
#include "absent.h"
#define TEXT(x) #x
#define JOIN(a, ...) a##__VA_ARGS__
#define LOAD(type, to, ...) asm volatile("ld.global." TEXT(type) " %0, [%1];" : "=r"(to) : __VA_ARGS__)
namespace n {
struct Pair { uint32_t low, high[2]; };
template <int N, typename T = float> __device__ T f(Pair &p, const T *in, bool on) {
    constexpr int shift = (1 << 3) + sizeof(long) % 5;
    auto lane = threadIdx.x & 0x1f;
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800 || !__has_include(<x>)
    LOAD(u32, p.JOIN(lo, w), "l"(in + 1));
#elif 'a' ? 0 : 1
    asm(R"(bar.sync %0;)" :: "n"(N) : "memory");
#endif
    if constexpr (N > 1)
        asm("{ .reg .pred p; setp.ne.b32 p, %1, 0;\n\t@p mov.u32 %0, %%laneid; }" // ptx-tidy: ignore
            : "+r"(p.high[0]) : "r"((int)on), "n"(shift));
    return __shfl_sync(0xffffffff, static_cast<T>(*in), lane);
}
}
