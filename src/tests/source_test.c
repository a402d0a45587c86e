// Encodings, lines and columns.
#include "base/source.h"
#include "tests/suite.h"

#define BYTES(literal) ((Slice){literal, sizeof(literal) - 1})

static Source *read_saved(Slice bytes)
{
    Text saved = {.arena = test_arena};
    text_append(&saved, bytes);
    return source_from_saved("a.ptx", saved);
}

static uint32_t column_of_x(Source *source)
{
    return source_position(source, (uint32_t)(strrchr(source->bytes, 'x') - source->bytes)).column;
}

static const struct {
    const char *text;
    uint32_t column;
} COLUMNS[] = {
    {"\tx", 2},
    {"a\r\n  x", 3},
    {"/* \xE4\xB8\xAD\xF0\x9F\x99\x82 */x", 9}, // UTF-8
    {"/* \xD6\xD0\xCE\xC4 */x", 11},            // GBK, whose bytes are no characters
    {"/* \xE9 \xE8 */x", 10},                   // Latin-1
};

START_TEST(counts_columns_in_characters)
{
    ck_assert_uint_eq(column_of_x(read_saved(slice_of(COLUMNS[_i].text))), COLUMNS[_i].column);
}
END_TEST

START_TEST(counts_columns_on_a_long_line)
{
    enum { COUNT = 1000, LENGTH = 3 };
    Text text = {.arena = test_arena};
    text_append_string(&text, "\xC3\xA9\n");
    for (int i = 0; i < COUNT; i++)
        text_append_string(&text, "\xE4\xB8\xAD");
    Source *source = source_adopt("a.ptx", text);
    for (uint32_t i = COUNT + 1; i-- > 0;)
        ck_assert_uint_eq(source_position(source, LENGTH * (i + 1)).column, i + 1);
}
END_TEST

START_TEST(unicode_survives_a_round_trip)
{
    const Slice saved[] = {BYTES("\xFF\xFE/\0/\0\x3D\xD8\x42\xDE"),
                           BYTES("\xFE\xFF\0/\0/\xD8\x3D\xDE\x42"),
                           BYTES("\xFF\xFE\0\0/\0\0\0/\0\0\0\x42\xF6\1\0")};
    Source *source = read_saved(saved[_i]);
    ck_assert(slice_ends_with(source_text(source), "//\xF0\x9F\x99\x82"));
    ck_assert(!source->problem);
    ck_assert(slice_equals(source_encode(source), saved[_i]));
}
END_TEST

START_TEST(notices_damaged_utf16)
{
    ck_assert(read_saved(BYTES("\xFF\xFE/\0/"))->problem);
    ck_assert(read_saved(BYTES("\xFF\xFE\x3D\xD8/\0"))->problem);
}
END_TEST

START_TEST(takes_no_stray_nul_for_utf16)
{
    ck_assert_int_eq(read_saved(BYTES(".\0version"))->encoding, ENCODING_BYTES);
    ck_assert_int_eq(read_saved(BYTES("\0\0\0\0"))->encoding, ENCODING_BYTES);
    ck_assert_int_eq(read_saved(BYTES(""))->encoding, ENCODING_BYTES);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, counts_columns_in_characters, 0, COUNT_OF(COLUMNS));
    tcase_add_test(tests, counts_columns_on_a_long_line);
    tcase_add_loop_test(tests, unicode_survives_a_round_trip, 0, 3);
    tcase_add_test(tests, notices_damaged_utf16);
    tcase_add_test(tests, takes_no_stray_nul_for_utf16);
}
