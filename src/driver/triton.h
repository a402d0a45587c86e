// Reads a kernel's launch from the NAME.json that Triton leaves beside NAME.ptx in its cache.
#ifndef PTXTIDY_DRIVER_TRITON_H
#define PTXTIDY_DRIVER_TRITON_H

#include "machine/launch.h"

typedef struct {
    const char *name; // "" if the file is missing or is not Triton's
    Launch launch;
} TritonKernel;

const TritonKernel *triton_read_beside(Arena *arena, const char *ptx_path);
const TritonKernel *triton_parse(Arena *arena, const char *path, Slice json);

#endif
