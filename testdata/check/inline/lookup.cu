//! flags: --target=sm_80
// A nearer declaration hides an outer one, whatever its form. nvcc takes all but the last kernel.
#define ADD(constraint, x) asm("add.u32 %0, %0, %1;" : "+r"(p[0]) : constraint(x))

constexpr float N = 1;

namespace unnamed {
namespace {
constexpr int N = 3;
typedef unsigned half;
}
__device__ void use(int *p, half h) { ADD("n", N); ADD("r", h); }
}

namespace versioned {
inline namespace v1 {
constexpr int N = 3;
}
__device__ void use(int *p) { ADD("n", N); ADD("n", v1::N); }
}

namespace outer {
namespace nested {
constexpr int N = 3;
}
__device__ void use(int *p) { using namespace nested; ADD("n", N); }
}

namespace qualified {
namespace nested {
constexpr int N = 3;
}
using namespace qualified::nested;
__device__ void use(int *p) { ADD("n", N); }
}

struct Cell {
    union { int N; float real; };
    unsigned long long low : 8;
    __device__ void use(int *p) { ADD("r", N); ADD("r", low + 1); }
};

__device__ void parameter(int *p, void (*N)(int)) { asm volatile("st.u64 [%0], %1;" : : "l"(p), "l"(N)); }

__global__ void locals(int *p, float v)
{
    { union { int v; float w; }; w = p[1]; ADD("r", v); }
    { int (*v)(int) = 0; asm volatile("st.u64 [%0], %1;" : : "l"(p), "l"(v)); }
    { enum half : unsigned { ONE }; half h = ONE; ADD("r", h); }
    [&]<int v>() { ADD("n", v); }.template operator()<3>();
}

__global__ void wrong(int *p, Cell cell)
{
    ADD("r", cell.real); //! error asm-operand-type: is a float
    ADD("n", N); //! error asm-operand-type: is a float
}
