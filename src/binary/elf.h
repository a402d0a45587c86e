// The sections of an ELF file. libelf would do this, but builds on neither macOS nor Windows.
#ifndef PTXTIDY_BINARY_ELF_H
#define PTXTIDY_BINARY_ELF_H

#include "base/text.h"

#define ELF_SIGNATURE "\177ELF"

typedef struct {
    Slice name, contents;
} ElfSection;

typedef struct {
    bool is_cubin;
    VECTOR(ElfSection) sections; // those that have contents; none if the table was stripped
} Elf;

// Fills in `elf`, which must be zeroed. Returns NULL, or why it cannot.
const char *elf_read(Arena *arena, Slice file, Elf *elf);

#endif
