// The public interface, as a program that embeds the library uses it.
#include <pthread.h>

#include "api/ptxtidy.h"
#include "tests/suite.h"

static const char MODULE[] = ".version 8.0\n"
                             ".target sm_80\n"
                             ".entry k() {\n"
                             "  .reg .b16 %h;\n"
                             "  /* \xC3\xA9 */ mov.u32 %h, 0;\n"
                             "  ret\xEF\xBC\x9B\n"
                             "}\n";

// The linker sends the library's allocations here, so that a test can make one of them fail.
static _Thread_local long allocations_left = -1;

void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *memory, size_t size);

void *__wrap_calloc(size_t count, size_t size)
{
    return allocations_left-- == 0 ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t size)
{
    return allocations_left-- == 0 ? NULL : __real_realloc(memory, size);
}

static ptxtidy_status check_module(const ptxtidy *tidy, ptxtidy_result **result)
{
    return ptxtidy_check(tidy, "k.ptx", MODULE, sizeof MODULE - 1, result);
}

START_TEST(walks_diagnostics_and_fixes)
{
    ptxtidy *tidy = ptxtidy_create();
    ptxtidy_result *result;
    ck_assert_int_eq(ptxtidy_set(tidy, "target", "sm_86"), PTXTIDY_OK);
    ck_assert_int_eq(check_module(tidy, &result), PTXTIDY_OK);
    ptxtidy_destroy(tidy);
    ck_assert_uint_eq(ptxtidy_result_errors(result), 2);
    ck_assert_ptr_null(ptxtidy_result_diagnostic(result, 2));

    const ptxtidy_diagnostic *width = ptxtidy_result_diagnostic(result, 0);
    const ptxtidy_place *place = ptxtidy_diagnostic_place(width);
    ck_assert_int_eq(ptxtidy_diagnostic_severity(width), PTXTIDY_ERROR);
    ck_assert_str_eq(ptxtidy_diagnostic_rule(width), "operand-width");
    ck_assert_str_eq(ptxtidy_diagnostic_target(width, 0), "sm_86");
    ck_assert_ptr_nonnull(strstr(ptxtidy_result_text(result), ptxtidy_diagnostic_message(width)));
    ck_assert_str_eq(place->file, "k.ptx");
    ck_assert_uint_eq(place->line, 5);
    ck_assert_uint_eq(place->column, 19);
    ck_assert_mem_eq(MODULE + place->start, "%h", 2);
    ck_assert_uint_eq(ptxtidy_diagnostic_note(width, 0)->place.line, 4);

    const ptxtidy_fix *fix = ptxtidy_diagnostic_fix(ptxtidy_result_diagnostic(result, 1), 0);
    const ptxtidy_passage *edit = ptxtidy_fix_edit(fix, 0);
    ck_assert(ptxtidy_fix_is_safe(fix));
    ck_assert_str_ne(ptxtidy_fix_title(fix), "");
    ck_assert_str_eq(edit->text, ";");
    ck_assert_uint_eq(edit->place.end - edit->place.start, 3);
    ck_assert_ptr_null(ptxtidy_fix_edit(fix, 1));
    ptxtidy_result_destroy(result);
}
END_TEST

START_TEST(runs_kernels_with_a_launch)
{
    static const char RACY[] = ".version 8.0\n.target sm_80\n.address_size 64\n"
                               ".extern .func elsewhere();\n"
                               ".entry lost() { call elsewhere; bar.sync 0; }\n"
                               ".entry k(.param .u64 out) {\n"
                               "  .shared .b32 s; .reg .b32 t; .reg .b64 p;\n"
                               "  ld.param.u64 p, [out]; mov.u32 t, %tid.x;\n"
                               "  st.shared.u32 [s], t; ld.shared.u32 t, [s];\n"
                               "  st.global.u32 [p], t;\n"
                               "}\n";
    ptxtidy *tidy = ptxtidy_create();
    ptxtidy_result *result;
    ck_assert_int_eq(ptxtidy_set(tidy, "relocatable", "yes"), PTXTIDY_OK);
    ck_assert_int_eq(ptxtidy_set(tidy, "verbose", "yes"), PTXTIDY_OK);
    ck_assert_int_eq(ptxtidy_set(tidy, "block", "96"), PTXTIDY_OK);
    ck_assert_int_eq(ptxtidy_set(tidy, "block", "2048"), PTXTIDY_BAD_OPTION);
    ck_assert_int_eq(ptxtidy_check(tidy, "k.ptx", RACY, sizeof RACY, &result), PTXTIDY_OK);
    ptxtidy_destroy(tidy);
    ck_assert_uint_eq(ptxtidy_result_kernels(result), 2);
    ck_assert_uint_eq(ptxtidy_result_kernels_skipped(result), 1);
    ck_assert_str_eq(ptxtidy_diagnostic_rule(ptxtidy_result_diagnostic(result, 0)), "not-checked");
    ck_assert_str_eq(ptxtidy_diagnostic_rule(ptxtidy_result_diagnostic(result, 1)), "data-race");
    ck_assert_ptr_nonnull(strstr(ptxtidy_result_text(result), "the launch is 96 threads"));
    ptxtidy_result_destroy(result);
}
END_TEST

START_TEST(a_refused_option_changes_nothing)
{
    ptxtidy *tidy = ptxtidy_create();
    ck_assert_int_eq(ptxtidy_set(tidy, "disable", "operand-width,nonsense"), PTXTIDY_BAD_OPTION);
    ck_assert_ptr_nonnull(strstr(ptxtidy_problem(tidy), "\"nonsense\""));
    ck_assert_int_eq(ptxtidy_set(tidy, "colour", "yes"), PTXTIDY_BAD_OPTION);
    ck_assert_int_eq(ptxtidy_set(tidy, "cuda", "13.0"), PTXTIDY_OK);
    ck_assert_str_eq(ptxtidy_problem(tidy), "");
    ck_assert_int_eq(ptxtidy_set(tidy, "target", "sm_70"), PTXTIDY_BAD_OPTION);

    ptxtidy_result *result;
    ck_assert_int_eq(check_module(tidy, &result), PTXTIDY_OK);
    ck_assert_uint_eq(ptxtidy_result_errors(result), 2);
    ptxtidy_result_destroy(result);
    ptxtidy_destroy(tidy);
}
END_TEST

START_TEST(takes_an_empty_text_and_refuses_a_huge_one)
{
    ptxtidy *tidy = ptxtidy_create();
    ptxtidy_result *result;
    ck_assert_int_eq(ptxtidy_check(tidy, "a.ptx", "", SIZE_MAX, &result), PTXTIDY_TOO_LARGE);
    ck_assert_ptr_null(result);
    ck_assert_int_eq(ptxtidy_check(tidy, "a.ptx", NULL, 0, &result), PTXTIDY_OK);
    ck_assert_uint_eq(ptxtidy_result_errors(result), 1);
    ptxtidy_result_destroy(result);
    ptxtidy_destroy(tidy);
}
END_TEST

START_TEST(the_size_may_count_a_final_nul)
{
    static const char CLEAN[] = ".version 8.0\n.target sm_80\n.entry k() { ret; }\n";
    ptxtidy *tidy = ptxtidy_create();
    ptxtidy_result *result;
    ck_assert_int_eq(ptxtidy_check(tidy, "a.ptx", CLEAN, sizeof CLEAN, &result), PTXTIDY_OK);
    ck_assert_str_eq(ptxtidy_result_text(result), "");
    ptxtidy_result_destroy(result);
    ptxtidy_destroy(tidy);
}
END_TEST

START_TEST(any_failed_allocation_is_a_status)
{
    ptxtidy_status status = PTXTIDY_NO_MEMORY;
    long failing = 0;
    for (; status != PTXTIDY_OK; failing++) {
        allocations_left = failing;
        ptxtidy *tidy = ptxtidy_create();
        ptxtidy_result *result = NULL;
        status = tidy ? check_module(tidy, &result) : PTXTIDY_NO_MEMORY;
        bool has_failed = allocations_left < 0;
        allocations_left = -1;
        ck_assert_int_eq(status, has_failed ? PTXTIDY_NO_MEMORY : PTXTIDY_OK);
        ck_assert_int_eq(result == NULL, has_failed);
        ptxtidy_result_destroy(result);
        ptxtidy_destroy(tidy);
    }
    ck_assert_int_gt(failing, 5);
}
END_TEST

// Returns NULL if any check went wrong.
static void *check_often(void *tidy)
{
    for (int i = 0; i < 100; i++) {
        ptxtidy_result *result;
        bool is_right =
            check_module(tidy, &result) == PTXTIDY_OK && ptxtidy_result_errors(result) == 2;
        ptxtidy_result_destroy(result);
        if (!is_right)
            return NULL;
    }
    return tidy;
}

START_TEST(threads_share_one_checker)
{
    ptxtidy *tidy = ptxtidy_create();
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, check_often, tidy), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *outcome;
        pthread_join(threads[i], &outcome);
        ck_assert_ptr_nonnull(outcome);
    }
    ptxtidy_destroy(tidy);
}
END_TEST

START_TEST(honours_suppressions_in_a_source)
{
    static const char SOURCE[] = "__global__ void k() {\n"
                                 "  asm(\"ret 1;\"); // ptx-tidy: disable-line operand-count\n"
                                 "  asm(\"ret 2;\");\n"
                                 "}\n";
    ptxtidy *tidy = ptxtidy_create();
    ptxtidy_result *result;
    ck_assert_int_eq(ptxtidy_check(tidy, "k.cu", SOURCE, sizeof SOURCE - 1, &result), PTXTIDY_OK);
    ck_assert_uint_eq(ptxtidy_result_errors(result), 1);
    ck_assert_uint_eq(ptxtidy_diagnostic_place(ptxtidy_result_diagnostic(result, 0))->line, 3);
    ptxtidy_result_destroy(result);
    ptxtidy_destroy(tidy);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, walks_diagnostics_and_fixes);
    tcase_add_test(tests, runs_kernels_with_a_launch);
    tcase_add_test(tests, a_refused_option_changes_nothing);
    tcase_add_test(tests, takes_an_empty_text_and_refuses_a_huge_one);
    tcase_add_test(tests, the_size_may_count_a_final_nul);
    tcase_add_test(tests, any_failed_allocation_is_a_status);
    tcase_add_test(tests, honours_suppressions_in_a_source);
    tcase_add_test(tests, threads_share_one_checker);
}
