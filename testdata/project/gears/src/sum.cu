#include "lanes.cuh"

__global__ void sum(unsigned *values)
{
    values[0] = lanes_sum(lanes_double(values[threadIdx.x]));
}
