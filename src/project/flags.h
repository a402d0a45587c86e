// The flags of nvcc, clang, hipcc and DTK's compilers, as they are written. What they come to is
// decided in compile_command.c.
#ifndef PTXTIDY_PROJECT_FLAGS_H
#define PTXTIDY_PROJECT_FLAGS_H

#include "target/target.h"
#include "target/toolchain.h"

typedef struct {
    const char *file;   // its real path
    const char *origin; // "compile_commands.json:12"
    const char *output; // what -o names, or NULL
    bool has_ptx;       // false for host code, and for HIP on an AMD GPU
    Toolchain toolchain;
    Targets targets; // none if the command names none that is known
    Strings response_files;
    Strings warnings; // what could not be followed
} CompileCommand;

typedef enum {
    SWITCH_NO_DEVICE_CODE = 1 << 0,
    SWITCH_ONE_IMAGE = 1 << 1, // such as -ptx, which holds no fallback for other GPUs
    SWITCH_DEBUG = 1 << 2,
    SWITCH_OPTIMIZED = 1 << 8, // -dopt, which leaves -G only the line numbers
    SWITCH_KEEPS_FUNCTIONS = 1 << 9,
    SWITCH_NVHPC_GPU = 1 << 10, // nvc++ compiles for a GPU
    SWITCH_OF_DTK = 1 << 3,
} Switch;

// Start with the first five set.
typedef struct {
    Arena *arena;
    const char *folder;      // that the compiler runs in
    CompileCommand *command; // gets the include folders, macros and modes
    bool takes_lists;        // nvcc's -DA,B
    bool is_for_host;        // these are what -Xcompiler passes on
    bool takes_msvc_flags;   // /DNAME, /Ifolder

    unsigned switches;    // a set of Switch
    const char *language; // of -x, or NULL
    const char *last_arch;
    bool names_code;   // with -code
    Strings generated; // the virtual architectures of -gencode
    Strings offloaded; // clang's
} Flags;

// Reads up to the end of the command, and through response files.
void flags_read(Flags *flags, const char *const *words, size_t count);

#endif
