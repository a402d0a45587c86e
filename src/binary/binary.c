// Goes from an archive to its objects, from an object to its fatbins, and from those to the PTX.
#include "binary/binary.h"

#include "base/file.h"
#include "base/path.h"
#include "binary/archive.h"
#include "binary/bytes.h"
#include "binary/elf.h"

typedef struct {
    Arena *arena;
    Binary *binary;
    const char *member; // of an archive, or NULL
} Reader;

static bool is_archive(Slice start)
{
    return slice_starts_with(start, ARCHIVE_SIGNATURE) ||
           slice_starts_with(start, THIN_ARCHIVE_SIGNATURE);
}

static bool has_signature(Slice start)
{
#define BYTES(literal)                                                                             \
    {                                                                                              \
        literal, sizeof(literal) - 1                                                               \
    }
    static const Slice SIGNATURES[] = {
        BYTES(ELF_SIGNATURE),      BYTES("\x50\xED\x55\xBA"), // a fatbin
        BYTES("MZ\x90"),           BYTES("MZx\0"),            // PE, from link.exe and from lld
        BYTES("\x64\x86"),         BYTES("\x64\xAA"),         // COFF, for x86-64 and Arm64
        BYTES("\0\0\xFF\xFF\2\0"),                            // COFF with /bigobj
        BYTES("\xCF\xFA\xED\xFE"),                            // Mach-O
    };
#undef BYTES
    for (const Slice *each = SIGNATURES; each < SIGNATURES + COUNT_OF(SIGNATURES); each++)
        if (slice_equals(bytes_part(start, 0, MIN(start.length, each->length)), *each))
            return true;
    return is_archive(start);
}

bool binary_is_at(Arena *arena, const char *path)
{
    Slice bytes;
    bool is_binary = !file_map(arena, path, &bytes) && has_signature(bytes);
    file_unmap(bytes);
    return is_binary;
}

static void complain(const Reader *reader, const char *cause)
{
    Arena *arena = reader->arena;
    if (cause)
        VECTOR_PUSH(arena, &reader->binary->problems,
                    reader->member
                        ? string_format(arena, "cannot read %s(%s): %s", reader->binary->path,
                                        reader->member, cause)
                        : string_format(arena, "cannot read %s: %s", reader->binary->path, cause));
}

static void read_fatbins(Reader *reader, Slice bytes, bool is_relocatable)
{
    Binary *binary = reader->binary;
    FatbinEntries entries = {0};
    complain(reader, fatbin_read_all(reader->arena, bytes, &entries));
    VECTOR_EACH (FatbinEntry, entry, &entries) {
        binary->other_images += !entry->is_ptx;
        if (!entry->is_ptx)
            continue;
        entry->is_relocatable |= is_relocatable;
        entry->stored.bytes = arena_copy(reader->arena, entry->stored.bytes, entry->stored.length);
        const char *path =
            string_format(reader->arena, "%s(%s%s%u.%s.ptx)", reader->binary->path,
                          reader->member ? reader->member : "", reader->member ? ":" : "",
                          binary->modules.count + 1, entry->target);
        VECTOR_PUSH(reader->arena, &binary->modules, (Embedded){path, *entry});
    }
}

// Only ELF has its sections looked up, since its libraries run to gigabytes. Any other object is
// searched from end to end.
static void read_object(Reader *reader, Slice bytes)
{
    Elf elf = {0};
    const char *cause =
        slice_starts_with(bytes, ELF_SIGNATURE) ? elf_read(reader->arena, bytes, &elf) : NULL;
    complain(reader, cause);
    reader->binary->other_images += elf.is_cubin;
    if (!cause && !elf.is_cubin && !elf.sections.count)
        read_fatbins(reader, bytes, false);
    size_t room = bytes.length;
    VECTOR_EACH (const ElfSection, section, &elf.sections) {
        bool is_relocatable = slice_is(section->name, "__nv_relfatbin");
        if (!is_relocatable && !slice_is(section->name, ".nv_fatbin"))
            continue;
        // Otherwise a small file could have the same bytes read without end.
        if (section->contents.length > room) {
            complain(reader, "its sections overlap");
            return;
        }
        room -= section->contents.length;
        read_fatbins(reader, section->contents, is_relocatable);
    }
}

static void read_thin_member(Reader *reader)
{
    Arena *arena = reader->arena;
    const char *folder = path_folder(arena, path_real(arena, reader->binary->path));
    Slice bytes;
    const char *cause = file_map(arena, path_join(arena, folder, reader->member), &bytes);
    complain(reader, cause);
    read_object(reader, bytes);
    file_unmap(bytes);
}

static void read_archive(Reader *reader, Slice bytes)
{
    ArchiveMembers members = {0};
    complain(reader, archive_read(reader->arena, bytes, &members));
    VECTOR_EACH (const ArchiveMember, member, &members) {
        reader->member = slice_copy(reader->arena, member->name);
        if (slice_starts_with(bytes, THIN_ARCHIVE_SIGNATURE))
            read_thin_member(reader);
        else
            read_object(reader, member->contents);
    }
}

Binary binary_read(Arena *arena, const char *path, Slice bytes)
{
    Binary binary = {path};
    Reader reader = {arena, &binary};
    if (is_archive(bytes))
        read_archive(&reader, bytes);
    else
        read_object(&reader, bytes);
    return binary;
}

Binary binary_read_file(Arena *arena, const char *path)
{
    Slice bytes;
    const char *cause = file_map(arena, path, &bytes);
    Binary binary = binary_read(arena, path, bytes);
    file_unmap(bytes);
    complain(&(Reader){arena, &binary}, cause);
    return binary;
}

const char *binary_skip_cause(const Binary *binary)
{
    assert(!binary->modules.count);
    return binary->other_images
               ? "it holds device code but no PTX; keep that with nvcc's `-gencode "
                 "arch=compute_XX,code=compute_XX` or clang's `--cuda-include-ptx=all`, or check "
                 "during the build with `ptx-tidy wrap`"
               : "it holds no PTX, nor any other CUDA device code; nvcc embeds PTX with `-gencode "
                 "arch=compute_XX,code=compute_XX`";
}

// Most modules differ in size or target, and need not be unpacked to be told apart.
typedef struct {
    const FatbinEntry *first;
    Map digests;
} SameSize;

static uint64_t digest_of(Arena *arena, const FatbinEntry *entry)
{
    Text text = {.arena = arena_create_child(arena)};
    Slice contents = fatbin_unpack(entry, &text) ? entry->stored : text_slice(&text);
    uint64_t digest = key_with_text(0, contents);
    arena_destroy(text.arena);
    return digest;
}

bool module_set_add(ModuleSet *set, const FatbinEntry *entry)
{
    // A module that is not compressed is padded to this, and its size includes the padding.
    enum { ALIGNMENT = 8 };
    uint64_t key = key_with_number((entry->size + ALIGNMENT - 1) / ALIGNMENT,
                                   key_of_string(entry->target) + entry->is_relocatable);
    SameSize *same = MAP_OBTAIN(set->arena, &set->by_size, key, SameSize);
    if (!same->first) {
        same->first = entry;
        return true;
    }
    if (slice_equals(same->first->stored, entry->stored))
        return false;
    if (!same->digests.count)
        map_add(set->arena, &same->digests, digest_of(set->arena, same->first));
    return map_add(set->arena, &same->digests, digest_of(set->arena, entry));
}
