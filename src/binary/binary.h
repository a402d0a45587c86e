// Finds the PTX modules that a compiler has embedded in an object, an archive, a shared library,
// an executable or a fatbin. Listing them is quick; a module is unpacked only when it is asked for.
#ifndef PTXTIDY_BINARY_BINARY_H
#define PTXTIDY_BINARY_BINARY_H

#include "binary/fatbin.h"

typedef struct {
    // "libtile.a(gemm.o:2.sm_90a.ptx)", where 2 is its place in the list of `cuobjdump -lptx -all`.
    const char *path;
    FatbinEntry entry;
} Embedded;

typedef struct {
    const char *path;
    VECTOR(Embedded) modules;
    uint32_t other_images; // device code that is not PTX, such as cubins
    Strings problems;      // each names a part that could not be read, and says why
} Binary;

// Whether it is a regular file that starts as a binary does.
bool binary_is_at(Arena *arena, const char *path);

Binary binary_read_file(Arena *arena, const char *path);
// `path` names the modules, and leads to the members of a thin archive.
Binary binary_read(Arena *arena, const char *path, Slice bytes);
// For one that has no modules: why not, and what to do about it.
const char *binary_skip_cause(const Binary *binary);

// Tells which modules have been seen before. Start with the arena set.
typedef struct {
    Arena *arena;
    Map by_size;
} ModuleSet;

// Returns whether the set had no module with that text. It keeps the pointer.
bool module_set_add(ModuleSet *set, const FatbinEntry *entry);

#endif
