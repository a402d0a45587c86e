// Renders made-up diagnostics and compares them with the records in testdata/report.
// With UPDATE=1 in the environment it rewrites the records instead.
#include <jansson.h>
#include <stdlib.h>

#include "base/file.h"
#include "project/save.h"
#include "report/report.h"
#include "tests/suite.h"

static Diagnostics start(const char *text)
{
    return (Diagnostics){.arena = test_arena,
                         .source = source_from_text(test_arena, "a.ptx", slice_of(text))};
}

static Span find(const Diagnostics *diagnostics, const char *text)
{
    const char *bytes = diagnostics->source->bytes;
    const char *found = strstr(bytes, text);
    ck_assert_ptr_nonnull(found);
    return (Span){(uint32_t)(found - bytes), (uint32_t)(found - bytes + strlen(text))};
}

static Diagnostic *report(Diagnostics *diagnostics, Span span, const char *message)
{
    return diag_report(diagnostics, RULE_OPERAND_WIDTH, span, "%s", message);
}

static const char *render(const Diagnostics *diagnostics, const Format *format, uint32_t limit,
                          Style style)
{
    Report made = report_create(diagnostics, limit);
    Text out = {.arena = test_arena};
    text_append_string(&out, format->opening);
    format->write_report(&out, &made, style);
    if (format->write_summary)
        format->write_summary(&out, &made.summary, style);
    return text_string(&out);
}

static void expect_recorded(const char *actual, const char *name)
{
    const char *path = string_format(test_arena, "%s/testdata/report/%s", SOURCE_DIR, name);
    Text record = {.arena = test_arena};
    ck_assert_pstr_eq(file_read(path, &record), NULL);
    if (getenv("UPDATE"))
        ck_assert_pstr_eq(file_replace(test_arena, path, text_slice(&record), slice_of(actual)),
                          NULL);
    else
        ck_assert_msg(string_equals(actual, text_string(&record)),
                      "the output differs from %s; run with UPDATE=1 and see git diff", path);
}

static Diagnostics make_everything(void)
{
    Diagnostics all = start(".reg .b32 %sum;\r\n"
                            "\tsad.s16\t%sum, %a, %b,\r\n"
                            "\t\t%old;\r\n"
                            "/* \xE4\xB8\xAD\xE6\x96\x87 e\xCC\x81 \033[2J \xE2\x80\xAE */ wide\r\n"
                            "one\r\ntwo\r\nthree\r\nlast");
    Diagnostic *first = report(&all, find(&all, "%sum, %a"), "has everything");
    diag_mark(first, find(&all, "%old"));
    diag_mark(first, find(&all, "%b"));
    diag_note_at(first, find(&all, "%sum"), "has a place");
    diag_note(first, "has none");
    diag_help(first, "advises");
    Fix *fix = diag_fix(first, FIX_UNSAFE, "change three things");
    fix_replace(fix, find(&all, "s16"), "s32");
    fix_replace(fix, span_at(find(&all, "sad").start), "cvt %t, %a;\r\n\t");
    fix_replace(fix, span_at(0), ".reg .b32 %t;\r\n");
    fix_replace(diag_fix(first, FIX_UNSAFE, "join the lines"), find(&all, "\r\n\t\t"), " ");
    VECTOR_PUSH(test_arena, &first->targets, "sm_80");
    VECTOR_PUSH(test_arena, &first->targets, "sm_90");

    report(&all, find(&all, "wide"), "quotes \033[2J, \xC2\x9B and \xFF");
    report(&all, find(&all, "one"), "repeats");
    report(&all, find(&all, "two"), "repeats");
    report(&all, find(&all, "three"), "repeats");
    report(&all, find(&all, "last"), "gives way to an error")->severity = SEVERITY_WARNING;
    Span end = span_at(all.source->size);
    fix_replace(diag_fix(report(&all, end, "is at the very end"), FIX_SAFE, "add it"), end, ";");
    return all;
}

static const char *const FORMAT_NAMES[] = {"text", "short", "json", "github", "ptxas"};

START_TEST(renders_each_format)
{
    Diagnostics all = make_everything();
    const char *name = FORMAT_NAMES[_i];
    expect_recorded(render(&all, format_find(name), 4, (Style){.lists_targets = true}),
                    string_format(test_arena, "everything.%s", name));
}
END_TEST

START_TEST(json_is_valid)
{
    Diagnostics all = make_everything();
    json_t *parsed = json_loads(render(&all, &FORMAT_JSON, 0, (Style){0}), 0, NULL);
    ck_assert_uint_eq(json_array_size(json_object_get(parsed, "diagnostics")), all.found.count);
    json_decref(parsed);
}
END_TEST

START_TEST(sarif_stops_at_the_limit_for_a_run)
{
    Format format = FORMAT_SARIF;
    format.most_results = 3;
    Diagnostics all = make_everything();
    Report made = report_create(&all, 0);
    Text part = {.arena = test_arena};
    format.write_report(&part, &made, (Style){0});
    Slice admitted = format_admit(&format, text_slice(&part), &made.summary);
    ck_assert_uint_eq(format_admit(&format, text_slice(&part), &made.summary).length, 0);
    ck_assert_uint_eq(made.summary.omitted, 2 * all.found.count - 3);

    json_t *results =
        json_loads(string_format(test_arena, "[%.*s]", SLICE_ARGS(admitted)), 0, NULL);
    ck_assert_uint_eq(json_array_size(results), 3);
    json_decref(results);
}
END_TEST

START_TEST(shows_a_window_onto_a_long_line)
{
    Text line = {.arena = test_arena};
    for (int i = 0; i < 400; i++)
        text_format(&line, "mov.u32 %%r%d, 0; ", i);
    Diagnostics all = start(text_string(&line));
    Diagnostic *middle = report(&all, find(&all, "%r200"), "is in the middle");
    diag_mark(middle, find(&all, "%r201"));
    diag_mark(middle, find(&all, "%r399"));
    fix_replace(diag_fix(middle, FIX_SAFE, "rename it"), middle->location.span, "%other");
    report(&all, (Span){0, all.source->size}, "covers all");
    expect_recorded(render(&all, &FORMAT_TEXT, 0, (Style){0}), "long-line.text");
}
END_TEST

START_TEST(shows_other_bytes_by_value)
{
    Diagnostics all = start("/* \xD6\xD0\xCE\xC4 */ here\n");
    report(&all, find(&all, "here"), "follows four bytes");
    expect_recorded(render(&all, &FORMAT_TEXT, 0, (Style){0}), "bytes.text");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, renders_each_format, 0, COUNT_OF(FORMAT_NAMES));
    tcase_add_test(tests, json_is_valid);
    tcase_add_test(tests, sarif_stops_at_the_limit_for_a_run);
    tcase_add_test(tests, shows_a_window_onto_a_long_line);
    tcase_add_test(tests, shows_other_bytes_by_value);
}
