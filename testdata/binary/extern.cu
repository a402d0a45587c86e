// The source of extern.fatbin, which is compiled with -rdc=true.
extern __device__ float elsewhere(float);

extern "C" __global__ void call(float *data)
{
    *data = elsewhere(*data);
}
