// A fatbin is a header and a row of entries, each a header and a payload. NVIDIA does not document
// the fields; they are those that change with the options of `fatbinary`, as cuobjdump reads them.
#include "binary/fatbin.h"

#include <lz4.h>
#include <zstd.h>

#include "base/source.h"
#include "binary/bytes.h"

enum { FATBIN_HEADER_SIZE = 16, LEAST_ENTRY_HEADER = 64, KIND_PTX = 1 };

static const Field FATBIN_SIZE = {8, 8};
static const Field ENTRY_KIND = {0, 2}, ENTRY_HEADER_SIZE = {4, 4}, ENTRY_PADDED_SIZE = {8, 8},
                   ENTRY_PACKED_SIZE = {16, 4}, ENTRY_OPTIONS = {20, 4},
                   ENTRY_ARCHITECTURE = {28, 4}, ENTRY_FLAGS = {40, 8},
                   ENTRY_UNPACKED_SIZE = {56, 8};
static const Field OPTIONS_OFFSET = {0, 4};

enum {
    FLAG_LZ4 = 1 << 13,
    FLAG_ZSTD = 1 << 15,
    FLAG_SPECIFIC = 1 << 20, // sm_90a
    FLAG_FAMILY = 1 << 21,   // sm_100f
};

// Text shrinks by 10 to 50, and a table of equal numbers by thousands. So a small module may grow
// by any factor, and a large one only by a plausible one.
enum { ANY_RATIO_UP_TO = 64 << 20, LARGEST_RATIO = 1000 };

// Those that the driver will hand to ptxas.
static Slice read_options(Slice header)
{
    uint64_t place = bytes_field(header, ENTRY_OPTIONS);
    if (!place || !bytes_hold(header, place, OPTIONS_OFFSET.size))
        return slice_of("");
    return bytes_string(header, bytes_field(slice_after(header, place), OPTIONS_OFFSET));
}

static bool asks_for_relocation(Slice options)
{
    while (options.length) {
        Slice option = slice_split(&options, ' ');
        if (slice_is(option, "--compile-only") || slice_is(option, "-c") ||
            slice_is(option, "--extensible-whole-program"))
            return true;
    }
    return false;
}

static FatbinEntry read_entry(Arena *arena, Slice header, Slice payload)
{
    uint64_t flags = bytes_field(header, ENTRY_FLAGS);
    uint64_t packed_size = bytes_field(header, ENTRY_PACKED_SIZE);
    const char *specific = flags & FLAG_SPECIFIC ? "a" : "";
    FatbinEntry entry = {
        .is_ptx = bytes_field(header, ENTRY_KIND) == KIND_PTX,
        .is_relocatable = asks_for_relocation(read_options(header)),
        .target = string_format(arena, "sm_%u%s", (unsigned)bytes_field(header, ENTRY_ARCHITECTURE),
                                flags & FLAG_FAMILY ? "f" : specific),
        .stored = payload,
        .size = payload.length,
    };
    if (!packed_size)
        return entry;
    entry.packing = flags & FLAG_LZ4 ? PACKING_LZ4 : PACKING_UNKNOWN;
    if (flags & FLAG_ZSTD)
        entry.packing = PACKING_ZSTD;
    entry.stored.length = (size_t)MIN(packed_size, payload.length);
    entry.size = bytes_field(header, ENTRY_UNPACKED_SIZE);
    return entry;
}

static const char *read_entries(Arena *arena, Slice rest, FatbinEntries *entries)
{
    static const char DAMAGED[] = "an entry of a fatbin is damaged";
    while (rest.length) {
        if (rest.length < LEAST_ENTRY_HEADER)
            return DAMAGED;
        uint64_t header_size = bytes_field(rest, ENTRY_HEADER_SIZE);
        uint64_t size = bytes_field(rest, ENTRY_PADDED_SIZE);
        if (header_size < LEAST_ENTRY_HEADER || !bytes_hold(rest, header_size, size))
            return DAMAGED;
        VECTOR_PUSH(arena, entries,
                    read_entry(arena, bytes_part(rest, 0, header_size),
                               bytes_part(rest, header_size, size)));
        rest = slice_after(rest, (size_t)(header_size + size));
    }
    return NULL;
}

// Empty if there is none.
static Slice skip_to_fatbin(Slice rest)
{
    const Slice signature = {FATBIN_SIGNATURE, sizeof FATBIN_SIGNATURE - 1};
    while (rest.length >= signature.length) {
        if (slice_equals(bytes_part(rest, 0, signature.length), signature))
            return rest;
        const char *next = memchr(rest.bytes + 1, *signature.bytes, rest.length - 1);
        rest = slice_after(rest, next ? (size_t)(next - rest.bytes) : rest.length);
    }
    return (Slice){0};
}

const char *fatbin_read_all(Arena *arena, Slice bytes, FatbinEntries *entries)
{
    while ((bytes = skip_to_fatbin(bytes)).length) {
        uint64_t size = bytes.length < FATBIN_HEADER_SIZE ? 0 : bytes_field(bytes, FATBIN_SIZE);
        if (!bytes_hold(bytes, FATBIN_HEADER_SIZE, size))
            return "a fatbin is cut short";
        const char *cause =
            read_entries(arena, bytes_part(bytes, FATBIN_HEADER_SIZE, size), entries);
        if (cause)
            return cause;
        bytes = slice_after(bytes, (size_t)(FATBIN_HEADER_SIZE + size));
    }
    return NULL;
}

// `bytes` has room for the size that the entry claims. Returns whether it is exactly filled.
static bool unpack_into(const FatbinEntry *entry, char *bytes)
{
    Slice stored = entry->stored;
    switch (entry->packing) {
    case PACKING_LZ4:
        return stored.length <= LZ4_MAX_INPUT_SIZE &&
               LZ4_decompress_safe(stored.bytes, bytes, (int)stored.length, (int)entry->size) ==
                   (int)entry->size;
    case PACKING_ZSTD:
        return ZSTD_decompress(bytes, entry->size, stored.bytes, stored.length) == entry->size;
    default:
        memcpy(bytes, stored.bytes, stored.length);
        return true;
    }
}

const char *fatbin_unpack(const FatbinEntry *entry, Text *text)
{
    assert(!text->length);
    if (entry->packing == PACKING_UNKNOWN)
        return "it is compressed in a way that is neither LZ4 nor Zstandard";
    if (entry->size > SOURCE_MAX_SIZE)
        return "it has more than 2 GB";
    if (entry->size > ANY_RATIO_UP_TO && entry->size / LARGEST_RATIO > entry->stored.length)
        return string_format(text->arena, "it would unpack to over %d MB and %d times its size",
                             ANY_RATIO_UP_TO >> 20, LARGEST_RATIO);
    size_t length = (size_t)entry->size;
    text->capacity = length + SOURCE_PADDING;
    text->bytes = arena_allocate(text->arena, text->capacity);
    if (!unpack_into(entry, text->bytes))
        return "its compressed data is damaged";
    while (length && !text->bytes[length - 1])
        length--;
    text->length = length;
    return NULL;
}
