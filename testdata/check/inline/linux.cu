//! flags: -arch=sm_80 -D_WIN32=1 -U_WIN32
#if defined(_MSC_VER) || !defined(__GNUC__) || LONG_MAX == INT_MAX
__device__ void wrong_macros() { asm("not.an.instruction;"); }
#endif

__global__ void plain(long a, ulong b)
{
    asm volatile("// %0 %1 %2" :: "l"(a), "l"(b), "l"(1L));
    asm volatile("nanosleep.u32 %0;" :: "r"(a)); //! error asm-operand-type
}
