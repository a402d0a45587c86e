// Reads a compiler's command line for what bears on inline PTX. Nothing is ever run.
#ifndef PTXTIDY_PROJECT_COMPILE_COMMAND_H
#define PTXTIDY_PROJECT_COMPILE_COMMAND_H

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
    Strings doubts; // what could not be followed
} CompileCommand;

// The index of the compiler, which wrappers may come before.
uint32_t compile_command_find_compiler(const Strings *words);
// `words` starts with the compiler or its wrappers. Paths are resolved against `folder`.
CompileCommand compile_command_read(Arena *arena, const Catalog *catalog, const char *folder,
                                    const char *file, const Strings *words);

#endif
