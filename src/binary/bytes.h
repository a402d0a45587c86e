// Reads the numbers and ranges of binary formats, whatever the byte order of this machine.
#ifndef PTXTIDY_BINARY_BYTES_H
#define PTXTIDY_BINARY_BYTES_H

#include <assert.h>

#include "base/text.h"

// Where a little-endian number lies in a header.
typedef struct {
    uint8_t offset, size;
} Field;

static inline bool bytes_hold(Slice bytes, uint64_t offset, uint64_t size)
{
    return offset <= bytes.length && size <= bytes.length - offset;
}

static inline Slice bytes_part(Slice bytes, uint64_t offset, uint64_t size)
{
    assert(bytes_hold(bytes, offset, size));
    return (Slice){bytes.bytes + offset, (size_t)size};
}

static inline uint64_t bytes_field(Slice header, Field field)
{
    assert(bytes_hold(header, field.offset, field.size));
    uint64_t value = 0;
    for (unsigned i = field.size; i-- > 0;)
        value = value << 8 | (uint8_t)header.bytes[field.offset + i];
    return value;
}

// The string at `offset`, up to its NUL or the end of `bytes`.
static inline Slice bytes_string(Slice bytes, uint64_t offset)
{
    Slice rest = slice_after(bytes, (size_t)MIN(offset, bytes.length));
    return rest.length ? slice_split(&rest, '\0') : rest;
}

#endif
