// The readers of binaries, on files that are cut short, damaged or built to exhaust memory.
#include <zstd.h>

#include "base/file.h"
#include "binary/binary.h"
#include "tests/suite.h"

static const char *const SAMPLES[] = {"binary/plain.fatbin", "binary/lz4.fatbin",
                                      "binary/zstd.fatbin", "fuzz/binary/object",
                                      "fuzz/binary/archive"};

static Slice read_sample(int index)
{
    Text bytes = {.arena = test_arena};
    ck_assert_pstr_eq(
        file_read(string_format(test_arena, SOURCE_DIR "/testdata/%s", SAMPLES[index]), &bytes),
        NULL);
    return text_slice(&bytes);
}

// The text of the first module, or NULL.
static const char *first_text(Arena *arena, const Binary *binary)
{
    Text text = {.arena = arena};
    if (!binary->modules.count || fatbin_unpack(&binary->modules.items->entry, &text))
        return NULL;
    return text_string(&text);
}

START_TEST(every_container_gives_the_same_text)
{
    Binary plain = binary_read(test_arena, "a", read_sample(0));
    Binary other = binary_read(test_arena, "b", read_sample(_i));
    ck_assert_uint_eq(other.problems.count, 0);
    ck_assert_ptr_nonnull(strstr(first_text(test_arena, &other), ".entry scale("));
    ck_assert_str_eq(first_text(test_arena, &other), first_text(test_arena, &plain));
}
END_TEST

START_TEST(a_file_that_is_cut_short_never_passes_as_whole)
{
    Slice sample = read_sample(_i);
    Arena *scratch = arena_create_child(test_arena);
    for (size_t length = 1; length < sample.length; length++) {
        Slice part = {arena_copy(scratch, sample.bytes, length), length};
        Binary binary = binary_read(scratch, "a", part);
        if (binary.modules.count && !binary.problems.count)
            ck_abort_msg("%zu bytes of %s pass", length, SAMPLES[_i]);
        arena_reset(scratch);
    }
}
END_TEST

START_TEST(a_changed_byte_makes_no_module_out_of_nothing)
{
    Slice sample = read_sample(_i);
    Arena *scratch = arena_create_child(test_arena);
    for (size_t at = 0; at < sample.length; at++) {
        char *bytes = arena_copy(scratch, sample.bytes, sample.length);
        bytes[at] = (char)~bytes[at];
        Binary binary = binary_read(scratch, "a", (Slice){bytes, sample.length});
        first_text(scratch, &binary);
        if (binary.modules.count > 1)
            ck_abort_msg("byte %zu of %s makes more modules", at, SAMPLES[_i]);
        arena_reset(scratch);
    }
}
END_TEST

static const char *unpack_claiming(uint64_t size)
{
    static const char BLANKS[1 << 16] = " ";
    char packed[256];
    FatbinEntry entry = {.packing = PACKING_ZSTD, .size = size};
    entry.stored = (Slice){packed, ZSTD_compress(packed, sizeof packed, BLANKS, sizeof BLANKS, 1)};
    return fatbin_unpack(&entry, &(Text){.arena = test_arena});
}

START_TEST(a_bomb_is_refused_before_it_is_unpacked)
{
    ck_assert_pstr_eq(unpack_claiming(1 << 16), NULL);
    ck_assert_str_eq(unpack_claiming(100), "its compressed data is damaged");
    ck_assert_str_eq(unpack_claiming(1 << 17), "its compressed data is damaged");
    ck_assert_str_eq(unpack_claiming(1 << 30),
                     "it would unpack to over 64 MB and 1000 times its size");
    ck_assert_str_eq(unpack_claiming(UINT64_MAX), "it has more than 2 GB");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_container_gives_the_same_text, 1, COUNT_OF(SAMPLES));
    tcase_add_loop_test(tests, a_file_that_is_cut_short_never_passes_as_whole, 0,
                        COUNT_OF(SAMPLES));
    tcase_add_loop_test(tests, a_changed_byte_makes_no_module_out_of_nothing, 0, COUNT_OF(SAMPLES));
    tcase_add_test(tests, a_bomb_is_refused_before_it_is_unpacked);
}
