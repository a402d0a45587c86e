// Replays the fuzzers' seeds and past findings, which are the files under testdata/fuzz.
#include <glob.h>
#include <unistd.h>

#include "base/file.h"
#include "fuzz/fuzz.h"
#include "tests/suite.h"

START_TEST(replays_a_target)
{
    const FuzzTarget *target = &FUZZ_TARGETS[_i];
    const Catalog *catalog = catalog_load(test_arena);
    glob_t found;
    ck_assert_int_eq(chdir(SOURCE_DIR "/testdata/fuzz"), 0);
    ck_assert_int_eq(glob(string_format(test_arena, "%s/*", target->name), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        Text bytes = {.arena = test_arena};
        ck_assert_pstr_eq(file_read(found.gl_pathv[i], &bytes), NULL);
        // After a crash, Check names the last point that was passed.
        _mark_point(found.gl_pathv[i], 1);
        fuzz_run(target, catalog, text_slice(&bytes));
    }
    globfree(&found);
}
END_TEST

void add_tests(TCase *tests)
{
    int count = 0;
    while (FUZZ_TARGETS[count].name)
        count++;
    tcase_add_loop_test(tests, replays_a_target, 0, count);
}
