__device__ int flag;
struct Base { int &n; __device__ void f(int) { cudaGridDependencySynchronize(); } };
struct Pipe : Base {
    union { int turn; char byte; };
    using Base::f;
    __device__ Pipe(int &n) : Base{n}, turn(0) {}
    __device__ ~Pipe() { __pipeline_commit(); }
    __device__ void f(float *p) { __pipeline_memcpy_async(p, p, 4); p[turn++] = 0; }
    friend __device__ Pipe &operator+(Pipe &a, int b) { a.n = b; return a; }
};
template <class F> __device__ int call(F f, int n) { switch (n) { case 1: return f(); default: for (;;) {} } }
__global__ void k(int n, unsigned *out) {
    __shared__ float tile[32];
    __shared__ cuda::barrier<cuda::thread_scope_block> bar;
    Pipe pipe(n);
    auto [a, b] = int2{n, flag};
    for (int i = 0; i < 4; i++) { if (i == 3) (pipe + a).f(tile); else if (b) continue; pipe.f(i); }
    do { bar.arrive_and_wait(); } while (call([&] { return --n; }, 1));
    cuda::ptx::cp_async_bulk(cuda::ptx::space_global, cuda::ptx::space_shared, out, tile, 128);
    cuda::ptx::tcgen05_ld_32x32b(out, 0);
    asm("addc.u32 %0, %0, 1;" : "+r"(*out));
}
