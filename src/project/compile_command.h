// Reads a compiler's command line for what bears on inline PTX. Nothing is ever run.
#ifndef PTXTIDY_PROJECT_COMPILE_COMMAND_H
#define PTXTIDY_PROJECT_COMPILE_COMMAND_H

#include "project/flags.h"

// The index of the compiler, which wrappers may come before.
uint32_t compile_command_find_compiler(const Strings *words);
// `words` starts with the compiler or its wrappers. Paths are resolved against `folder`.
CompileCommand compile_command_read(Arena *arena, const Catalog *catalog, const char *folder,
                                    const char *file, const Strings *words);

#endif
