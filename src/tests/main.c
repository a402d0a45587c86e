// Runs the tests of one test program.
#include <stdlib.h>

#include "tests/suite.h"

// Only a hang should reach this, even under a sanitizer on a busy machine.
enum { TIMEOUT_SECONDS = 300 };

Arena *test_arena;

static void set_up(void)
{
    test_arena = arena_create(NULL);
}

static void tear_down(void)
{
    arena_destroy(test_arena);
}

int main(int argc, char **argv)
{
    TCase *tests = tcase_create("all");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    add_tests(tests);

    Suite *suite = suite_create(argc > 0 ? argv[0] : "tests");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
