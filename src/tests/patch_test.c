// Applying fixes together, trying them out, and printing them as a diff.
#include "driver/analysis.h"
#include "driver/recheck.h"
#include "report/diff.h"
#include "tests/suite.h"

static Patch patch_of(const char *text)
{
    return (Patch){.arena = test_arena,
                   .source = source_from_text(test_arena, "a.ptx", slice_of(text))};
}

static Fix *fix_of(const Patch *patch, uint32_t start, uint32_t end, const char *text)
{
    Fix *fix = ARENA_NEW(test_arena, Fix);
    *fix = (Fix){.arena = test_arena, .source = (Source *)patch->source};
    fix_replace(fix, (Span){start, end}, text);
    return fix;
}

static const struct {
    Span span;
    const char *text, *result; // of adding this edit to one that replaces "cd" by "X"
} SECOND_EDITS[] = {
    {{2, 4}, "X", "abXef"},  {{2, 4}, "Y", NULL},   {{3, 5}, "Y", NULL},
    {{0, 6}, "", NULL},      {{3, 3}, "Y", NULL},   {{2, 2}, "Y", "abYXef"},
    {{4, 4}, "Y", "abXYef"}, {{4, 6}, "Y", "abXY"}, {{6, 7}, "Y", NULL},
};

START_TEST(overlapping_edits_are_refused_and_equal_ones_merged)
{
    Patch patch = patch_of("abcdef");
    const char *result = SECOND_EDITS[_i].result;
    Span span = SECOND_EDITS[_i].span;
    ck_assert(patch_add(&patch, fix_of(&patch, 2, 4, "X")));
    ck_assert_int_eq(patch_add(&patch, fix_of(&patch, span.start, span.end, SECOND_EDITS[_i].text)),
                     result != NULL);
    Runs kept;
    ck_assert_str_eq(patch_apply(&patch, &kept)->bytes, result ? result : "abXef");
}
END_TEST

START_TEST(a_fix_is_taken_whole_or_not_at_all)
{
    Patch patch = patch_of("abcdef");
    Fix *first = fix_of(&patch, 3, 3, "(");
    fix_replace(first, span_at(3), ")");
    Fix *second = fix_of(&patch, 0, 1, "A");
    fix_replace(second, span_at(3), "-");
    ck_assert(patch_add(&patch, first));
    ck_assert(!patch_add(&patch, second));
    Runs kept;
    ck_assert_str_eq(patch_apply(&patch, &kept)->bytes, "abc()def");
}
END_TEST

START_TEST(text_is_moved_to_one_place_only)
{
    Patch patch = patch_of("abcdef");
    Fix *to_front = fix_of(&patch, 0, 0, "f"), *to_middle = fix_of(&patch, 3, 3, "f");
    fix_replace(to_front, (Span){5, 6}, "");
    fix_replace(to_middle, (Span){5, 6}, "");
    ck_assert(patch_add(&patch, to_front));
    ck_assert(patch_add(&patch, to_front));
    ck_assert(!patch_add(&patch, to_middle));
    Runs kept;
    ck_assert_str_eq(patch_apply(&patch, &kept)->bytes, "fabcde");
}
END_TEST

START_TEST(spans_follow_their_text)
{
    Patch patch = patch_of("one two three");
    patch_add(&patch, fix_of(&patch, 0, 3, "1"));
    patch_add(&patch, fix_of(&patch, 13, 13, "!"));
    Runs kept;
    Source *edited = patch_apply(&patch, &kept);
    ck_assert(
        slice_is(source_slice(edited, runs_follow(&kept, (Span){4, 7}, edited->size)), "two"));
    ck_assert(slice_is(source_slice(edited, runs_follow(&kept, (Span){1, 2}, edited->size)), "1"));
    ck_assert(slice_is(source_slice(edited, runs_follow(&kept, span_at(13), edited->size)), "!"));
}
END_TEST

START_TEST(a_diff_spans_several_rounds)
{
    const char *original = "a\n  b\nc\nd\ne";
    Patch first = patch_of(original);
    patch_add(&first, fix_of(&first, 4, 4, "new\n  "));
    Runs early;
    Patch second = {.arena = test_arena, .source = patch_apply(&first, &early)};
    patch_add(&second, fix_of(&second, 14, 17, "E\n"));
    Runs late;
    Source *edited = patch_apply(&second, &late);

    Runs kept = runs_compose(test_arena, &early, &late);
    Text diff = {.arena = test_arena};
    diff_write(&diff, "a.ptx", slice_of(original), source_text(edited), &kept);
    ck_assert_str_eq(text_string(&diff), "--- a/a.ptx\n+++ b/a.ptx\n@@ -1,5 +1,5 @@\n"
                                         " a\n+  new\n   b\n c\n-d\n-e\n"
                                         "\\ No newline at end of file\n+E\n");
}
END_TEST

START_TEST(a_fix_that_does_not_work_is_dropped)
{
    Options options = options_default(catalog_load(test_arena));
    Source *source =
        source_from_text(test_arena, "a.ptx",
                         slice_of(".version 8.0\n.target sm_80\n.entry k() { ret\xC2\xA0; }\n"));
    Diagnostics diagnostics = analysis_run_verdict(&options, source);
    ck_assert_uint_eq(diagnostics.found.count, 1);
    Diagnostic *diagnostic = diagnostics.found.items[0];
    diagnostic->fixes.count = 0;
    fix_replace(diag_fix(diagnostic, FIX_SAFE, "moves it"), span_at(0), "// first\n");
    fix_replace(diag_fix(diagnostic, FIX_SAFE, "works"), diagnostic->location.span, "");
    fix_replace(diag_fix(diagnostic, FIX_SAFE, "writes it again"), diagnostic->location.span,
                " \xC2\xA0");

    recheck_fixes(&options, analysis_run_verdict, &diagnostics);
    ck_assert_uint_eq(diagnostic->fixes.count, 1);
    ck_assert_str_eq(diagnostic->fixes.items[0]->title, "works");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, overlapping_edits_are_refused_and_equal_ones_merged, 0,
                        COUNT_OF(SECOND_EDITS));
    tcase_add_test(tests, a_fix_is_taken_whole_or_not_at_all);
    tcase_add_test(tests, text_is_moved_to_one_place_only);
    tcase_add_test(tests, spans_follow_their_text);
    tcase_add_test(tests, a_diff_spans_several_rounds);
    tcase_add_test(tests, a_fix_that_does_not_work_is_dropped);
}
