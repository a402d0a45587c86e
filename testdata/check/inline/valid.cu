//! flags: --target=sm_80 -v --disable=correctness
// nvcc compiles all of this.
#define LETTER_32 "r"
#define TEXT_(x) #x
#define TEXT(x) TEXT_(x)
#define LOAD(bits, v, p) asm volatile("ld.global.b" TEXT(bits) " %0, [%1];" : "=" LETTER_##bits(v) : "l"(p))
#define PAIR(...) "r"((__VA_ARGS__)[0]), "r"((__VA_ARGS__)[1])
#define NEVER_USED(x) asm("half an instruction " x)

const char *sample = R"x(asm("broken %9" : "=z"(v));)x";
extern "C" int host_entry(int) asm("host_entry_v2");
inline unsigned swap_on_host(unsigned v) { asm("bswap %0" : "+r"(v)); return v; }
void mark_on_host() { asm volatile(".globl marker; marker: nop"); }

__device__ unsigned visits;
enum Mode { FAST = 3 };

__device__ __forceinline__ void start() { asm volatile("{ .reg .u32 total; mov.u32 total, 0;"); }
__device__ __forceinline__ void add(unsigned v) { asm volatile("add.u32 total, total, %0;" : : "r"(v)); }
__device__ __forceinline__ void finish(unsigned &v) { asm volatile("mov.u32 %0, total; }" : "=r"(v)); }

template <class T, int Count> __device__ void stage(unsigned slot, const T *from)
{
    asm volatile("cp.async.ca.shared.global [%0+%3], [%1], %2;"
                 : : "r"(slot), "l"(from), "n"(sizeof(T) * Count), "n"(-16 * Count) : "memory");
}

template <int Bits> __device__ void flip(unsigned &v)
{
    asm("not.b%1 %0, %0;" : "+r"(v) : "n"(Bits));
}

__global__ void kernel(unsigned *p, unsigned long long *q, float x, bool c)
{
    LOAD(32, p[0], p + 1);
    asm("mov.b64 %0, {%1, %2};" : "=l"(q[0]) : PAIR(p + 2));
    asm("mul" ".h" "i.u32" "%0,%" "1,%2;" : "=r"(p[0]) : "r"(p[1]) "r"(1'000));
    asm("add.u32 %0, %0, (17 %% 5) << 1;" : "+r"(p[3]));
    asm("xor.b%1 %0, %0, %2;" : "+r"(p[3]) : "n"(32), "r"(FAST));
    asm("add.f32 %0, %0, 0f3F800000;" : "+r"(p[4]));
    asm volatile("mov.u32 %0, %laneid;" : "=r"(p[5]));
    asm volatile("bra $over%=; add.u32 %0, %0, 1; $over%=:" : "+r"(p[5]));
    asm volatile("" : "+f"(x) : : "memory");
    asm volatile("red.global.add.u32 [visits], 1;" ::: "memory");
    { int x = c ? FAST : 0; asm volatile("st.s32 [%0], %1;"::"l"(p), "r"(x):"memory"); }
    asm(
#if defined(__CUDA_ARCH__) and __CUDA_ARCH__ >= 800
        "ld.global.L2::256B.u32 %0, [%1];"
#else
        "ld.global.u32 %0, [%1];"
#endif
        : "=r"(p[6]) : "l"(p));
#ifdef __HIP_DEVICE_COMPILE__
    asm("v_not_b32 %0, %0" : "+v"(p[0]));
#endif
    { enum { x = 3 }; asm("add.u32 %0, %0, %1;" : "+r"(p[6]) : "r"(x)); }
    { unsigned (x) = 3; asm("add.u32 %0, %0, %1;" : "+r"(p[6]) : "r"(x)); }
    asm("/* as in docs//ptx */ " "add.u32 %0, %0, 1;" : "+r"(p[6]));
    start();
    add(p[1]);
    finish(p[7]);
    stage<unsigned, 4>(p[8], p);
    flip<32>(p[9]);
}
