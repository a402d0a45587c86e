// The layout is that of the System V ABI. Every host that CUDA runs on is little-endian.
#include "binary/elf.h"

#include "binary/bytes.h"

enum { CLASS_32 = 1, LITTLE_ENDIAN_DATA = 1, MACHINE_CUDA = 190, TYPE_PROGRAM_BITS = 1 };
// Where a number does not fit the file's header, it stands in that of section 0.
enum { INDEX_IS_ELSEWHERE = 0xFFFF };
// Longer names are cut, so that many sections with one huge name cost no more than others.
enum { LONGEST_NAME = 64 };

static const Field CLASS = {4, 1}, DATA = {5, 1}, MACHINE = {18, 2};
static const Field SECTION_NAME = {0, 4}, SECTION_TYPE = {4, 4};

typedef struct {
    size_t header_size, section_size;
    Field table, count, names; // in the file's header
    Field offset, size, link;  // in a section's
} Layout;

static const Layout LAYOUT_32 = {52, 40, {32, 4}, {48, 2}, {50, 2}, {16, 4}, {20, 4}, {24, 4}};
static const Layout LAYOUT_64 = {64, 64, {40, 8}, {60, 2}, {62, 2}, {24, 8}, {32, 8}, {40, 4}};

static const char CUT_SHORT[] = "it is an ELF file that is cut short or damaged";

static bool read_contents(const Layout *layout, Slice file, Slice section, Slice *contents)
{
    uint64_t offset = bytes_field(section, layout->offset);
    uint64_t size = bytes_field(section, layout->size);
    if (!bytes_hold(file, offset, size))
        return false;
    *contents = bytes_part(file, offset, size);
    return true;
}

static const char *read_sections(Arena *arena, const Layout *layout, Slice file, Slice table,
                                 Elf *elf)
{
    uint64_t count = bytes_field(file, layout->count);
    uint64_t names_index = bytes_field(file, layout->names);
    if (!count)
        count = bytes_field(table, layout->size);
    if (names_index == INDEX_IS_ELSEWHERE)
        names_index = bytes_field(table, layout->link);
    Slice names;
    if (count > table.length / layout->section_size || names_index >= count ||
        !read_contents(layout, file, slice_after(table, names_index * layout->section_size),
                       &names))
        return CUT_SHORT;

    for (size_t i = 0; i < count; i++) {
        Slice header = slice_after(table, i * layout->section_size);
        if (bytes_field(header, SECTION_TYPE) != TYPE_PROGRAM_BITS)
            continue;
        uint64_t name = bytes_field(header, SECTION_NAME);
        Slice near_names = bytes_part(names, 0, MIN(names.length, name + LONGEST_NAME));
        ElfSection section = {bytes_string(near_names, name)};
        if (!read_contents(layout, file, header, &section.contents))
            return CUT_SHORT;
        VECTOR_PUSH(arena, &elf->sections, section);
    }
    return NULL;
}

const char *elf_read(Arena *arena, Slice file, Elf *elf)
{
    if (file.length < LAYOUT_32.header_size)
        return CUT_SHORT;
    if (bytes_field(file, DATA) != LITTLE_ENDIAN_DATA)
        return NULL;
    const Layout *layout = bytes_field(file, CLASS) == CLASS_32 ? &LAYOUT_32 : &LAYOUT_64;
    if (file.length < layout->header_size)
        return CUT_SHORT;
    elf->is_cubin = bytes_field(file, MACHINE) == MACHINE_CUDA;
    uint64_t table = bytes_field(file, layout->table);
    if (!table || elf->is_cubin)
        return NULL;
    if (!bytes_hold(file, table, layout->section_size))
        return CUT_SHORT;
    return read_sections(arena, layout, file, slice_after(file, (size_t)table), elf);
}
