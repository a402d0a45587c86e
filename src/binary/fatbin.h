// The fatbin, which holds the device code of one source as PTX or machine code for each target.
#ifndef PTXTIDY_BINARY_FATBIN_H
#define PTXTIDY_BINARY_FATBIN_H

#include "base/map.h"

// The magic number, the version and the size of the header.
#define FATBIN_SIGNATURE "\x50\xED\x55\xBA\x01\x00\x10\x00"

typedef enum { PACKING_NONE, PACKING_LZ4, PACKING_ZSTD, PACKING_UNKNOWN } Packing;

typedef struct {
    bool is_ptx;
    bool is_relocatable;
    const char *target; // "sm_90a"
    Packing packing;
    Slice stored;
    uint64_t size; // when unpacked, as the header claims it
} FatbinEntry;

typedef VECTOR(FatbinEntry) FatbinEntries;

// Adds the entries of every fatbin that lies in `bytes`. Returns NULL, or why it had to stop.
const char *fatbin_read_all(Arena *arena, Slice bytes, FatbinEntries *entries);

// Fills the empty `text`, without the NULs at its end. Returns NULL, or why it cannot.
const char *fatbin_unpack(const FatbinEntry *entry, Text *text);

#endif
