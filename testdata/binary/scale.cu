// The source of the other fatbins here. Its one fault is a store past the end of `tile`.
extern "C" __global__ void scale(float *data)
{
    __shared__ volatile float tile[32];
    tile[threadIdx.x] = data[threadIdx.x];
    tile[32] = 0;
    data[threadIdx.x] = 2 * tile[threadIdx.x];
}
