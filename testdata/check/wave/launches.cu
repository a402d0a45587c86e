//! flags: --target=dcu-wave64
__global__ void plain(int *cell) { *cell = 0; }
template <int N> __global__ void tiled(int *cell) { *cell = N; }
__global__ void called(int *cell) { *cell = 0; }
__global__ void __launch_bounds__(1024) bounded(int *cell) { *cell = 0; }
__launch_bounds__(512) __global__ void declared(int *cell);
__global__ void declared(int *cell) { *cell = 0; }

void launch(int *cell, int given)
{
    int threads = 512;
    dim3 tile(32, 32);
    int chosen = 1024;
    if (given)
        chosen = 64;
    plain<<<1, threads>>>(cell); //! warning wave-launch-bounds: 512 threads
    tiled<4><<<dim3(2, 2), tile, 0, 0>>>(cell); //! warning wave-launch-bounds: 1024 threads
    hipLaunchKernelGGL(called, dim3(1), dim3(16, 20), 0, 0, cell); //! warning wave-launch-bounds: 320 threads
    plain<<<1024, 256>>>(cell);
    plain<<<1, given>>>(cell);
    plain<<<1, chosen>>>(cell);
    bounded<<<1, 1024>>>(cell);
    declared<<<1, 512>>>(cell);
}
