// How a CUDA source is compiled: the part of a compiler's command that bears on its inline PTX.
#ifndef PTXTIDY_TARGET_TOOLCHAIN_H
#define PTXTIDY_TARGET_TOOLCHAIN_H

#include "base/text.h"

typedef enum { COMPILER_NVCC, COMPILER_CLANG } Compiler;

typedef struct {
    const char *text; // NAME, NAME=VALUE or NAME(x)=VALUE
    bool is_undefined;
} MacroFlag;

// A zeroed one is plain nvcc.
typedef struct {
    Compiler compiler;
    Strings include_folders;
    Strings system_folders; // their headers give macros, and are not checked
    Strings forced_includes;
    VECTOR(MacroFlag) macros; // in order
    unsigned standard;        // the 17 of -std=c++17, or 0
    uint32_t max_threads;     // of --gpu-max-threads-per-block, or 0
    bool is_relocatable;      // -rdc=true or -dc
    bool is_debug;            // -G without -dopt
    bool keeps_functions;     // --keep-device-functions
    bool is_complete;         // from a compile command, so that no include folder is guessed
} Toolchain;

#endif
