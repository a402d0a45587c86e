//! flags: --target=sm_80
// A statement that needs sm_90 is an error only where a kernel is certain to have it.
#define NEWER asm volatile("griddepcontrol.wait;" ::: "memory")

struct Base {
    __device__ void run() { NEWER; } //! error needs-target
    __device__ void idle() { NEWER; }
};
template <int N> struct Pipe : Base {
    __device__ Pipe(int) { NEWER; } //! error needs-target
    __device__ void step();
    __device__ void operator+=(int) { NEWER; } //! error needs-target
    template <class F> __device__ void each(F f) { f(N); }
};
template <int M> __device__ void Pipe<M>::step()
{
    if (M == 1)
        NEWER;
    else
        NEWER; //! error needs-target
}
__device__ void overloaded(float) { NEWER; }
__device__ void overloaded(int) { NEWER; } //! error needs-target
__device__ void by_flag(bool flag) { if (flag) NEWER; }
template <int> __device__ void by_default(bool flag = true) { if (flag) NEWER; } //! error needs-target
template <int N> __device__ void by_local(int limit)
{
    int fixed = N, changed = 0, aliased = 0, captured = 0;
    for (int i = 0; i < limit; i++) {
        if (fixed == 2)
            NEWER; //! error needs-target
        changed++;
    }
    struct { int &value; } alias{aliased};
    alias.value = 1;
    library::run([&] { captured = 1; });
    if (!changed && N > 1) NEWER;
    if (!aliased) NEWER;
    if (!captured) NEWER;
}
__device__ void by_thread(int lane) { if (lane == 0) NEWER; } //! error needs-target
template <int N> __device__ void leaves() { if constexpr (N > 1) return; NEWER; }
template <int N> __device__ void loops() { for (int i = 0; i < N; i++) NEWER; }
template <int N> __device__ void selects()
{
    switch (N) {
    case 1: NEWER; break;
    case 2: NEWER; break; //! error needs-target
    default: NEWER;
    }
}
__device__ void stops() { __builtin_unreachable(); }
template <class T> __device__ void in_doubt() { if constexpr (T::value) NEWER; }
template <class T> __device__ void ambiguous(T *) { NEWER; }
template <class T> __device__ void ambiguous(T) { NEWER; }
template <class T> __device__ void dead(T &pipe)
{
    if (threadIdx.x * 0)
        NEWER;
    stops();
    pipe.idle();
}

__global__ void kernel(int *p)
{
    Pipe<2> pipe(*p);
    pipe.run();
    pipe.step();
    pipe += 1;
    pipe.each([&](auto) { NEWER; }); //! error needs-target
    auto unused = [&] { NEWER; };
    overloaded(*p);
    by_flag(false);
    by_default<0>();
    by_local<2>(*p);
    by_thread(threadIdx.x % 32);
    leaves<2>();
    loops<0>();
    selects<2>();
    in_doubt<library::trait>();
    ambiguous(library::make());
    (void)sizeof(by_flag(true), 0);
    dead(pipe);
}

template <int N> __global__ void launched(int *p) { if constexpr (N == 1) NEWER; else NEWER; } //! error needs-target
template <int N> __global__ void named() { NEWER; } //! error needs-target
template <int N> __global__ void instantiated(float) { NEWER; } //! error needs-target
template <int N> __global__ void never() { NEWER; }
template __global__ void instantiated<1>(float);
template <int N> void launch(int *p)
{
    launched<N><<<1, 32>>>(p);
    auto pointer = &named<N>;
    if constexpr (N > 1)
        never<N><<<1, 32>>>();
}
void host(int *p) { launch<1>(p); }

template <int N> __global__ void namesake(int *p) { NEWER; } //! error needs-target
void namesake(int *p) { cudaLaunchKernelEx(nullptr, namesake<1>, p); }
