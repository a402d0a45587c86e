//! flags: -arch=sm_80 -U_WIN32 -D_WIN32
#include <cstdint>
#include <type_traits>

#if !defined(_MSC_VER) || !defined(_WIN64) || defined(__GNUC__) || defined(__LP64__) || LONG_MAX != INT_MAX
__device__ void wrong_macros() { asm("not.an.instruction;"); }
#endif

__global__ void plain(long a, unsigned long b, ulong c, long long d, size_t e, unsigned __int64 f, long2 g)
{
    asm volatile("// %0 %1 %2 %3 %4" :: "r"(a), "r"(b), "r"(c), "r"(1L), "r"(g.x));
    asm volatile("// %0 %1 %2 %3 %4" :: "l"(d), "l"(e), "l"(f), "l"(1LL), "l"(0x100000000L));
    asm volatile("prefetch.L2 [%0];" :: "l"(a)); //! error asm-operand-type
    asm volatile("prefetch.L2 [%0];" :: "l"(c)); //! error asm-operand-type
    asm volatile("prefetch.L2 [%0];" :: "l"(1UL)); //! error asm-operand-type
    asm volatile("nanosleep.u32 %0;" :: "r"(f)); //! error asm-operand-type
}

template <int Bytes> __device__ void copy(unsigned to, const void *from)
{
    asm volatile("cp.async.cg.shared.global [%0], [%1], %2;" :: "r"(to), "l"(from), "n"(Bytes)); //! error operand-value: 8
}

template <class A, class B> constexpr int if_same = std::is_same_v<A, B> ? 16 : 1;

__global__ void instances(unsigned to, const void *from)
{
    copy<4 * sizeof(long)>(to, from);
    copy<2 * sizeof(int64_t)>(to, from);
    copy<2 * sizeof(1L)>(to, from);
    copy<if_same<int64_t, long long>>(to, from);
    copy<if_same<size_t, unsigned long long>>(to, from);
    copy<if_same<decltype(1 + 1L), long>>(to, from);
    copy<std::is_same_v<int, long> ? 2 : 16>(to, from);
    copy<std::is_unsigned_v<ulong> ? 16 : 3>(to, from);
}
