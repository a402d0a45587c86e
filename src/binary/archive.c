// Each member has a header of text fields, and starts at an even offset.
#include "binary/archive.h"

#include "binary/bytes.h"

enum { HEADER_SIZE = 60, NAME_SIZE = 16, SIZE_OFFSET = 48, SIZE_SIZE = 10, LONGEST_NAME = 4096 };

// False unless the field is digits, with blanks after them. It has too few to overflow.
static bool read_decimal(Slice field, uint64_t *value)
{
    field = slice_trim(field);
    *value = 0;
    for (size_t i = 0; i < field.length; i++) {
        if (field.bytes[i] < '0' || field.bytes[i] > '9')
            return false;
        *value = *value * 10 + (uint64_t)(field.bytes[i] - '0');
    }
    return field.length;
}

// GNU and Microsoft write "/12" for an offset in the table of names, and BSD "#1/12" for a name of
// that length before the contents.
static void resolve_name(ArchiveMember *member, Slice long_names)
{
    Slice name = member->name;
    uint64_t number;
    if (slice_starts_with(name, "#1/") && read_decimal(slice_after(name, 3), &number) &&
        number <= member->contents.length) {
        name = bytes_part(member->contents, 0, MIN(number, LONGEST_NAME));
        member->contents = slice_after(member->contents, (size_t)number);
    } else if (slice_starts_with(name, "/") && read_decimal(slice_after(name, 1), &number) &&
               number < long_names.length) {
        Slice rest = bytes_part(long_names, number, MIN(long_names.length - number, LONGEST_NAME));
        name = slice_split(&rest, '\n');
    }
    member->name = bytes_string(name, 0);
    member->name.length -= slice_ends_with(member->name, "/");
}

// Such as "/", "//" and "/SYM64/".
static bool names_a_table(Slice name)
{
    return slice_starts_with(name, "/") && slice_ends_with(name, "/");
}

const char *archive_read(Arena *arena, Slice file, ArchiveMembers *members)
{
    static const char DAMAGED[] = "it is an archive that is cut short or damaged";
    bool is_thin = slice_starts_with(file, THIN_ARCHIVE_SIGNATURE);
    Slice long_names = {0};
    for (Slice rest = slice_after(file, strlen(ARCHIVE_SIGNATURE)); rest.length;) {
        uint64_t size;
        if (rest.length < HEADER_SIZE ||
            !slice_ends_with(bytes_part(rest, 0, HEADER_SIZE), "`\n") ||
            !read_decimal(bytes_part(rest, SIZE_OFFSET, SIZE_SIZE), &size))
            return DAMAGED;
        Slice name = slice_trim(bytes_part(rest, 0, NAME_SIZE));
        if (is_thin && !names_a_table(name))
            size = 0;
        if (!bytes_hold(rest, HEADER_SIZE, size))
            return DAMAGED;
        ArchiveMember member = {name, bytes_part(rest, HEADER_SIZE, size)};
        if (slice_is(name, "//")) {
            long_names = member.contents;
        } else if (!names_a_table(name)) {
            resolve_name(&member, long_names);
            VECTOR_PUSH(arena, members, member);
        }
        rest = slice_after(rest, (size_t)MIN(HEADER_SIZE + size + size % 2, rest.length));
    }
    return NULL;
}
